"""Align two languages' word vectors, and measure how well words then translate."""

import logging
from collections.abc import Sequence
from typing import Any

import numpy as np

from pairrank.corpus.errors import PairrankError
from pairrank.embeddings.mapping import Mapping, centre_of, standardise
from pairrank.embeddings.neighbours import by_blocks
from pairrank.embeddings.procrustes import bootstrap, rotation
from pairrank.embeddings.vecmap import vecmap
from pairrank.embeddings.vectors import Vectors

log = logging.getLogger(__name__)

Dictionary = Sequence[tuple[str, str]]

METHODS = ("procrustes", "bootstrap", "vecmap")
VECMAP_TRIES = 6
_CENTRING_WORDS = 20_000
_RETRIEVAL_WORDS = 200_000
_FEWEST_SEEDS = 5


def fit_mapping(
    source: Vectors,
    target: Vectors,
    method: str,
    dictionary: Dictionary | None = None,
    seed: int = 0,
    tries: int = VECMAP_TRIES,
) -> tuple[Mapping, dict[str, Any]]:
    """The mapping and facts about the fit. With no dictionary, the seed is the words that are spelled alike."""
    if method not in METHODS:
        raise PairrankError(f"unknown alignment method '{method}': use one of {', '.join(METHODS)}")
    centres = centre_of(source.matrix[:_CENTRING_WORDS]), centre_of(target.matrix[:_CENTRING_WORDS])
    # Zeros widen the narrower space, so that a rotation exists.
    width = max(source.matrix.shape[1], target.matrix.shape[1])
    widen = [np.eye(side.matrix.shape[1], width, dtype=np.float32) for side in (source, target)]
    left, right = (
        np.pad(standardise(side.matrix, centre), ((0, 0), (0, width - len(centre))))
        for side, centre in zip((source, target), centres, strict=True)
    )
    facts: dict[str, Any] = {"method": method}
    if method == "vecmap":
        result = vecmap((left, right), (source.words, target.words), seed, max(tries, 1))
        matrices = widen[0] @ result.matrices[0], widen[1] @ result.matrices[1]
        facts |= {"converged": result.converged, "tries": result.tries, "agreement": round(result.agreement, 4)}
        if not result.converged:
            log.warning("VecMap did not converge in %d tries: its mapping is probably of no use", result.tries)
    else:
        pairs = _seed_rows(source, target, dictionary)
        turn = (
            bootstrap(left, right, pairs) if method == "bootstrap" else rotation(left[pairs[:, 0]], right[pairs[:, 1]])
        )
        matrices = widen[0] @ turn, widen[1]
        facts["dictionary_pairs"] = len(pairs)
    return Mapping(method, centres, matrices), facts


def word_translation(source: Vectors, target: Vectors, mapping: Mapping, dictionary: Dictionary) -> dict[str, Any]:
    """P@1 and MRR by nearest neighbour, over the test words that both vocabularies cover.

    A word is right if any of its listed translations is retrieved.
    """
    rows_of: dict[str, list[int]] = {}
    for row, word in enumerate(target.words[:_RETRIEVAL_WORDS]):
        rows_of.setdefault(word.lower(), []).append(row)
    answers: dict[str, list[int]] = {}
    for word, translation in dictionary:
        if word in source.rows and translation in rows_of:
            answers.setdefault(word, []).extend(rows_of[translation])
    if not answers:
        raise PairrankError("the vectors cover no pair of the test dictionary: are its languages the right way round?")
    right = list(answers.values())

    def ranks(cosines: np.ndarray, rows: slice) -> list[np.intp]:
        return [1 + np.count_nonzero(row > row[own].max()) for row, own in zip(cosines, right[rows], strict=True)]

    asked = mapping.apply(source.matrix[[source.rows[word] for word in answers]], 0)
    found = np.concatenate(by_blocks(asked, mapping.apply(target.matrix[:_RETRIEVAL_WORDS], 1), ranks))
    return {
        "p_at_1": round(float(np.mean(found == 1)), 4),
        "mrr": round(float(np.mean(1 / found)), 4),
        "coverage": round(len(answers) / len({word for word, _ in dictionary}), 4),
        "test_words": len(answers),
    }


def _seed_rows(source: Vectors, target: Vectors, dictionary: Dictionary | None) -> np.ndarray:
    """Rows of word pairs. A word that only borrows another's row would teach that other word wrongly."""
    own = [
        {word: row for word, row in side.rows.items() if side.words[row].lower() == word} for side in (source, target)
    ]
    listed = [(word, word) for word in own[0]] if dictionary is None else dictionary
    pairs = [(own[0][word], own[1][other]) for word, other in listed if word in own[0] and other in own[1]]
    if len(pairs) < _FEWEST_SEEDS:
        what = "words are spelled alike" if dictionary is None else "pairs of the dictionary are"
        raise PairrankError(f"only {len(pairs)} {what} in both vocabularies: give a dictionary, source word first")
    return np.array(pairs)
