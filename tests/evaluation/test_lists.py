import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cosine

from pairrank.embeddings.layer_means import LayerMeans
from pairrank.evaluation.lists import layer_scorer, list_ranks, text_scorer
from pairrank.ranking.shortlist import InvertedIndex, Pool
from pairrank.training.negatives import closest_wrong, shuffled_lists, with_closest
from support import parallel_text


def test_a_list_holds_the_closest_wrong_targets_and_the_true_one_at_any_place(default_ranker):
    sides = [default_ranker.featurizer.prepare(texts, side) for side, texts in enumerate(parallel_text(300))]
    wrong, whole = (
        closest_wrong(*sides, 250, 4),
        Pool(sides[0], InvertedIndex(sides[1])).shortlist(slice(0, 250), 300).tolist(),
    )
    assert wrong.tolist() == [[line for line in row if line != query][:4] for query, row in enumerate(whole)]
    lists = shuffled_lists(wrong, 0)
    assert [set(row) for row in lists] == [{query, *row} for query, row in enumerate(wrong)]
    assert (lists == np.arange(250)[:, None]).sum(axis=0).min() > 30
    assert closest_wrong(*sides, 999, 999).shape == (300, 299)


@given(st.permutations(range(1, 15)), st.permutations(range(1, 15)), st.integers(0, 10))
def test_the_closest_wrong_targets_take_the_first_places_without_repeats(others, closest, count):
    (row,) = with_closest(np.array([[0, *others[:10]]]), np.array([closest[:count]], int)).tolist()
    assert row[: 1 + count] == [0, *closest[:count]]
    assert len(set(row)) == 11
    assert set(others[count:10]) <= set(row)


def test_ranks_come_from_the_scores_alone_and_ties_share_theirs():
    text, lists = (["a", "b", "c"], ["x", "xx", "yy"]), np.array([[0, 1, 2], [1, 2, 0], [0, 1, 2]])
    scorer = text_scorer("length", lambda _, targets: np.array([len(target) for target in targets]), text)
    assert list_ranks(scorer, lists)["length"]["ranks"] == [3, 1.5, 1.5]


@pytest.mark.usefixtures("float32")
def test_layer_cosines_equal_those_of_sentences_encoded_one_at_a_time(tiny_transformer):
    model = transformers.AutoModel.from_pretrained(tiny_transformer)
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_transformer)

    def vector(sentence, layer):
        with torch.no_grad():
            outputs = model(**tokenizer(sentence, return_tensors="pt"), output_hidden_states=True)
        return (outputs.last_hidden_state if layer == 2 else outputs.hidden_states[1])[0].mean(0).numpy()

    text, train, encoder = parallel_text(20), parallel_text(5, seed=1), LayerMeans(tiny_transformer, 60)
    queries, candidates = np.array([9, 3, 3, 19]), np.array([4, 17, 3, 4])
    scores = layer_scorer(encoder.encode, encoder.layers, text, train)(queries, candidates)
    for layer in (1, 2):
        means = [np.mean([vector(sentence, layer) for sentence in side], axis=0) for side in train]
        for note, (left, right) in (("", (0, 0)), (", language mean removed", means)):
            expected = [
                1 - cosine(vector(text[0][query], layer) - left, vector(text[1][candidate], layer) - right)
                for query, candidate in zip(queries, candidates, strict=True)
            ]
            assert scores[f"layer {layer} cosine{note}"] == pytest.approx(expected, abs=1e-4)
