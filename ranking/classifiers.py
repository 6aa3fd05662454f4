"""Fitted classifiers as plain arrays. Each gives the log-odds that a pair is a translation.

A pair's result is worked out from its own row in a fixed order, so it never depends on the batch.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from pairrank.corpus.errors import import_extra
from pairrank.corpus.kernels import kernel, reordering_kernel


class Classifier(Protocol):
    @property
    def features(self) -> tuple[str, ...]: ...

    def log_odds(self, rows: np.ndarray) -> np.ndarray:
        """`rows` are float32, with one column for each of `features`."""


def probability(log_odds: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -log_odds.astype(np.float64)))


@dataclass(frozen=True, eq=False)
class Network:
    """Layers with ReLU between them; with one layer, logistic regression. `weights[l]` is inputs by outputs."""

    features: tuple[str, ...]
    weights: tuple[np.ndarray, ...]
    biases: tuple[np.ndarray, ...]

    def log_odds(self, rows: np.ndarray) -> np.ndarray:
        rows = np.ascontiguousarray(rows)
        for weights, biases in zip(self.weights[:-1], self.biases[:-1], strict=True):
            rows = _hidden_layer(rows, weights, biases)
        return _output_layer(rows, self.weights[-1].ravel(), self.biases[-1][0])


@dataclass(frozen=True, eq=False)
class Quadratic:
    """A sum of one parabola for each feature, which is what Gaussian naive Bayes comes to."""

    features: tuple[str, ...]
    squares: np.ndarray
    slopes: np.ndarray
    bias: float

    def log_odds(self, rows: np.ndarray) -> np.ndarray:
        return _parabolas(np.ascontiguousarray(rows), self.squares, self.slopes, self.bias)


@dataclass(frozen=True, eq=False)
class Trees:
    """Boosted trees. `booster` is XGBoost's own UBJSON format."""

    features: tuple[str, ...]
    booster: bytes
    bias: float

    @cached_property
    def _loaded(self) -> Any:
        return import_extra("xgboost", "study").Booster({"nthread": 1}, model_file=bytearray(self.booster))

    def log_odds(self, rows: np.ndarray) -> np.ndarray:
        return np.asarray(self._loaded.inplace_predict(rows, predict_type="margin") + np.float32(self.bias))


@kernel
def _hidden_layer(rows: np.ndarray, weights: np.ndarray, biases: np.ndarray) -> np.ndarray:
    inputs, width = weights.shape
    outputs = np.empty((len(rows), width), np.float32)
    for row in range(len(rows)):
        values, out = rows[row], outputs[row]
        for unit in range(width):
            out[unit] = biases[unit]
        # Four inputs to a pass, to spare loads and stores of `out`.
        for first in range(0, inputs - 3, 4):
            a, b, c, d = values[first], values[first + 1], values[first + 2], values[first + 3]
            for_a, for_b, for_c, for_d = (weights[first], weights[first + 1], weights[first + 2], weights[first + 3])
            for unit in range(width):
                out[unit] += (a * for_a[unit] + b * for_b[unit]) + (c * for_c[unit] + d * for_d[unit])
        for rest in range(inputs - inputs % 4, inputs):
            for unit in range(width):
                out[unit] += values[rest] * weights[rest, unit]
        for unit in range(width):
            out[unit] = max(out[unit], np.float32(0))
    return outputs


@reordering_kernel
def _output_layer(rows: np.ndarray, weights: np.ndarray, bias: float) -> np.ndarray:
    outputs = np.empty(len(rows), np.float32)
    for row in range(len(rows)):
        total = bias
        for column in range(len(weights)):
            total += rows[row, column] * weights[column]
        outputs[row] = total
    return outputs


@reordering_kernel
def _parabolas(rows: np.ndarray, squares: np.ndarray, slopes: np.ndarray, bias: float) -> np.ndarray:
    outputs = np.empty(len(rows), np.float32)
    for row in range(len(rows)):
        total = bias
        for column in range(len(slopes)):
            total += (squares[column] * rows[row, column] + slopes[column]) * rows[row, column]
        outputs[row] = total
    return outputs
