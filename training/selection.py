"""Choose features and settings by MAP on validation lists."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from pairrank.corpus.progress import progress
from pairrank.evaluation.metrics import mean_average_precision, true_ranks
from pairrank.features.featurizer import pick_columns
from pairrank.ranking.classifiers import Classifier
from pairrank.training.classifiers import Settings, fit_classifier

_OPENERS = 5
_FIRST_SURVIVORS = 0.3
_LATER_SURVIVORS = 0.8
_FEWEST_SURVIVORS = 8
_LEAST_GAIN = 0.0005
_PATIENCE = 2


@dataclass(frozen=True)
class Trial:
    """Training and validation lists (queries by candidates by `names`, true pair first) for one classifier."""

    kind: str
    train: np.ndarray
    valid: np.ndarray
    names: tuple[str, ...]
    seed: int

    def sampled(self, lists: int) -> "Trial":
        chosen = np.sort(np.random.default_rng(self.seed).permutation(len(self.train))[:lists])
        return replace(self, train=self.train[chosen])

    def fit(self, features: Sequence[str], settings: Settings) -> Classifier:
        lists = np.array(pick_columns(self.train, self.names, features))
        return fit_classifier(self.kind, lists, tuple(features), settings, self.seed)

    def map_of(self, features: Sequence[str], settings: Settings) -> float:
        rows = np.array(pick_columns(self.valid, self.names, features)).reshape(-1, len(features))
        return list_map(self.fit(features, settings).log_odds(rows).reshape(self.valid.shape[:2]))


def list_map(scores: np.ndarray) -> float:
    return mean_average_precision(true_ranks(scores, np.broadcast_to(np.arange(scores.shape[1]) == 0, scores.shape)))


def forward_selection(trial: Trial, settings: Settings, most: int) -> list[tuple[str, float]]:
    """Add the best feature while MAP rises; returns each one with the MAP that it brought.

    The first is sought among the few that rank best unaided. All are then tried as the second, since a length
    is of no use alone, and from there the least helpful drop out round by round.
    """

    def unaided(name: str) -> float:
        values = trial.valid[..., trial.names.index(name)]
        return max(list_map(values), list_map(-values))

    curve: list[tuple[str, float]] = []
    contenders = sorted(trial.names, key=unaided, reverse=True)[:_OPENERS]
    kept = 0
    while contenders and len(curve) < min(most, kept + _PATIENCE):
        chosen = [name for name, _ in curve]
        maps = {
            name: trial.map_of([*chosen, name], settings) for name in progress(contenders, f"feature {len(curve) + 1}")
        }
        best, *others = sorted(maps, key=maps.__getitem__, reverse=True)
        curve.append((best, maps[best]))
        if kept == 0 or maps[best] > curve[kept - 1][1] + _LEAST_GAIN:
            kept = len(curve)
        share = _FIRST_SURVIVORS if len(curve) == 2 else _LATER_SURVIVORS
        contenders = others[: max(int(share * len(others)), _FEWEST_SURVIVORS)]
        if len(curve) == 1:
            contenders = [name for name in trial.names if name != best]
    return curve[:kept]


def grid_search(
    trial: Trial, features: Sequence[str], settings: Settings, grid: Mapping[str, Sequence[Any]]
) -> dict[str, Any]:
    """The best of `settings` itself and each point of `grid` over it."""
    points = [{**settings, **dict(zip(grid, values, strict=True))} for values in product(*grid.values())]
    return max(
        [dict(settings), *(point for point in points if point != settings)],
        key=lambda point: trial.map_of(features, point),
    )
