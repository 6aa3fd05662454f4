"""Metrics, with bootstrap intervals and a paired test."""

from collections.abc import Sequence
from typing import Any

import numpy as np

_RESAMPLES = 2000
_SEED = 0


def true_ranks(scores: np.ndarray, is_true: np.ndarray, pool_size: int | None = None) -> np.ndarray:
    """For each row, the rank of its true candidate. Ties take their average rank.

    Where rows are shortlists from `pool_size` candidates, those left out tie below the rest.
    """
    own = np.where(is_true, scores, -np.inf).max(axis=1, keepdims=True)
    ranks = np.count_nonzero(scores > own, axis=1) + (np.count_nonzero(scores == own, axis=1) + 1) / 2
    listed = scores.shape[1]
    return np.where(is_true.any(axis=1), ranks, (listed + 1 + (pool_size or listed)) / 2)


def mean_average_precision(ranks: np.ndarray) -> float:
    """With one right answer, this is the mean reciprocal rank."""
    return float(np.mean(1 / ranks))


def ranking_metrics(ranks: np.ndarray) -> dict[str, Any]:
    """MAP, P@1 and recall@10, each with a 95% bootstrap interval over the queries."""
    return with_intervals({"map": 1 / ranks, "p_at_1": ranks <= 1, "recall_at_10": ranks <= 10})


def with_intervals(by_query: dict[str, np.ndarray]) -> dict[str, Any]:
    metrics: dict[str, Any] = {}
    for name, values in by_query.items():
        distinct, counts = np.unique(values.astype(float), return_counts=True)
        draws = np.random.default_rng(_SEED).multinomial(len(values), counts / len(values), _RESAMPLES)
        metrics[name] = round(float(values.mean()), 4)
        metrics[f"{name}_interval"] = np.quantile(draws @ distinct / len(values), [0.025, 0.975]).round(4).tolist()
    return metrics


def paired_p_value(ranks: np.ndarray, other_ranks: np.ndarray, resamples: int = 10_000) -> float:
    """Two-sided randomisation test that two rankers have the same MAP on the same queries."""
    gaps, counts = np.unique(np.abs(1 / ranks - 1 / other_ranks), return_counts=True)
    positive = np.random.default_rng(_SEED).binomial(counts, 0.5, (resamples, len(counts)))
    observed = abs(np.sum(1 / ranks - 1 / other_ranks))
    return float((1 + np.count_nonzero(np.abs((2 * positive - counts) @ gaps) >= observed - 1e-12)) / (resamples + 1))


def f1_scores(labels: Sequence[str], predicted: Sequence[str]) -> tuple[float, float]:
    """Micro- and macro-averaged, over the rows that have a label."""
    from sklearn.metrics import f1_score

    true, given = zip(*((label, own) for label, own in zip(labels, predicted, strict=True) if label), strict=True)
    micro, macro = (f1_score(true, given, labels=sorted(set(true)), average=kind) for kind in ("micro", "macro"))
    return float(micro), float(macro)
