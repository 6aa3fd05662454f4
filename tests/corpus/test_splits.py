from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from pairrank.corpus.catalogues import catalogue_pairs
from pairrank.corpus.languages import Languages
from pairrank.corpus.splits import cut_splits, disjoint_splits, distinct_pairs, take
from support import parallel_text

SIZES = {"train": 150, "valid": 30, "test": 30}
CORPUS = parallel_text(400)


def test_empty_and_repeated_pairs_are_dropped():
    pairs = [("a", "x"), ("", "y"), ("b", " "), ("a ", "z"), ("c", "x"), ("d", "w")]
    assert distinct_pairs(pairs) == (["a", "d"], ["x", "w"])


@given(st.integers(0, 1000))
def test_splits_are_disjoint_aligned_and_blind_to_line_order(seed):
    splits = cut_splits(CORPUS, SIZES, seed)
    assert {split: len(sources) for split, (sources, _) in splits.items()} == SIZES
    assert all(set(one[0]).isdisjoint(other[0]) for one, other in combinations(splits.values(), 2))
    assert all(set(zip(*own, strict=True)) <= set(zip(*CORPUS, strict=True)) for own in splits.values())
    assert splits == cut_splits(take(CORPUS, reversed(range(400))), SIZES, seed)


def test_a_sentence_in_several_ready_splits_stays_in_test():
    ready = {
        "train": take(CORPUS, range(100)),
        "valid": take(CORPUS, range(90, 120)),
        "test": take(CORPUS, range(115, 145)),
    }
    assert disjoint_splits(ready, SIZES) == {
        "train": take(CORPUS, range(90)),
        "valid": take(CORPUS, range(90, 115)),
        "test": ready["test"],
    }


def test_packages_give_real_translations_without_placeholders():
    translations = dict(zip(*catalogue_pairs(Languages("en", "de")), strict=True))
    assert len(translations) > 500
    assert "Feld" in translations["This field is required."]
    assert not any("%(" in source for source in translations)
