import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import precision_score, recall_score, roc_auc_score

from pairrank.evaluation.filtering import calibration_error, precision_and_recall, separation, wrong_mixture
from pairrank.evaluation.mining import best_f1, margin_pairs, mining_figures, overlapping_parts
from pairrank.evaluation.spoilers import near_misses, random_pairs, with_wrong_pairs
from support import parallel_text

SCORES = st.lists(st.sampled_from([0, 0.15, 0.5, 0.77, 1]), min_size=1, max_size=20).map(np.array)


@given(SCORES, SCORES, SCORES, SCORES)
def test_the_figures_agree_with_scikit_learn(true, one, other, random):
    true = np.append(true, 1)
    wrong, weights = wrong_mixture({"one": one, "other": other}, random)
    assert weights[-len(random) :].sum() == pytest.approx(0.5)
    labels, scores = [1] * len(true) + [0] * len(wrong), np.concatenate([true, wrong])
    shares, spoiled = np.concatenate([np.full(len(true), 1 / len(true)), weights]), slice(-len(random))
    expected = roc_auc_score(labels[spoiled], scores[spoiled], sample_weight=shares[spoiled])
    assert separation(true, {"one": one, "other": other})["all kinds"] == pytest.approx(expected)
    (row,) = (row for row in precision_and_recall(true, wrong, weights) if row["threshold"] == 0.5)
    expected = [metric(labels, scores >= 0.5, sample_weight=shares) for metric in (precision_score, recall_score)]
    assert [row["precision"], row["recall"]] == pytest.approx(expected, abs=1e-4)


def test_the_calibration_error_of_cases_worked_by_hand():
    even = np.full(4, 0.25)
    assert calibration_error(np.array([0.75] * 3 + [0.25]), np.array([0.25] * 3 + [0.75]), even) == pytest.approx(0)
    # The top bin holds 5/8 of all pairs, 4/5 of them true, at a score of 1.
    assert calibration_error(np.ones(2), np.array([0, 0, 0, 1.0]), even) == pytest.approx(5 / 8 * 1 / 5)


def test_spoiled_and_random_pairs_are_never_true_ones():
    test = parallel_text(200)
    spoiled = near_misses(test, "de", ([], []), 15, 0)
    assert spoiled == near_misses(test, "de", ([], []), 15, 0)
    assert {"changed number", "three words replaced", "added negation", "untranslated copy"} <= set(spoiled)
    true = set(zip(*test, strict=True))
    for sources, targets in (*spoiled.values(), random_pairs(test, 0)):
        assert true.isdisjoint(zip(sources, targets, strict=True))
        assert set(sources) <= set(test[0])
    assert len(true & set(zip(*with_wrong_pairs(test, 0.3, 0), strict=True))) == 140


def test_mining_figures_count_the_overlap():
    parts = overlapping_parts(10, 0.7)
    mined = [(3, 0, 0.9), (0, 6, 0.8), (5, 2, 0.7), (1, 5, 0.6), (2, 4, 0.5)]
    assert mining_figures(mined, parts) == pytest.approx({"f1": 4 / 9, "precision": 2 / 5, "recall": 2 / 4})
    assert best_f1(mined, parts) == pytest.approx(4 / 7)


def test_the_ratio_margin_finds_each_twin_once():
    mined = margin_pairs(np.eye(5)[:4], np.eye(5)[[2, 0, 3, 1]])
    assert mined == [(0, 1, 4), (1, 3, 4), (2, 0, 4), (3, 2, 4)]
