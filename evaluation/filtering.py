"""How well scores tell true pairs from wrong ones, and whether they are the probabilities that they claim to be."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import Any

import numpy as np

from pairrank.corpus.limits import THRESHOLD
from pairrank.corpus.splits import Corpus
from pairrank.evaluation.spoilers import near_misses, random_pairs

Score = Callable[[Sequence[str], Sequence[str]], np.ndarray]

_THRESHOLDS = (0.1, 0.2, THRESHOLD, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
_BINS = 10


def area_under_curve(true: np.ndarray, wrong: np.ndarray) -> float:
    """The chance that a true pair outscores a wrong one. A tie counts half."""
    ordered = np.sort(wrong)
    return float((ordered.searchsorted(true, "left") + ordered.searchsorted(true, "right")).mean() / (2 * len(wrong)))


def wrong_mixture(spoiled: Mapping[str, np.ndarray], random: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Scores, and weights that sum to 1: half to the random pairs, and half in equal parts to the kinds."""
    weights = [np.full(len(own), 1 / len(own) / len(spoiled)) for own in spoiled.values()]
    mixed = np.concatenate([*weights, np.full(len(random), 1 / len(random))])
    return np.concatenate([*spoiled.values(), random]), mixed / mixed.sum()


def calibration_error(true: np.ndarray, wrong: np.ndarray, weights: np.ndarray) -> float:
    """The expected gap between score and share of true pairs, in ten equal bins, where half the pairs are true."""
    bins = np.minimum(np.concatenate([true, wrong]) * _BINS, _BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, np.concatenate([(true - 1) / len(true), wrong * weights]))).sum() / 2)


def precision_and_recall(true: np.ndarray, wrong: np.ndarray, weights: np.ndarray) -> list[dict[str, Any]]:
    """By threshold, where half the pairs are true. Where nothing is kept there is no precision."""
    rows = []
    for threshold in _THRESHOLDS:
        recall, let_through = np.mean(true >= threshold).item(), weights[wrong >= threshold].sum().item()
        precision = round(recall / (recall + let_through), 4) if recall + let_through else None
        rows.append({"threshold": threshold, "precision": precision, "recall": round(recall, 4)})
    return rows


def by_threshold(score: Score, test: Corpus, language: str | None, most: int = 100) -> list[dict[str, Any]]:
    """`precision_and_recall` for the pairs of `test`, against as many that are spoiled or random."""
    spoiled = {kind: score(*own) for kind, own in near_misses(test, language, ([], []), most, 0).items()}
    return precision_and_recall(score(*test), *wrong_mixture(spoiled, score(*random_pairs(test, 0))))


def separation(true: np.ndarray, spoiled: Mapping[str, np.ndarray]) -> dict[str, float]:
    """The AUC for each kind, and over all kinds in equal parts, which is their mean."""
    areas = {kind: area_under_curve(true, own) for kind, own in spoiled.items()}
    return {"all kinds": fmean(areas.values()), **areas}


def at_the_default_threshold(
    true: np.ndarray, spoiled: Mapping[str, np.ndarray], random: np.ndarray
) -> dict[str, float]:
    return {
        "clean pairs kept": float(np.mean(true >= THRESHOLD)),
        "random pairs dropped": float(np.mean(random < THRESHOLD)),
        "near misses dropped": fmean(np.mean(own < THRESHOLD) for own in spoiled.values()),
        "calibration error": calibration_error(true, *wrong_mixture(spoiled, random)),
    }
