import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import orthogonal_procrustes

import pairrank
from pairrank.embeddings.aligned_folder import read_mapping
from pairrank.embeddings.alignment import METHODS, fit_mapping, word_translation
from pairrank.embeddings.mapping import Mapping, unit_rows
from pairrank.embeddings.neighbours import csls_matches
from pairrank.embeddings.procrustes import rotation
from pairrank.embeddings.vectors import Vectors, read_vectors
from pairrank.embeddings.word_families import merge_families
from support import DICTIONARY, SOURCE_WORDS, TARGET_WORDS, twin_spaces, write_alignment_inputs


@given(st.integers(0, 1000))
def test_rotation_agrees_with_scipy(seed):
    source, target = np.random.default_rng(seed).standard_normal((2, 30, 6))
    np.testing.assert_allclose(rotation(source, target), orthogonal_procrustes(source, target)[0], atol=1e-8)


@given(st.integers(0, 1000), st.integers(1, 300))
def test_csls_agrees_with_its_definition(seed, count):
    random = np.random.default_rng(seed)
    source, target = (unit_rows(random.standard_normal((size, 8), np.float32)) for size in (count, 25))
    cosines = source @ target.T
    scores = 2 * cosines - np.sort(cosines)[:, -10:].mean(axis=1)[:, None] - np.sort(cosines.T)[:, -10:].mean(axis=1)
    assert [side.tolist() for side in csls_matches(source, target)] == [scores.argmax(axis).tolist() for axis in (1, 0)]


@pytest.mark.parametrize("method", METHODS)
def test_each_method_recovers_a_rotation_and_saves_it(tmp_path, method):
    source, target, seeds, test = write_alignment_inputs(tmp_path)
    dictionary = None if method == "vecmap" else seeds
    report = pairrank.align(source, target, "en-de", method, tmp_path / "out", dictionary=dictionary, test=test)
    assert (report["p_at_1"], report["mrr"], report["coverage"], report.get("converged", True)) == (1, 1, 1, True)
    mapped = read_mapping(tmp_path / "out").apply(read_vectors(target).matrix, 1)
    np.testing.assert_allclose(mapped, read_vectors(tmp_path / "out" / "target.vec").matrix, atol=1e-4)


def test_bootstrap_beats_procrustes_on_few_seeds():
    source, target = map(Vectors, (SOURCE_WORDS, TARGET_WORDS), twin_spaces(noise=0.4))
    found = [
        word_translation(source, target, fit_mapping(source, target, method, DICTIONARY[:20])[0], DICTIONARY[20:])
        for method in ("procrustes", "bootstrap")
    ]
    assert found[1]["p_at_1"] > found[0]["p_at_1"] + 0.1


def test_vecmap_restarts_and_says_when_it_fails():
    unrelated = np.random.default_rng(0).standard_normal((2, 400, 32), np.float32)
    facts = fit_mapping(*map(Vectors, (SOURCE_WORDS, TARGET_WORDS), unrelated), "vecmap", tries=2)[1]
    assert (facts["converged"], facts["tries"]) == (False, 2)


@pytest.mark.parametrize("method", METHODS)
def test_tiny_vocabularies_of_unequal_width_align(method):
    source, target = twin_spaces(count=8, width=6)
    sides = Vectors(SOURCE_WORDS[:8], source), Vectors(SOURCE_WORDS[:7], target[:7, :4])
    mapping = fit_mapping(*sides, method, tries=2)[0]
    for side, vectors in enumerate(sides):
        np.testing.assert_allclose(np.linalg.norm(mapping.apply(vectors.matrix, side), axis=1), 1, atol=1e-4)


def test_any_listed_translation_counts_and_uncovered_words_do_not():
    source = Vectors(["a", "b"], np.array([[1, 0], [0, 1]], np.float32))
    target = Vectors(["X", "y", "z"], np.array([[1, 0], [0, 1], [1, 1]], np.float32))
    unmoved = Mapping("none", (np.zeros(2, np.float32),) * 2, (np.eye(2, dtype=np.float32),) * 2)
    found = word_translation(source, target, unmoved, [("a", "y"), ("a", "x"), ("b", "z"), ("c", "x"), ("d", "q")])
    assert found == {"p_at_1": 0.5, "mrr": 0.75, "coverage": 0.5, "test_words": 2}


def test_a_family_starts_alike_and_lies_close():
    vectors = unit_rows(np.array([[1, 0, 0], [0, 1, 0], [1, 0.2, 0], [0, 0, 1], [1, 0.1, 0]], np.float32))
    assert merge_families(["kobieta", "dom", "kobiety", "kobierzec", "pani"], vectors)[1].tolist() == [0, 1, 3, 4]


def test_align_never_replaces_the_folder_of_its_inputs(tmp_path):
    source, target, seeds, _ = write_alignment_inputs(tmp_path)
    with pytest.raises(pairrank.PairrankError, match="would be lost"):
        pairrank.align(source, target, "en-de", "procrustes", tmp_path, dictionary=seeds)
    assert read_vectors(source).words == SOURCE_WORDS
