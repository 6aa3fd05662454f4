import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pairrank import PairrankError
from support import parallel_text

SOURCES, TARGETS = parallel_text(1200, seed=20)


@pytest.fixture(params=["default_ranker", "trained_ranker"])
def ranker(request):
    return request.getfixturevalue(request.param)


def test_translations_come_first_and_score_high(ranker):
    best = [matches[0].candidate for matches in ranker.rank(SOURCES, TARGETS, top=1)]
    assert np.mean(best == np.arange(len(SOURCES))) > 0.98
    assert np.mean(ranker.score(SOURCES, TARGETS) > 0.5) > 0.95
    assert np.mean(ranker.score(SOURCES, TARGETS[::-1]) < 0.5) > 0.98


def test_a_query_ranks_the_same_alone_and_on_any_number_of_threads(ranker, monkeypatch):
    monkeypatch.setenv("PAIRRANK_THREADS", "3")
    together, scores = ranker.rank(SOURCES, TARGETS), ranker.score(SOURCES, TARGETS)
    monkeypatch.setenv("PAIRRANK_THREADS", "1")
    assert ranker.rank(SOURCES[::-1], TARGETS)[::-1] == together
    for line in range(0, len(SOURCES), 171):
        assert ranker.rank([SOURCES[line]], TARGETS) == [together[line]]
        assert ranker.score([SOURCES[line]], [TARGETS[line]]) == scores[line]


def test_order_and_blanks_among_the_candidates_change_no_score(ranker):
    def texts(candidates):
        return [[(candidates[line], score) for line, score in own] for own in ranker.rank(SOURCES[:200], candidates)]

    assert texts(TARGETS) == texts(TARGETS[::-1]) == texts(["", *TARGETS, " "])


def test_repeats_tie_in_line_order_and_blanks_are_left_out(ranker):
    matches, for_blank = ranker.rank([SOURCES[0], " "], [TARGETS[1], TARGETS[0], "", TARGETS[0], TARGETS[0]])
    assert [match.candidate for match in matches] == [1, 3, 4, 0]
    assert matches[0].score == matches[2].score > matches[3].score
    assert for_blank == []
    assert ranker.score(["", SOURCES[0]], [TARGETS[0], " "]).tolist() == [0, 0]


def test_top_reaches_past_the_shortlist(ranker):
    assert sorted(match.candidate for match in ranker.rank(SOURCES[:1], TARGETS[:90], top=500)[0]) == list(range(90))


def test_lists_are_ranked_by_each_pair_alone(ranker):
    first, second = ranker.rank_lists(SOURCES[:2], [TARGETS[3::-1], []])
    assert (first[0].candidate, second) == (3, [])
    alone = [own.score for (own,) in ranker.rank_lists([SOURCES[0]] * 4, [[target] for target in TARGETS[:4]])]
    assert [match.score for match in first] == sorted(alone, reverse=True)


def test_nothing_in_gives_nothing_out(ranker):
    assert (ranker.rank([], TARGETS[:2]), ranker.rank(SOURCES[:1], []), ranker.score([], []).size) == ([], [[]], 0)


@given(st.lists(st.text(), max_size=4), st.lists(st.text(), max_size=6))
def test_any_text_gives_probabilities_in_falling_order(trained_ranker, queries, candidates):
    for matches in trained_ranker.rank(queries, candidates):
        scores = [match.score for match in matches]
        assert scores == sorted(scores, reverse=True)
        assert all(0 <= score <= 1 for score in scores)


def test_a_trained_model_works_both_ways_and_only_for_its_languages(trained_ranker):
    backwards = trained_ranker.for_languages("de-en")
    assert np.array_equal(backwards.score(TARGETS, SOURCES), trained_ranker.score(SOURCES, TARGETS))
    assert [own[0].candidate for own in backwards.rank(TARGETS[:20], SOURCES)] == list(range(20))
    with pytest.raises(PairrankError, match="for en-de, not for en-fr"):
        trained_ranker.for_languages("en-fr")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda ranker: ranker.rank("a sentence", ["b"]), "not one string"),
        (lambda ranker: ranker.rank(["a"], [None]), "item 1 is None"),
        (lambda ranker: ranker.rank(["a"], ["b"], top=0), "at least 1"),
        (lambda ranker: ranker.score(["a"], ["b", "c"]), "unequal counts"),
        (lambda ranker: ranker.for_languages("en-kw"), "does not know the language 'kw'"),
    ],
)
def test_misuse_is_named(default_ranker, call, message):
    with pytest.raises(PairrankError, match=message):
        call(default_ranker)
