"""One classifier for several languages: Lightweight Random Indexing beside its rivals."""

import time
import tracemalloc
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.svm import LinearSVC

from pairrank.corpus.classic_corpora import table_rows
from pairrank.corpus.progress import progress
from pairrank.embeddings.cl_lsi import CrossLanguageLSI
from pairrank.embeddings.mapping import unit_rows
from pairrank.embeddings.random_indexing import RandomIndexing
from pairrank.embeddings.spaces import Space
from pairrank.evaluation.classics.common import counted, plot_curves
from pairrank.evaluation.metrics import f1_scores
from pairrank.evaluation.tables import table
from pairrank.ranking.ranker import Ranker
from pairrank.ranking.topics import mean_vectors

_MEASURES = ("Micro-F1", "Macro-F1", "Seconds", "Peak MB")
_LRI, _MOST_DENSE = "LRI, k = 2", 10_000
_OURS = "pairrank's word vectors"


class _Set(NamedTuple):
    texts: Sequence[str]
    labels: np.ndarray
    languages: np.ndarray
    counts: sparse.csr_array


def measure(data: Path, settings: Mapping[str, Any], seed: int) -> dict[str, Any]:
    featurizer, found = Ranker.load().featurizer, defaultdict(list)
    mean_vectors(featurizer, ["This loads the table."])
    for draw in progress(range(settings["draws"]), "draws"):
        train, test = _sets(data / "topics", settings, [seed, draw])
        jobs: dict[tuple[str, int], Callable[[], np.ndarray]] = {
            ("MonoBoW", 0): partial(_by_language, train, test),
            ("PolyBoW", 0): partial(_classified, _bag_of_words, train, test),
            (_OURS, 0): partial(_classified, lambda _: lambda own: mean_vectors(featurizer, own.texts), train, test),
        }
        for size in settings["dimensions"]:
            for name, method in _REDUCTIONS.items():
                most = len(train.texts) if method in (_lsa, _domain_model) else _MOST_DENSE
                if size <= most or name == _LRI:
                    jobs[name, size] = partial(_classified, partial(method, size, seed + draw), train, test)
        for key, job in jobs.items():
            start = time.perf_counter()
            predicted, seconds = job(), time.perf_counter() - start
            found[key].append(
                [*f1_scores(test.labels.tolist(), predicted.tolist()), seconds, np.nan if draw else _peak(job)]
            )
    means = {key: np.nanmean(own, axis=0).tolist() for key, own in found.items()}
    rows = {
        name: [means.get((name, size), means.get((name, 0))) for size in settings["dimensions"]] for name, _ in means
    }
    return {"rows": rows, "sizes": [len(train.texts), len(test.texts)], "settings": dict(settings)}


def report(results: Mapping[str, Any], folder: Path) -> list[str]:
    settings, (train, test) = results["settings"], results["sizes"]
    curves = {
        measure: {name: [own and own[place] for own in row] for name, row in results["rows"].items()}
        for place, measure in enumerate(_MEASURES)
    }
    for name, measures in (("f1", _MEASURES[:2]), ("costs", _MEASURES[2:])):
        shown = {measure: curves[measure] for measure in measures}
        plot_curves(settings["dimensions"], shown, ("dimensions", ""), folder / f"topics_{name}.png", log=True)
    header = [f"{size:,}" for size in settings["dimensions"]]
    return [
        "# Random Indexing on SIB-200",
        f"{train:,} training sentences are dealt out among {', '.join(settings['languages'])}, so that each language "
        f"has different ones. The test has {test:,}: the same ones in every language. Figures are means over "
        f"{settings['draws']} deals, with one linear SVM; time and memory cover fitting and predicting. MonoBoW, "
        "PolyBoW and the word vectors have no dimension to set, and LSA and MDM have at most one for each training "
        "sentence. Esuli, Moreo and Sebastiani (2015) conclude that two entries a term work well, keep the documents "
        "sparse, and cost no more time or memory than a bag of words. The labels are SIB-200's (Adelani et al. 2024).",
        "![F1 by dimensions](topics_f1.png)",
        *(table([measure, *header], [[name, *row] for name, row in own.items()]) for measure, own in curves.items()),
        "![Time and memory by dimensions](topics_costs.png)",
    ]


