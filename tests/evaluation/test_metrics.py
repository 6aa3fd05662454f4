from itertools import product

import numpy as np
import pytest
import pytrec_eval
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import pairrank
from pairrank.evaluation.metrics import paired_p_value, ranking_metrics, true_ranks
from pairrank.evaluation.retrieval import cosine_ranks
from pairrank.evaluation.tables import table
from support import parallel_text


@given(st.integers(0, 1000), st.integers(2, 40))
def test_metrics_agree_with_trec_eval(seed, size):
    queries, noise = np.random.default_rng(seed).standard_normal((2, size, 5))
    candidates = queries + noise
    run = {
        str(query): dict(zip(map(str, range(size)), row.tolist(), strict=True))
        for query, row in enumerate(queries @ candidates.T)
    }
    judged = pytrec_eval.RelevanceEvaluator({query: {query: 1} for query in run}, {"map", "P.1", "recall.10"}).evaluate(
        run
    )
    ours = ranking_metrics(cosine_ranks(queries, candidates))
    for name, theirs in (("map", "map"), ("p_at_1", "P_1"), ("recall_at_10", "recall_10")):
        assert ours[name] == pytest.approx(np.mean([one[theirs] for one in judged.values()]), abs=1e-4)


@given(st.lists(st.integers(0, 3), min_size=1, max_size=12))
def test_ties_take_their_average_rank(scores):
    found = true_ranks(np.tile(np.array(scores, float), (len(scores), 1)), np.eye(len(scores), dtype=bool))
    assert found.tolist() == stats.rankdata(-np.array(scores)).tolist()


def test_a_translation_that_missed_the_shortlist_ties_with_the_rest():
    assert true_ranks(np.array([[2.0, 1.0]]), np.zeros((1, 2), bool), pool_size=10).tolist() == [6.5]


def test_the_interval_agrees_with_scipy():
    ranks = np.random.default_rng(0).geometric(0.6, 500).astype(float)
    theirs = stats.bootstrap([1 / ranks], np.mean, method="percentile", random_state=0).confidence_interval
    assert ranking_metrics(ranks)["map_interval"] == pytest.approx(list(theirs), abs=0.003)


@pytest.mark.parametrize("seed", range(4))
def test_the_paired_test_agrees_with_trying_every_sign(seed):
    ranks, other_ranks = np.random.default_rng(seed).geometric([[0.8], [0.4]], (2, 10)).astype(float)
    gaps = 1 / ranks - 1 / other_ranks
    exact = np.mean(np.abs(np.array(list(product((1, -1), repeat=10))) @ gaps) >= abs(gaps.sum()) - 1e-9)
    assert paired_p_value(ranks, other_ranks) == pytest.approx(exact, abs=0.02)


def test_evaluate_counts_wrong_answers_and_drops_repeats(default_ranker):
    sources, targets = parallel_text(10)
    targets[:2] = targets[1::-1]
    found = pairrank.evaluate(default_ranker, [*sources, sources[5], "", ""], [*targets, "other", "x", " "])
    assert (found["p_at_1"], found["queries"], found["dropped_pairs"]) == (0.8, 10, 2)


def test_names_in_a_table_stay_text():
    assert table(["a"], [["x|<b>"]]).splitlines()[2] == r"| x\|\<b> |"
