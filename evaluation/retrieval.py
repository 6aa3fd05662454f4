"""Where each kind of scorer ranks the true translation. Candidate `i` translates query `i`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib.metadata import version
from typing import Any

import numpy as np

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.limits import checked_pairs
from pairrank.corpus.parallel import in_parallel, spans
from pairrank.corpus.splits import distinct_pairs
from pairrank.evaluation.filtering import by_threshold
from pairrank.evaluation.metrics import ranking_metrics, true_ranks
from pairrank.features.featurizer import Featurizer, pick_columns
from pairrank.features.sentences import Sentences
from pairrank.ranking.classifiers import Classifier
from pairrank.ranking.ranker import Ranker

_PAIRS_AT_ONCE = 5000

# From the places of queries and of candidates to each scorer's scores for those pairs.
PairScorer = Callable[[np.ndarray, np.ndarray], Mapping[str, np.ndarray]]


def evaluate(ranker: Ranker, sources: Iterable[str], targets: Iterable[str]) -> dict[str, Any]:
    """Rank all targets for each source: MAP, P@1 and recall@10 with 95% intervals. Also the precision and recall
    of `score` by threshold, against as many pairs that are spoiled or random.

    Pairs with a blank or repeated side are dropped, so that each query has one right answer.
    """
    sources, targets = checked_pairs(sources, targets)
    queries, candidates = distinct_pairs(zip(sources, targets, strict=True))
    if len(queries) < 2:
        raise PairrankError("evaluation needs at least two distinct pairs")
    given = sum(bool((source + target).strip()) for source, target in zip(sources, targets, strict=True))
    return {
        **ranking_metrics(ranker_ranks(ranker, queries, candidates)),
        "queries": len(queries),
        "candidates": len(candidates),
        "dropped_pairs": given - len(queries),
        "by_threshold": by_threshold(ranker.score, (queries, candidates), ranker.target_language),
        "shortlist": ranker.shortlist,
        "version": version("pairrank"),
    }


def ranker_ranks(ranker: Ranker, queries: Sequence[str], candidates: Sequence[str]) -> np.ndarray:
    chosen, log_odds = ranker.nearest(queries, candidates, ranker.shortlist)
    return true_ranks(log_odds, chosen == np.arange(len(queries))[:, None], len(candidates))


def exhaustive_ranks(
    score_block: Callable[[slice], Mapping[str, np.ndarray]], queries: int, candidates: int
) -> dict[str, np.ndarray]:
    """`score_block` gives, for some queries, each scorer's scores against every candidate."""

    def block_ranks(block: slice) -> dict[str, np.ndarray]:
        is_true = np.arange(block.start, block.stop)[:, None] == np.arange(candidates)
        return {name: true_ranks(scores.reshape(is_true.shape), is_true) for name, scores in score_block(block).items()}

    blocks = in_parallel(block_ranks, spans(queries, max(_PAIRS_AT_ONCE // candidates, 1)), "evaluating")
    return {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}


def cosine_ranks(queries: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    """For unit sentence vectors."""
    return exhaustive_ranks(lambda block: {"": queries[block] @ candidates.T}, len(queries), len(candidates))[""]


def feature_ranks(
    featurizer: Featurizer,
    sides: Sequence[Sentences],
    queries: int,
    single_features: Sequence[str],
    classifiers: Mapping[str, Classifier],
) -> dict[str, np.ndarray]:
    """The first `queries` against all candidates, with no shortlist. Features are computed once for all scorers."""
    candidates, score = len(sides[1]), feature_scorer(featurizer, sides, single_features, classifiers)
    return exhaustive_ranks(lambda block: score(*all_pairs(block, candidates)), min(queries, len(sides[0])), candidates)


def feature_scorer(
    featurizer: Featurizer,
    sides: Sequence[Sentences],
    single_features: Sequence[str],
    classifiers: Mapping[str, Classifier],
) -> PairScorer:
    names = featurizer.names

    def score(queries: np.ndarray, candidates: np.ndarray) -> dict[str, np.ndarray]:
        rows = featurizer.rows(sides[0], sides[1], queries, candidates)
        scores = {name: rows[:, names.index(name)] for name in single_features}
        return scores | {
            name: model.log_odds(pick_columns(rows, names, model.features)) for name, model in classifiers.items()
        }

    return score


def all_pairs(queries: slice, candidates: int) -> tuple[np.ndarray, np.ndarray]:
    return np.divmod(np.arange(queries.start * candidates, queries.stop * candidates), candidates)
