from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pairrank import PairrankError, Ranker
from pairrank.corpus.tokens import tokenize
from pairrank.embeddings.similarity import FULL, UNIT, DenseCodes, Grids, quantise
from pairrank.embeddings.spelling import Spelling
from support import SOURCE_WORDS, TARGET_WORDS, write_checkpoint


def levels(source, words, other_words):
    """All words against all, as the shortlist sees them and as the features do."""
    sides = tokenize([" ".join(words)]), tokenize([" ".join(other_words)])
    codes, other_codes = (source.encode(tokens.words, side) for side, tokens in enumerate(sides))
    table, cells = np.zeros((2, len(words), len(other_words)), np.uint8)
    codes.add_levels(slice(0, len(words)), other_codes, table)
    codes.fill_grids(other_codes, Grids(*sides, np.array([0]), np.array([0])), cells.ravel())
    return table, cells


@pytest.mark.parametrize("name", ["table", "vectors", "lexicon"])
def test_each_source_finds_translations_and_both_of_its_paths_agree(name, default_ranker, trained_ranker):
    sources = {one.name: one for ranker in (default_ranker, trained_ranker) for one in ranker.featurizer.sources}
    table, cells = levels(sources[name], SOURCE_WORDS[:101], TARGET_WORDS[:101])
    assert np.array_equal(table, cells)
    assert np.mean(table.diagonal() == table.max(axis=1)) > 0.95
    assert table.diagonal().mean() > 3 * table.mean()


@given(st.integers(0, 1000), st.integers(1, 70), st.sampled_from([1, 2, 5, 300]))
def test_dense_levels_follow_the_cosine_at_any_width_and_size(seed, width, count):
    vectors = quantise(np.random.default_rng(seed).standard_normal((count, width)))
    source = SimpleNamespace(encode=lambda *_: DenseCodes(vectors, np.full(count, 0.05), 0.5))
    table, cells = levels(source, SOURCE_WORDS[:count], TARGET_WORDS[:count])
    linear = np.clip((vectors.astype(float) @ vectors.T / UNIT**2 - 0.1) / 0.5, 0, 1)
    assert np.array_equal(table, cells)
    np.testing.assert_allclose(table, FULL * linear * (2 - linear), atol=0.51)


def test_spelling_sees_through_accents_and_scripts_but_not_numbers():
    table, cells = levels(Spelling(), ["president", "Moskva", "2020", "dog"], ["Präsident", "Москва", "2021", "Hund"])
    assert np.array_equal(table, cells)
    assert table[0, 0] > FULL / 3
    assert table[1, 1] == FULL
    assert np.count_nonzero(table) == 2


def test_the_table_is_read_once_and_then_needs_only_the_cache(tiny_model, tmp_path, monkeypatch):
    monkeypatch.setenv("PAIRRANK_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PAIRRANK_TABLE", str(tmp_path / "nowhere"))
    pair = SOURCE_WORDS[:1], TARGET_WORDS[:1]
    first = Ranker.load(tiny_model, table=write_checkpoint(tmp_path / "copy")).score(*pair)
    assert Ranker.load(tiny_model).score(*pair) == first
    next(tmp_path.glob("cache/tables/*/vectors.npy")).write_bytes(b"")
    with pytest.raises(PairrankError, match="damaged: delete"):
        Ranker.load(tiny_model).score(*pair)


def test_another_table_is_refused(tiny_model, tmp_path, monkeypatch):
    monkeypatch.setenv("PAIRRANK_CACHE", str(tmp_path / "cache"))
    with pytest.raises(PairrankError, match="not the table that this model needs"):
        Ranker.load(tiny_model, table=write_checkpoint(tmp_path / "other", noise=2)).score(["a"], ["b"])
