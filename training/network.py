"""Fit a small network on lists of one true pair and its rivals.

scikit-learn has no ranking loss, and importing torch would take longer than this whole fit.
"""

import numpy as np
from threadpoolctl import threadpool_limits

from pairrank.ranking.classifiers import Network, probability

_HIDDEN = 64
_RATE = 0.005
_LISTS_A_STEP = 64
_POINTWISE_SHARE = 0.3
_WEIGHT_DECAY = 0.03


def fit_network(
    lists: np.ndarray, features: tuple[str, ...], steps: int, seed: int, start: Network | None = None
) -> Network:
    """`lists` is queries by candidates by features, with the true candidate first.

    The loss is each list's softmax, which ranks, plus the log loss of true against wrong pairs at even odds,
    which makes scores comparable between queries. A `start` over some of the features lets a few lists suffice.
    """
    random = np.random.default_rng(seed)
    sample = lists[:: max(len(lists) // 5000, 1)].reshape(-1, len(features))
    mean, spread = sample.mean(axis=0), np.maximum(sample.std(axis=0), np.float32(0.02))
    if start is None:
        rate, parameters = _RATE, _random_parameters(len(features), random)
    else:
        rate, parameters = _RATE / 2, _parameters_of(start, features, mean, spread)
    momenta, squares = ([np.zeros_like(part) for part in parameters], [np.zeros_like(part) for part in parameters])
    with threadpool_limits(1):  # so that the fit is the same on any number of cores
        for step in range(1, steps + 1):
            batch = (lists[random.integers(len(lists), size=_LISTS_A_STEP)] - mean) / spread
            size = np.float32(rate * min(step / 20, 1 - (step - 1) / steps) * np.sqrt(1 - 0.99**step))
            for part, gradient, momentum, square in zip(
                parameters, loss_gradients(parameters, batch), momenta, squares, strict=True
            ):
                momentum += 0.1 * (gradient - momentum)
                square += 0.01 * (gradient * gradient - square)
                part -= size * (momentum / (np.sqrt(square) + 1e-8) + _WEIGHT_DECAY * part)
    first, first_bias, second, second_bias = parameters
    return Network(
        features, (first / spread[:, None], second[:, None]), (first_bias - (mean / spread) @ first, second_bias)
    )


def loss_gradients(parameters: list[np.ndarray], lists: np.ndarray) -> list[np.ndarray]:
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
    errors = ((listwise + _POINTWISE_SHARE * pointwise) / len(lists)).astype(rows.dtype).ravel()
    hidden_errors = (hidden > 0) * errors[:, None]
    return [
        (rows.T @ hidden_errors) * second,
        hidden_errors.sum(axis=0) * second,
        errors @ hidden,
        errors.sum(keepdims=True),
    ]


def _random_parameters(inputs: int, random: np.random.Generator) -> list[np.ndarray]:
    return [
        (random.standard_normal((inputs, _HIDDEN)) / np.sqrt(inputs)).astype(np.float32),
        np.zeros(_HIDDEN, np.float32),
        (random.standard_normal(_HIDDEN) / np.sqrt(_HIDDEN) / 4).astype(np.float32),
        np.zeros(1, np.float32),
    ]


def _parameters_of(start: Network, features: tuple[str, ...], mean: np.ndarray, spread: np.ndarray) -> list[np.ndarray]:
    """The same function as `start`, over standardised `features`."""
    first = np.zeros((len(features), start.weights[0].shape[1]), np.float32)
    first[[features.index(name) for name in start.features]] = start.weights[0]
    return [first * spread[:, None], start.biases[0] + mean @ first, start.weights[1].flatten(), start.biases[1].copy()]
