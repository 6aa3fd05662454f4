"""The study's wrong pairs, and the hard validation candidates that stand in for a whole pool."""

from collections.abc import Sequence

import numpy as np

from pairrank.corpus.parallel import in_parallel, spans
from pairrank.evaluation.retrieval import all_pairs
from pairrank.features.featurizer import Featurizer
from pairrank.features.sentences import Sentences
from pairrank.ranking.shortlist import InvertedIndex, Pool


def study_lists(source: Sentences, target: Sentences, close: int, far: int, drawn: int, seed: int) -> np.ndarray:
    """For each source: its own target, the `close` closest by TF-IDF cosine of `drawn` random others, and `far` more.

    The study took only close ones. A flexible classifier then learns that a low cosine means a true pair.
    """
    assert source.study and target.study  # noqa: PT018
    count = len(source)
    drawn = min(drawn, count - 1)
    random = np.random.default_rng(seed)
    true = np.arange(count)[:, None]
    others = (true + 1 + np.array([random.choice(count - 1, drawn, replace=False) for _ in range(count)])) % count
    vectors, target_vectors = source.study.embedded.tfidf[0], target.study.embedded.tfidf[0]
    cosines = vectors.compare(target_vectors, np.repeat(true, drawn), others.ravel())[:, 0].reshape(others.shape)
    order = np.argsort(-cosines, kind="stable")
    picked = np.hstack([order[:, :close], random.permuted(order[:, close:], axis=1)[:, :far]])
    return np.hstack([true, np.take_along_axis(others, picked, axis=1)])


def hard_lists(featurizer: Featurizer, source: Sentences, target: Sentences, queries: int, size: int) -> np.ndarray:
    """For the first `queries`: the own target, then the rivals that any decent ranker would put near it.

    Rivals picked by one feature would bias selection against that feature, so all the unsupervised rankers
    vote, and soft matching adds its best.
    """
    assert featurizer.study
    voters, size = tuple(featurizer.study.unsupervised_names), min(size, len(target))
    pool = Pool(source, InvertedIndex(target))

    def hardest(block: slice) -> np.ndarray:
        rows = featurizer.rows(source, target, *all_pairs(block, len(target)), voters).reshape(
            -1, len(target), len(voters)
        )
        votes = (rows / (rows.std(axis=1, keepdims=True) + 1e-9)).sum(axis=2)
        np.put_along_axis(votes, pool.shortlist(block, max(size // 4, 1)), 1e9, axis=1)
        np.put_along_axis(votes, np.arange(block.start, block.stop)[:, None], np.inf, axis=1)
        return np.argsort(-votes, kind="stable")[:, :size]

    return np.concatenate(in_parallel(hardest, spans(min(queries, len(source)), 2), "finding hard candidates"))


def closest_wrong(source: Sentences, target: Sentences, queries: int, count: int) -> np.ndarray:
    """For the first `queries`, the `count` wrong targets that soft word matching finds closest."""
    pool = Pool(source, InvertedIndex(target))
    blocks = in_parallel(lambda block: pool.shortlist(block, count + 1), spans(min(queries, len(source)), 100))
    closest = np.concatenate(blocks)
    true_last = np.argsort(closest == np.arange(len(closest))[:, None], kind="stable")
    return np.take_along_axis(closest, true_last[:, :-1], axis=1)


def with_closest(lists: np.ndarray, closest: np.ndarray) -> np.ndarray:
    """`study_lists` whose first wrong targets give way to `closest`, with none twice in a list."""
    kept, replaced = lists[:, 1 + closest.shape[1] :], lists[:, 1:]
    rows = np.hstack([lists[:, :1], closest, kept, replaced]).tolist()
    return np.array([list(dict.fromkeys(row))[: lists.shape[1]] for row in rows])


def shuffled_lists(wrong: np.ndarray, seed: int) -> np.ndarray:
    """Each query's true target at a random place among its wrong ones."""
    return np.random.default_rng(seed).permuted(np.hstack([np.arange(len(wrong))[:, None], wrong]), axis=1)


def list_features(featurizer: Featurizer, source: Sentences, target: Sentences, lists: np.ndarray) -> np.ndarray:
    """Queries by listed candidates by features."""

    def describe(block: slice) -> np.ndarray:
        rows = featurizer.rows(source, target, np.repeat(lists[block, 0], lists.shape[1]), lists[block].ravel())
        return rows.reshape(*lists[block].shape, -1)

    return np.concatenate(in_parallel(describe, spans(len(lists), 200), "describing pairs"))


def varying_features(lists: np.ndarray, names: Sequence[str]) -> set[str]:
    rows = lists.reshape(-1, len(names))
    return {name for name, varies in zip(names, rows.max(axis=0) > rows.min(axis=0), strict=True) if varies}
