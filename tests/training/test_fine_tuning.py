import math
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from pairrank import PairrankError
from pairrank.ranking.cross_encoder import CrossEncoder
from pairrank.training.fine_tuning import (
    BATCHINGS,
    Schedule,
    batch_loss,
    downsampled_batches,
    fine_tune,
    rate_share,
    weighted_batches,
)
from support import SOURCE_WORDS, TARGET_WORDS, parallel_text

pytestmark = pytest.mark.usefixtures("float32")

SCHEDULE = Schedule(12, 3e-3, 1e-2, dropout=0.1, frozen_embeddings=True, checkpoint_every=5)


def lists_of(count, wrong=10):
    return (np.arange(count)[:, None] + np.arange(wrong + 1)) % count


def train(name, checkpoint, schedule=SCHEDULE, text=None):
    batches = weighted_batches(lists_of(40), np.random.default_rng(0))
    return fine_tune(name, 32, text or parallel_text(40), batches, schedule, 0, checkpoint)


def test_the_weighted_loss_is_half_the_true_pairs_and_half_the_mean_of_the_wrong_ones():
    (batch,) = weighted_batches(np.array([[7, 1, 2]]), np.random.default_rng(0))
    # Probabilities of 3/4 for the true pair, and 1/2 and 1/5 for the wrong ones.
    log_odds = torch.tensor([math.log(3), 0, math.log(1 / 4)])
    assert batch_loss(log_odds, batch).item() == pytest.approx((0.287682 + (0.693147 + 0.223144) / 2) / 2, abs=1e-6)


def test_the_downsampled_loss_is_the_plain_mean():
    batch = downsampled_batches(lists_of(30), np.random.default_rng(0))[0]
    true = np.count_nonzero(batch.sources == batch.targets)
    expected = -(true * math.log(3 / 4) + (11 - true) * math.log(1 / 4)) / 11
    assert batch_loss(torch.full([11], math.log(3)), batch).item() == pytest.approx(expected)


@given(st.integers(11, 60), st.integers(0, 99))
def test_an_epoch_holds_each_true_pair_once_with_wrong_pairs_from_its_own_list(count, seed):
    lists = lists_of(count)
    for name, wrong in (("weighted", 10), ("downsampled", 1)):
        batches = BATCHINGS[name](lists, np.random.default_rng(seed))
        sources, targets, _ = np.hstack(batches).astype(int)
        assert sorted(sources[sources == targets]) == list(range(count))
        assert np.bincount(sources[sources != targets]).tolist() == [wrong] * count
        assert all(target in lists[source] for source, target in zip(sources, targets, strict=True))
        assert [batch.weights.sum() for batch in batches] == pytest.approx([1] * len(batches))
        assert np.any(np.diff(sources[sources == targets]) < 0)


def test_the_rate_rises_and_falls_as_the_librarys_linear_schedule_does():
    from transformers import get_linear_schedule_with_warmup

    theirs = get_linear_schedule_with_warmup(torch.optim.SGD([torch.zeros(1)]), 6, 101).lr_lambdas[0]
    assert [rate_share(step, 100) for step in range(100)] == pytest.approx([theirs(step + 1) for step in range(100)])


@pytest.mark.parametrize("batching", BATCHINGS)
def test_a_cross_encoder_learns_to_compare_its_two_sentences(batching, tiny_transformer, tmp_path):
    count = 2000
    text = tuple([words[line % 2] for line in range(count)] for words in (SOURCE_WORDS, TARGET_WORDS))
    lists = (np.arange(count)[:, None] + [0, *range(1, 20, 2)]) % count
    batches = BATCHINGS[batching](lists, np.random.default_rng(0))
    encoder, history = fine_tune(
        tiny_transformer,
        32,
        text,
        batches,
        replace(SCHEDULE, steps=200, dropout=0, checkpoint_every=999),
        0,
        tmp_path / "state.pt",
    )
    odds = encoder.log_odds([text[0][line] for line in (0, 1, 0, 1)], [text[1][line] for line in (0, 1, 1, 0)])
    assert odds[:2].min() > 1 > -1 > odds[2:].max()
    assert np.mean(history.losses[-10:]) < 0.2 < np.mean(history.losses[:10])
    assert history.pairs == 2200


@pytest.mark.parametrize("frozen", [True, False])
def test_frozen_embeddings_stay_as_they_were(frozen, tiny_transformer, tmp_path):
    before = CrossEncoder.untrained(tiny_transformer, 32, 0).model.state_dict()
    after = train(tiny_transformer, tmp_path / "state.pt", replace(SCHEDULE, frozen_embeddings=frozen))[0].model
    same = {name for name, weight in after.state_dict().items() if torch.equal(weight, before[name])}
    assert same == {name for name in before if frozen and ".embeddings." in name}


def test_a_broken_run_resumes_to_the_weights_of_an_unbroken_one(tiny_transformer, tmp_path, monkeypatch):
    whole, whole_history = train(tiny_transformer, tmp_path / "whole.pt")
    steps, forward = [], CrossEncoder.forward

    def breaking(*arguments):
        steps.append(None)
        if len(steps) == 8:
            raise KeyboardInterrupt
        return forward(*arguments)

    monkeypatch.setattr(CrossEncoder, "forward", breaking)
    with pytest.raises(KeyboardInterrupt):
        train(tiny_transformer, tmp_path / "state.pt")
    resumed, history = train(tiny_transformer, tmp_path / "state.pt")
    assert len(steps) == 8 + 12 - 5
    assert (history.losses, history.pairs) == (whole_history.losses, 132)
    torch.testing.assert_close(resumed.model.state_dict(), whole.model.state_dict(), rtol=0, atol=0)


@pytest.mark.parametrize(
    "change", [{"schedule": replace(SCHEDULE, learning_rate=0.02)}, {"text": parallel_text(40, seed=1)}]
)
def test_another_jobs_checkpoint_is_not_resumed(change, tiny_transformer, tmp_path):
    train(tiny_transformer, tmp_path / "state.pt")
    after_another, alone = (train(tiny_transformer, tmp_path / name, **change)[1] for name in ("state.pt", "new.pt"))
    assert after_another.losses == alone.losses


@pytest.mark.parametrize("precision", ["bfloat16", "float16"])
def test_mixed_precision_follows_float32(precision, tiny_transformer, tmp_path, monkeypatch):
    schedule = replace(SCHEDULE, dropout=0)
    exact = train(tiny_transformer, tmp_path / "exact.pt", schedule)[1].losses
    monkeypatch.setattr("pairrank.ranking.cross_encoder.fast_precision", lambda _: precision)
    encoder, history = train(tiny_transformer, tmp_path / "mixed.pt", schedule)
    assert history.losses != exact
    assert history.losses == pytest.approx(exact, abs=0.1)
    assert encoder.model.dtype == torch.float32


def test_a_run_that_diverges_stops_with_a_message(tiny_transformer, tmp_path):
    with pytest.raises(PairrankError, match="lower the learning rate"):
        train(tiny_transformer, tmp_path / "state.pt", replace(SCHEDULE, learning_rate=1e30))
