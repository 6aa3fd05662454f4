"""Train a Ranker on parallel text."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.languages import TABLE_LANGUAGES, parse_languages
from pairrank.corpus.limits import checked_pairs
from pairrank.corpus.parallel import in_parallel
from pairrank.corpus.progress import progress
from pairrank.corpus.splits import Corpus, distinct_pairs, take
from pairrank.corpus.tokens import tokenize
from pairrank.embeddings.similarity import WordSource
from pairrank.embeddings.spelling import Spelling
from pairrank.embeddings.word_counts import WordCounts
from pairrank.evaluation.filtering import by_threshold
from pairrank.evaluation.metrics import ranking_metrics
from pairrank.evaluation.retrieval import ranker_ranks
from pairrank.features.featurizer import Featurizer
from pairrank.ranking.classifiers import Network
from pairrank.ranking.ranker import Ranker
from pairrank.training.checker import fit_checker, sample_of
from pairrank.training.lists import training_lists
from pairrank.training.network import fit_network
from pairrank.training.word_alignment import fit_lexicon

log = logging.getLogger(__name__)

FEWEST_PAIRS = 200
_SHORTLIST = 32
_FOLDS = 5
_LARGEST_FOLD = 5000
_ENOUGH_LISTS = 7000
_CHECKED_PAIRS = 6000
# Neighbouring sentences share names and topics. Folds take runs of them, so the lexicon's gain is not overrated.
_LONGEST_RUN = 200


def train(
    sources: Iterable[str],
    targets: Iterable[str],
    langs: str | tuple[str, str],
    *,
    table: bool | str | Path = True,
    vectors: str | Path | None = None,
    seed: int = 0,
) -> Ranker:
    """Learn a lexicon, a classifier and a checker. The result's `validation` has its figures on held-out pairs.

    `table` is False to do without LaBSE's token table, or a folder to read it from; it is also left out for a
    language that it lacks. `vectors` is a folder that `align` wrote, as a further source of similarity.
    """
    languages = parse_languages(langs)
    corpus = distinct_pairs(zip(*checked_pairs(sources, targets), strict=True))
    if len(corpus[0]) < FEWEST_PAIRS:
        raise PairrankError(f"{len(corpus[0])} distinct pairs are too few to train on: {FEWEST_PAIRS} is the least")
    if table and not TABLE_LANGUAGES.issuperset(languages):
        log.info("The token table lacks a language of %s, so the model does without it", languages)
        table = False
    default = Ranker.load(table=None if isinstance(table, bool) else table) if table else None
    fixed: list[WordSource] = list(default.featurizer.sources) if default else [Spelling()]
    if vectors is not None:
        from pairrank.embeddings.aligned_folder import read_aligned

        fixed.append(read_aligned(Path(vectors), languages))
    return fit_ranker(corpus, (languages.source, languages.target), fixed, default, seed)


def fit_ranker(
    corpus: Corpus,
    languages: tuple[str, str],
    fixed: Sequence[WordSource],
    default: Ranker | None,
    seed: int,
    learns_lexicon: bool = True,
    learns_checker: bool = True,
) -> Ranker:
    """Each fold is described by a lexicon that has not seen it, as new text will be. The last only validates."""
    table = default.featurizer.table if default else None
    tokens = in_parallel(lambda texts: tokenize(texts, table.pieces if table else None), corpus)

    def featurizer_without(held_out: np.ndarray) -> Featurizer:
        seen = [side.take(np.setdiff1d(np.arange(len(side)), held_out)) for side in tokens]
        learned = [fit_lexicon(seen[0], seen[1])] if learns_lexicon else []
        return Featurizer((*fixed, *learned), table or WordCounts.of(seen))

    folds = _folds(len(corpus[0]), seed)
    *partial, whole = in_parallel(featurizer_without, [*folds, np.empty(0, int)], "learning the lexicon")
    random = np.random.default_rng(seed)

    def lists_of(fold: int) -> np.ndarray:
        sides, backwards = take(corpus, folds[fold]), fold % 2 == 1
        return training_lists(partial[fold], sides[backwards], sides[not backwards], random, backwards)

    lists = np.concatenate([lists_of(fold) for fold in progress(range(len(folds) - 1), "finding close wrong pairs")])
    start = None
    if default and isinstance(default.classifier, Network) and {*default.classifier.features} <= {*whole.names}:
        start = default.classifier
    steps = int(np.clip(len(lists) // 12, 60 if start else 300, 2000))
    ranker = Ranker(whole, fit_network(lists, whole.names, steps, seed, start), languages, _SHORTLIST, True)
    held_out = take(corpus, folds[-1])
    validation: dict[str, Any] = {}
    if learns_checker:
        texts = [take(corpus, fold[: _CHECKED_PAIRS // (len(folds) - 1)]) for fold in folds[:-1]]
        samples = [
            sample_of(replace(ranker, featurizer=featurizer), text, languages)
            for featurizer, text in zip(partial, texts, strict=False)
        ]
        steps = int(np.clip(sum(len(sample.corpus[0]) for sample in samples) // 5, 100, 600))
        ranker = replace(ranker, checker=fit_checker(samples, steps, seed, (default or Ranker.load()).checker))
        validation["by_threshold"] = by_threshold(replace(ranker, featurizer=partial[-1]).score, held_out, languages[1])
    validation |= ranking_metrics(ranker_ranks(replace(ranker, featurizer=partial[-1]), *held_out))
    if default:
        validation["default_model_map"] = ranking_metrics(ranker_ranks(default, *held_out))["map"]
    return replace(ranker, validation={**validation, "queries": len(held_out[0]), "training_pairs": len(corpus[0])})


def _folds(count: int, seed: int) -> list[np.ndarray]:
    runs = np.array_split(np.arange(count), _FOLDS * max(count // (_FOLDS * _LONGEST_RUN), 4))
    order = np.random.default_rng(seed).permutation(len(runs))
    # Each fold costs a lexicon, so a large corpus uses only as many as the classifier needs.
    used = 1 + int(np.clip(np.ceil(_ENOUGH_LISTS * _FOLDS / count), 2, _FOLDS - 1))
    return [np.concatenate([runs[run] for run in order[fold::_FOLDS]])[:_LARGEST_FOLD] for fold in range(used)]
