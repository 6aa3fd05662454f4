from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pairrank
from pairrank.evaluation.filtering import separation
from pairrank.evaluation.mining import mining_figures, overlapping_parts
from pairrank.evaluation.spoilers import near_misses, with_wrong_pairs
from support import parallel_text

SOURCES, TARGETS = TEST = parallel_text(900, seed=50)


def areas(ranker):
    spoiled = near_misses(TEST, None, ([], []), 60, 0)
    return separation(ranker.score(*TEST), {kind: ranker.score(*own) for kind, own in spoiled.items()})


def test_a_trained_model_catches_near_misses(trained_ranker):
    found = areas(trained_ranker)
    assert min(found["changed number"], found["untranslated copy"], found["symbol soup"]) > 0.98
    assert min(found["three words replaced"], found["last third cut off"], found["all kinds"]) > 0.9


def test_training_copes_with_30_percent_of_wrong_pairs():
    ranker = pairrank.train(*with_wrong_pairs(parallel_text(1500, seed=51), 0.3, 0), "en-de", table=False)
    assert np.mean(ranker.score(SOURCES, TARGETS) > 0.5) > 0.95
    assert np.mean(ranker.score(SOURCES, TARGETS[::-1]) < 0.5) > 0.99
    assert areas(ranker)["all kinds"] > 0.9


@given(st.lists(st.tuples(st.text() | st.sampled_from(SOURCES), st.text() | st.sampled_from(TARGETS)), max_size=5))
def test_any_pair_is_explained_as_it_would_be_alone_and_a_low_score_has_a_reason(trained_ranker, pairs):
    sides = [[pair[side] for pair in pairs] for side in (0, 1)]
    together = trained_ranker.explain(*sides, below=1)
    assert [own.score for own in together] == trained_ranker.score(*sides).tolist()
    for (source, target), own in zip(pairs, together, strict=True):
        assert trained_ranker.explain([source], [target], below=1) == [own]
        assert own.reasons


def test_reasons_and_links_follow_the_direction(trained_ranker):
    source, target = f"{SOURCES[0]} 12", f"{TARGETS[0]} 77"
    (forwards,), (backwards,) = (
        trained_ranker.explain([source], [target]),
        trained_ranker.for_languages("de-en").explain([target], [source]),
    )
    assert [str(own.reasons[0]) for own in (forwards, backwards)] == [
        "number differs: 12 / 77",
        "number differs: 77 / 12",
    ]
    assert {link[:2] for link in forwards.links} == {(link.target, link.source) for link in backwards.links} != set()


def test_training_and_evaluating_take_text_without_spaces_and_at_the_limit():
    sources, targets = ([own.replace(" ", "、") for own in side[:220]] for side in TEST)
    sources[0], targets[0] = "7" * 10_000, "ä" * 5_000 + "7" * 5_000
    ranker = pairrank.train(sources, targets, "en-de", table=False)
    assert pairrank.evaluate(ranker, sources[:9], targets[:9])["by_threshold"][0]["recall"] > 0.8


def test_a_model_without_a_checker_says_so_but_mines():
    ranker = pairrank.Ranker.load(Path(__file__).with_name("format_1") / "network")
    with pytest.raises(pairrank.PairrankError, match="does not look for near misses"):
        ranker.explain(["a"], ["b"])
    assert all(source == target for source, target, _ in ranker.mine(SOURCES[:50], TARGETS[:50]))


@pytest.mark.parametrize("share", [0.52, 0.7, 1])
def test_mining_needs_no_tuning_for_the_share_of_partners(default_ranker, share):
    parts = overlapping_parts(len(SOURCES), share)
    mined = default_ranker.mine(SOURCES[parts[0]], TARGETS[parts[1]])
    assert mining_figures(mined, parts)["f1"] > 0.9
    assert [pair.score for pair in mined] == sorted((pair.score for pair in mined), reverse=True)


def test_mining_is_one_to_one_and_leaves_out_digits_symbols_and_copies(default_ranker):
    junk = ["12 345 67 89", "*** --- ###", "Tel. 0123 456 789", "", SOURCES[0], SOURCES[60], TARGETS[70]]
    mined = default_ranker.mine([*SOURCES[:9], *junk], [*TARGETS[:9], *TARGETS[:9], *junk], threshold=0)
    assert sorted(pair[:2] for pair in mined) == [(line, line) for line in range(9)]
    assert default_ranker.mine(junk[:4], TARGETS) == default_ranker.mine([], []) == []


def test_vowel_signs_count_as_letters(shipped_model):
    sources, targets = ["I like books.", "Water is life."], ["पानी ही जीवन है।", "मुझे किताबें पसंद हैं।"]
    assert sorted(pair[:2] for pair in shipped_model("en-hi").mine(sources, targets)) == [(0, 1), (1, 0)]


@pytest.mark.parametrize("langs", ["en-de", "de-en"])
def test_adapting_learns_words_that_the_model_lacks(trained_ranker, langs):
    # Every fifth word or so is spelled backwards, and so is new.
    targets = [" ".join(word[::-1] if word[0] == "l" else word for word in own[:-1].split()) + "." for own in TARGETS]
    sides, ranker = (SOURCES, targets)[:: 1 if langs == "en-de" else -1], trained_ranker.for_languages(langs)
    adapted = pairrank.adapt(ranker, sides[0][:600], sides[1][:600])
    unseen = sides[0][600:], sides[1][600:]
    assert adapted.score(*unseen).mean() > ranker.score(*unseen).mean() + 0.05
    assert len(adapted.mine(*sides)) >= len(ranker.mine(*sides))
    assert pairrank.adapt(ranker, sides[0][:50], sides[1][:50]) is ranker
