"""Fit the study's four classifiers, and turn each into the plain arrays that a model stores."""

import warnings
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits
from xgboost import XGBClassifier

from pairrank.corpus.errors import PairrankError
from pairrank.ranking.classifiers import Classifier, Network, Quadratic, Trees

Settings = Mapping[str, Any]


def fit_classifier(
    kind: str, lists: np.ndarray, features: tuple[str, ...], settings: Settings, seed: int
) -> Classifier:
    """`lists` is queries by candidates by features, the true pair first. `settings` go to the library's class.

    The result is shifted to even odds of true and wrong pairs, whatever their ratio in `lists`.
    """
    if kind not in _FITTERS:
        raise PairrankError(f"unknown classifier '{kind}': use one of {', '.join(_FITTERS)}")
    rows = lists.reshape(-1, len(features))
    labels = np.tile(np.arange(lists.shape[1]) == 0, len(lists))
    # One thread, so that the fit is the same on any machine's number of cores; fits run side by side instead.
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the number of passes is a setting
        return _FITTERS[kind](rows, labels, features, settings, seed, float(np.log(lists.shape[1] - 1)))


def _naive_bayes(
    rows: np.ndarray, labels: np.ndarray, features: tuple[str, ...], settings: Settings, seed: int, shift: float
) -> Classifier:
    scaled, mean, spread = _standardised(rows)
    model = GaussianNB(**settings).fit(scaled, labels)
    means, variances = model.theta_.astype(float) * spread + mean, model.var_.astype(float) * spread**2
    constants = np.log(model.class_prior_) - (means**2 / variances + np.log(variances)).sum(axis=1) / 2
    squares, slopes = -0.5 / variances, means / variances
    return Quadratic(
        features, squares[1] - squares[0], slopes[1] - slopes[0], float(constants[1] - constants[0] + shift)
    )


def _logistic_regression(
    rows: np.ndarray, labels: np.ndarray, features: tuple[str, ...], settings: Settings, seed: int, shift: float
) -> Classifier:
    scaled, mean, spread = _standardised(rows)
    model = LogisticRegression(**settings).fit(scaled, labels)
    return _network(features, [model.coef_.T], [model.intercept_], mean, spread, shift)


def _mlp(
    rows: np.ndarray, labels: np.ndarray, features: tuple[str, ...], settings: Settings, seed: int, shift: float
) -> Classifier:
    scaled, mean, spread = _standardised(rows)
    # Batches grow with the data, so that a subsample and the whole take a like number of steps.
    options = {"batch_size": int(np.clip(len(rows) // 50, 8, 1024)), **settings, "activation": "relu"}
    model = MLPClassifier(random_state=seed, **options).fit(scaled, labels)
    return _network(features, model.coefs_, model.intercepts_, mean, spread, shift)


def _xgboost(
    rows: np.ndarray, labels: np.ndarray, features: tuple[str, ...], settings: Settings, seed: int, shift: float
) -> Classifier:
    model = XGBClassifier(random_state=seed, n_jobs=1, **settings).fit(rows, labels)
    return Trees(features, bytes(model.get_booster().save_raw("ubj")), shift)


def _standardised(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    # The floor keeps a mark that training hardly saw from swamping the score when it does turn up.
    mean, spread = rows.mean(axis=0, dtype=float), np.maximum(rows.std(axis=0, dtype=float), 0.02)
    return (rows - mean.astype(np.float32)) / spread.astype(np.float32), mean, spread


def _network(
    features: tuple[str, ...],
    weights: list[np.ndarray],
    biases: list[np.ndarray],
    mean: np.ndarray,
    spread: np.ndarray,
    shift: float,
) -> Network:
    """Fold the standardisation into the first layer, and the shift into the last."""
    biases = [biases[0] - (mean / spread) @ weights[0], *biases[1:]]
    weights = [weights[0] / spread[:, None], *weights[1:]]
    biases[-1] = biases[-1] + shift
    return Network(
        features, *(tuple(np.ascontiguousarray(part, np.float32) for part in parts) for parts in (weights, biases))
    )


_FITTERS: dict[str, Callable[..., Classifier]] = {
    "naive_bayes": _naive_bayes,
    "logistic_regression": _logistic_regression,
    "xgboost": _xgboost,
    "mlp": _mlp,
}
