import numpy as np
import pytest

import pairrank
from pairrank.corpus.tokens import tokenize
from pairrank.embeddings.checkpoint import Checkpoint
from pairrank.embeddings.spelling import Spelling
from pairrank.features.featurizer import Featurizer
from pairrank.training.default_model import fit_table
from pairrank.training.network import loss_gradients
from pairrank.training.word_alignment import dictionary_from_text
from support import DICTIONARY, parallel_text

TRAIN, TEST = parallel_text(500, seed=30), parallel_text(500, seed=31)


@pytest.mark.parametrize(
    ("langs", "sources"), [("en-de", ["table", "spelling", "lexicon"]), ("en-kw", ["spelling", "lexicon"])]
)
def test_500_pairs_suffice_with_the_table_or_without(default_ranker, langs, sources):
    ranker = pairrank.train(*TRAIN, langs)
    assert [source.name for source in ranker.featurizer.sources] == sources
    assert ("default_model_map" in ranker.validation) == ("table" in sources)
    assert pairrank.evaluate(ranker, *TEST)["map"] > 0.98


def test_validation_is_on_text_that_the_lexicon_did_not_see():
    unrelated = pairrank.train(TRAIN[0], TEST[1], "en-de", table=False)
    assert unrelated.validation["map"] < 0.15


def test_the_same_seed_gives_the_same_model_on_any_number_of_threads(monkeypatch):
    def scores(threads, seed):
        monkeypatch.setenv("PAIRRANK_THREADS", threads)
        return pairrank.train(*TRAIN, "en-de", table=False, seed=seed).score(*TEST).tolist()

    assert scores("1", 5) == scores("3", 5) != scores("3", 6)


def test_too_few_distinct_pairs_are_refused():
    with pytest.raises(pairrank.PairrankError, match="20 distinct pairs are too few"):
        pairrank.train(TRAIN[0][:20] * 30, TRAIN[1][:20] * 30, "en-de", table=False)


def test_parallel_text_gives_its_dictionary():
    learned = dictionary_from_text(*map(tokenize, TRAIN), size=200)
    assert len(learned) == 200
    assert set(learned) <= set(DICTIONARY)


def test_the_gradients_agree_with_torch():
    import torch
    from torch.nn.functional import softplus

    random = np.random.default_rng(0)
    parameters, lists = (
        [random.standard_normal(shape) for shape in ((5, 7), 7, 7, 1)],
        random.standard_normal((6, 4, 5)),
    )
    first, first_bias, second, second_bias = tensors = [torch.tensor(part, requires_grad=True) for part in parameters]
    log_odds = (torch.tensor(lists) @ first + first_bias).relu() @ second + second_bias
    pointwise = softplus(-log_odds[:, 0]) + softplus(log_odds[:, 1:]).mean(dim=1)
    (0.3 * pointwise - log_odds.log_softmax(dim=1)[:, 0]).mean().backward()
    for ours, theirs in zip(loss_gradients(parameters, lists), tensors, strict=True):
        np.testing.assert_allclose(ours, theirs.grad, atol=1e-9)


def test_tuning_the_table_widens_the_lead_of_true_pairs(table_folder):
    def lead(steps):
        table = fit_table(Checkpoint(table_folder), "tests/tiny", "main", [TRAIN], steps)
        featurizer, lines = Featurizer((table, Spelling()), table), np.arange(500)
        sides = featurizer.prepare(TEST[0], 0), featurizer.prepare(TEST[1], 1)
        true, wrong = (featurizer.rows(*sides, lines, index, ("soft_match",)) for index in (lines, np.roll(lines, 1)))
        return true.mean() / wrong.mean()

    assert lead(100) > 1.1 * lead(1)
