import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from xgboost import XGBClassifier

from pairrank.training.classifiers import fit_classifier
from pairrank.training.selection import Trial, forward_selection, grid_search

NAMES = ("noise", "weak", "strong", "copy_of_strong", "more_noise")


def make_lists(count, seed):
    lists = np.random.default_rng(seed).standard_normal((count, 6, len(NAMES)), np.float32)
    lists[:, 0, 1:3] += [1, 2]
    lists[..., 3] = lists[..., 2]
    return 3 * lists + 5


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("kind", "library", "settings"),
    [
        ("naive_bayes", GaussianNB, {}),
        ("logistic_regression", LogisticRegression, {}),
        ("xgboost", XGBClassifier, {"n_estimators": 5, "max_depth": 2}),
        ("mlp", lambda **given: MLPClassifier(random_state=0, **given), {"max_iter": 5, "batch_size": 64}),
    ],
)
def test_stored_classifiers_agree_with_their_library_at_even_odds(kind, library, settings):
    lists = make_lists(200, 0)
    rows = lists.reshape(-1, len(NAMES))
    scaled = StandardScaler().fit_transform(rows)
    chances = library(**settings).fit(scaled, np.arange(len(rows)) % 6 == 0).predict_proba(scaled).astype(float)
    ours = fit_classifier(kind, lists, NAMES, settings, 0).log_odds(rows)
    np.testing.assert_allclose(ours, np.log(5 * chances[:, 1] / chances[:, 0]), atol=0.02)


@pytest.fixture
def trial():
    return Trial("logistic_regression", make_lists(3000, 1), make_lists(6000, 2), NAMES, 0)


def test_selection_takes_what_helps_in_order_and_no_more(trial):
    (first, first_map), (second, second_map) = forward_selection(trial, {}, most=5)
    assert (first, second) == ("strong", "weak")
    assert second_map > first_map


def test_grid_search_leaves_a_crippling_setting(trial):
    trees = Trial("xgboost", trial.train, trial.valid, NAMES, 0)
    assert (
        grid_search(trees, NAMES, {"n_estimators": 1, "max_depth": 1}, {"n_estimators": [2, 30]})["n_estimators"] == 30
    )
