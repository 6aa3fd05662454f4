"""Fit a small network on lists of one true pair and its rivals, or on true and wrong rows.

scikit-learn has no ranking loss, and importing torch would take longer than this whole fit.
"""

from collections.abc import Callable

import numpy as np
from threadpoolctl import threadpool_limits

from pairrank.ranking.classifiers import Network, probability

_HIDDEN = 64
_RATE = 0.005
_LISTS_A_STEP = 64
_PAIRS_A_STEP = 192
_POINTWISE_SHARE = 0.3
_WEIGHT_DECAY = 0.03


def fit_network(
    lists: np.ndarray, features: tuple[str, ...], steps: int, seed: int, start: Network | None = None
) -> Network:
    """`lists` is queries by candidates by features, with the true candidate first.

    The loss is each list's softmax, which ranks, plus the log loss of true against wrong pairs at even odds,
    which makes scores comparable between queries. A `start` over some of the features lets a few lists suffice.
    """

    def draw(random: np.random.Generator) -> np.ndarray:
        return lists[random.integers(len(lists), size=_LISTS_A_STEP)]

    sample = lists[:: max(len(lists) // 5000, 1)]
    return _fit(draw, sample, features, _HIDDEN, 1, steps, seed, start)


def fit_pointwise(
    true: np.ndarray, wrong: np.ndarray, features: tuple[str, ...], steps: int, seed: int, start: Network | None = None
) -> Network:
    """By log loss alone, so that it gives the log-odds of a `true` row against a `wrong` one at even odds."""

    def draw(random: np.random.Generator, count: int = _PAIRS_A_STEP) -> np.ndarray:
        return np.stack([rows[random.integers(len(rows), size=count)] for rows in (true, wrong)], axis=1)

    hidden = 32 if len(features) > 32 else 16
    return _fit(draw, draw(np.random.default_rng(seed), 5000), features, hidden, 0, steps, seed, start)


def _fit(
    draw: Callable[[np.random.Generator], np.ndarray],
    sample: np.ndarray,
    features: tuple[str, ...],
    hidden: int,
    listwise_share: float,
    steps: int,
    seed: int,
    start: Network | None,
) -> Network:
    random, sample = np.random.default_rng(seed), sample.reshape(-1, len(features))
    mean, spread = sample.mean(axis=0), np.maximum(sample.std(axis=0), np.float32(0.02))
    if start is None:
        rate, parameters = _RATE, _random_parameters(len(features), hidden, random)
    else:
        rate, parameters = _RATE / 2, _parameters_of(start, features, mean, spread)
    momenta, squares = ([np.zeros_like(part) for part in parameters], [np.zeros_like(part) for part in parameters])
    with threadpool_limits(1):  # so that the fit is the same on any number of cores
        for step in range(1, steps + 1):
            batch = (draw(random) - mean) / spread
            size = np.float32(rate * min(step / 20, 1 - (step - 1) / steps) * np.sqrt(1 - 0.99**step))
            for part, gradient, momentum, square in zip(
                parameters, loss_gradients(parameters, batch, listwise_share), momenta, squares, strict=True
            ):
                momentum += 0.1 * (gradient - momentum)
                square += 0.01 * (gradient * gradient - square)
                part -= size * (momentum / (np.sqrt(square) + 1e-8) + _WEIGHT_DECAY * part)
    first, first_bias, second, second_bias = parameters
    return Network(
        features, (first / spread[:, None], second[:, None]), (first_bias - (mean / spread) @ first, second_bias)
    )


def loss_gradients(parameters: list[np.ndarray], lists: np.ndarray, listwise_share: float = 1) -> list[np.ndarray]:
    first, first_bias, second, second_bias = parameters
    rows = lists.reshape(-1, lists.shape[2])
    hidden = np.maximum(rows @ first + first_bias, 0)
    log_odds = (hidden @ second + second_bias).reshape(lists.shape[:2])
    listwise = np.exp(log_odds - log_odds.max(axis=1, keepdims=True))
    listwise /= listwise.sum(axis=1, keepdims=True)
    listwise[:, 0] -= 1
    pointwise = probability(log_odds)
    pointwise[:, 0] -= 1
    pointwise[:, 1:] /= lists.shape[1] - 1
    errors = ((listwise_share * listwise + _POINTWISE_SHARE * pointwise) / len(lists)).astype(rows.dtype).ravel()
    hidden_errors = (hidden > 0) * errors[:, None]
    return [
        (rows.T @ hidden_errors) * second,
        hidden_errors.sum(axis=0) * second,
        errors @ hidden,
        errors.sum(keepdims=True),
    ]


def _random_parameters(inputs: int, hidden: int, random: np.random.Generator) -> list[np.ndarray]:
    return [
        (random.standard_normal((inputs, hidden)) / np.sqrt(inputs)).astype(np.float32),
        np.zeros(hidden, np.float32),
        (random.standard_normal(hidden) / np.sqrt(hidden) / 4).astype(np.float32),
        np.zeros(1, np.float32),
    ]


def _parameters_of(start: Network, features: tuple[str, ...], mean: np.ndarray, spread: np.ndarray) -> list[np.ndarray]:
    """The same function as `start`, over standardised `features`."""
    first = np.zeros((len(features), start.weights[0].shape[1]), np.float32)
    first[[features.index(name) for name in start.features]] = start.weights[0]
    return [first * spread[:, None], start.biases[0] + mean @ first, start.weights[1].flatten(), start.biases[1].copy()]
