from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import distance
from sklearn.preprocessing import normalize

from pairrank.corpus.tagging import tag
from pairrank.embeddings.aligned_space import AlignedSpace, KeyedVectors
from pairrank.embeddings.spelling import Spelling
from pairrank.embeddings.vectors import Vectors
from pairrank.embeddings.word_counts import WordCounts
from pairrank.features.featurizer import Featurizer
from pairrank.features.lemma_spaces import LemmaSpaces
from pairrank.features.study import Study
from support import write_tagger

WORDS = ["dog", "cat", "panda"], ["hund", "katze", "bambusbär"]


@pytest.fixture(scope="module")
def featurizer():
    """Three words a side on three axes. The first is in every training sentence, and so weighs least."""
    space = AlignedSpace(tuple(KeyedVectors.of(Vectors(words, np.eye(3))) for words in WORDS), None)
    lemmas = [
        tag([" ".join(words), *[words[0]] * 9], name, None).lemmas
        for words, name in zip(WORDS, ("en", "de"), strict=True)
    ]
    study = Study(("en", "de"), (None, None), LemmaSpaces.of([space], lemmas))
    return Featurizer((Spelling(),), WordCounts.of(lemmas), study)


def describe(featurizer, source, target):
    sides = featurizer.prepare([source], 0), featurizer.prepare([target], 1)
    return dict(zip(featurizer.names, featurizer.rows(*sides, np.array([0]), np.array([0]))[0], strict=True))


def assert_features(found, **expected):
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-3)


def test_counts_are_compared_in_three_ways(featurizer):
    assert_features(
        describe(featurizer, "Dog, dog, cat 7 12!", "Hund 7."),
        words_difference=3,
        words_relative_difference=3 / 7,
        words_share_difference=2 / 3 - 5 / 8,
        distinct_words_difference=2,
        characters_difference=7,
        word_length_difference=0.1,
        punctuation_difference=2,
        comma_relative_difference=1,
        colon_relative_difference=0,
        number_jaccard=0.5,
    )


@pytest.mark.parametrize(("average", "weights"), [("mean", [1, 1]), ("tfidf", [0.3, np.log(12 / 3)])])
def test_embedding_features(featurizer, average, weights):
    dog, cat = normalize(np.eye(3) - np.array([10, 1, 1]) / 12)[:2]
    sentence = np.average([dog, cat], axis=0, weights=weights)
    expected = {
        f"vectors_{average}_cosine": 1 - distance.cosine(sentence, cat),
        f"vectors_{average}_distance": distance.euclidean(sentence, cat),
    }
    assert_features(describe(featurizer, "the dog and cat", "die Katze"), vectors_jaccard=0.5, **expected)


def test_sentences_with_no_known_word_are_not_close(featurizer):
    assert_features(
        describe(featurizer, "zebra", "Giraffe"), vectors_mean_cosine=0, vectors_mean_distance=2**0.5, vectors_jaccard=0
    )


def test_tags_are_counted_only_if_both_sides_have_a_tagger(featurizer, tmp_path):
    tagger = write_tagger(tmp_path, "en")
    both, one = (replace(featurizer, study=replace(featurizer.study, taggers=(tagger, own))) for own in (tagger, None))
    assert_features(describe(both, "panda pasta", "Katze"), nouns_difference=2, past_tense_difference=1)
    assert "nouns_difference" not in describe(one, "panda pasta", "Katze")


def test_soft_matching_weighs_what_each_side_covers(featurizer):
    assert_features(
        describe(featurizer, "Budapest Helsinki 12", "Budapest 13"),
        source_coverage=1 / 3,
        target_coverage=1 / 2,
        source_unmatched_numbers=np.log(2),
        length_ratio=np.log(21 / 12),
        soft_match=0.4 / (1 + np.log(21 / 12) ** 2),
    )


@given(st.lists(st.text(max_size=30) | st.sampled_from(WORDS[0] + WORDS[1]), min_size=1, max_size=5))
def test_a_pair_has_the_same_finite_features_alone_and_among_others(featurizer, texts):
    index = np.arange(len(texts))
    together = featurizer.rows(featurizer.prepare(texts, 0), featurizer.prepare(texts, 1), index, index[::-1].copy())
    assert np.isfinite(together).all()
    assert together[0].tolist() == list(describe(featurizer, texts[0], texts[-1]).values())