def _sets(folder: Path, settings: Mapping[str, Any], seed: Sequence[int]) -> list[_Set]:
    languages = settings["languages"]
    train, test = (
        [
            (*row, language)
            for language in languages
            for row in table_rows(folder / f"{language}.{split}.tsv", ("index_id", "text", "category"))
        ]
        for split in ("train", "test")
    )
    ids = np.random.default_rng(seed).permutation(sorted({row[0] for row in train})).tolist()
    dealt = {own: languages[place % len(languages)] for place, own in enumerate(ids)}
    columns = [list(zip(*rows, strict=True))[1:] for rows in ([row for row in train if dealt[row[0]] == row[3]], test)]
    counts = counted(*(own[0] for own in columns), stem_length=settings["stem_length"])
    known = np.unique(counts[0].indices)
    return [
        _Set(own[0], np.array(own[1]), np.array(own[2]), rows[:, known])
        for own, rows in zip(columns, counts, strict=True)
    ]


def _classified(method: Callable[[_Set], Callable[[_Set], Any]], train: _Set, test: _Set) -> np.ndarray:
    """A `method` learns from the training set how to turn a set into rows."""
    rows = method(train)
    return np.asarray(
        LinearSVC(class_weight="balanced", random_state=0).fit(rows(train), train.labels).predict(rows(test))
    )


def _by_language(train: _Set, test: _Set) -> np.ndarray:
    predicted = np.empty_like(test.labels)
    for language in np.unique(train.languages):
        own = (
            _Set((), whole.labels[at], whole.languages[at], whole.counts[at])
            for whole in (train, test)
            for at in [whole.languages == language]
        )
        predicted[test.languages == language] = _classified(_bag_of_words, *own)
    return predicted


def _bag_of_words(train: _Set) -> Callable[[_Set], Any]:
    space = Space(weighting="tf-idf")
    weights = space.term_weights(train.counts)
    return lambda own: space.weighted(own.counts, weights)


def _indexing(share: float, size: int, seed: int, train: _Set) -> Callable[[_Set], Any]:
    space = RandomIndexing(n_components=size, k=max(round(share * size), 2), random_state=seed).fit([train.counts])
    return lambda own: space.transform(own.counts)


def _achlioptas(size: int, seed: int, train: _Set) -> Callable[[_Set], Any]:
    faces, rows = np.float32(np.sqrt(3 / size)) * np.array([1, 0, 0, 0, 0, -1], np.float32), _bag_of_words(train)
    vectors = faces[np.random.default_rng(seed).integers(6, size=(train.counts.shape[1], size), dtype=np.uint8)]
    return lambda own: rows(own) @ vectors


def _lsa(size: int, seed: int, train: _Set) -> Callable[[_Set], Any]:
    space = CrossLanguageLSI(n_components=size, weighting="tf-idf", random_state=seed).fit([train.counts])
    return lambda own: unit_rows(space.transform(own.counts))


def _domain_model(size: int, seed: int, train: _Set) -> Callable[[_Set], Any]:
    space = CrossLanguageLSI(n_components=size, weighting="tf-idf", random_state=seed).fit([train.counts])
    space.components_ = (unit_rows(space.components_[0]),)
    return lambda own: unit_rows(space.transform(own.counts))


def _peak(job: Callable[[], object]) -> float:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


_REDUCTIONS: dict[str, Callable[..., Any]] = {
    _LRI: partial(_indexing, 0),
    "RI, k = 1%": partial(_indexing, 0.01),
    "Achlioptas": _achlioptas,
    "LSA": _lsa,
    "MDM": _domain_model,
}
