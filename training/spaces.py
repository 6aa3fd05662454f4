"""Fit a shared space on aligned text, and make it a ranker."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.languages import parse_languages
from pairrank.corpus.tokens import tokenize
from pairrank.embeddings.cl_lsi import CrossLanguageLSI
from pairrank.embeddings.mds import AnchorMDS
from pairrank.embeddings.multiview_cca import MultiviewCCA
from pairrank.embeddings.shared_space import SharedSpace
from pairrank.embeddings.spaces import LinearSpace
from pairrank.embeddings.word_counts import WordCounts
from pairrank.evaluation.metrics import ranking_metrics
from pairrank.evaluation.retrieval import ranker_ranks
from pairrank.features.featurizer import Featurizer
from pairrank.ranking.classifiers import Network
from pairrank.ranking.ranker import Ranker

# Chosen on the validation set of Europarl en-de.
METHODS: dict[str, LinearSpace] = {
    "cl-lsi": CrossLanguageLSI(),
    "mds": AnchorMDS(weighting="log-entropy", similarity="cosine", max_iter=10),
    "cca": MultiviewCCA(),
}
STEM_LENGTH = 6
FEWEST_ROWS = 20
_MOST_ANCHORS = 1000
_MOST_HELD_OUT = 500
_SHORTLIST = 100


def train_space(texts: Mapping[str, Iterable[str]], method: str, dimensions: int = 300, seed: int = 0) -> Ranker:
    """`texts` holds aligned sentences or documents, by language. The ranker serves any two of these languages.

    A twentieth of the rows is held out, to measure the ranker and to turn its similarity into a probability.
    """
    if method not in METHODS:
        raise PairrankError(f"unknown method '{method}': choose one of {', '.join(METHODS)}")
    languages = tuple(parse_languages((name, name)).source for name in texts)
    if len(set(languages)) < max(len(languages), 2):
        raise PairrankError("a shared space needs two or more different languages")
    rows = _distinct_rows(languages, [list(own) for own in texts.values()])
    order = np.random.default_rng(seed).permutation(len(rows)).tolist()
    held = int(np.clip(len(rows) // 20, 5, _MOST_HELD_OUT))
    valid, train = ([rows[row] for row in part] for part in (order[:held], order[held:]))
    space = replace(METHODS[method], n_components=dimensions, random_state=seed)
    if method == "mds":  # its cost is the cube of the anchors, and long ones hold more words
        train = sorted(train, key=lambda row: -len(row[0]))[:_MOST_ANCHORS]
    shared = SharedSpace.of(space, dict(zip(languages, zip(*train, strict=True), strict=True)), STEM_LENGTH)
    sides = list(zip(*valid, strict=True))
    featurizer, pair = Featurizer((), WordCounts((), (), ())), (languages[0], languages[1])
    ranker = Ranker(featurizer, _calibration(shared, sides), pair, _SHORTLIST, False, space=shared)
    figures: dict[str, Any] = ranking_metrics(ranker_ranks(ranker, sides[0], sides[1]))
    return replace(ranker, validation={**figures, "queries": held, "method": method})


def _distinct_rows(languages: Sequence[str], sides: Sequence[list[str]]) -> list[tuple[str, ...]]:
    if len(set(map(len, sides))) > 1:
        counts = ", ".join(f"{len(own):,} in {language}" for language, own in zip(languages, sides, strict=True))
        raise PairrankError(f"unequal line counts: {counts}")
    rows = list(dict.fromkeys(row for row in zip(*sides, strict=True) if all(map(str.strip, row))))
    if len(rows) < FEWEST_ROWS:
        raise PairrankError(f"{len(rows)} distinct rows are too few to train on: {FEWEST_ROWS} is the least")
    return rows


def _calibration(shared: SharedSpace, sides: Sequence[Sequence[str]]) -> Network:
    """The log-odds of a true pair against a random one, as a rising line in the similarity."""
    from sklearn.linear_model import LogisticRegression

    places = [shared.places(tokenize(own), language) for own, language in zip(sides, shared.languages, strict=True)]
    true, wrong = (
        np.concatenate(
            [shared.space.similarities(one, np.roll(other, shift, 0), True) for one, other in combinations(places, 2)]
        )
        for shift in (0, 1)
    )
    fitted = LogisticRegression(C=100).fit(np.concatenate([true, wrong])[:, None], [1] * len(true) + [0] * len(wrong))
    return Network(
        ("similarity",), (fitted.coef_.clip(0.1).astype(np.float32),), (fitted.intercept_.astype(np.float32),)
    )
