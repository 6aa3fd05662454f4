"""Fine-tuning a cross-encoder. The study's two ways to balance true and wrong pairs differ only in their batches."""

import hashlib
import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.parallel import spans
from pairrank.corpus.progress import progress
from pairrank.corpus.splits import Corpus
from pairrank.embeddings.transformer import torch
from pairrank.ranking.cross_encoder import CrossEncoder

log = logging.getLogger(__name__)

_WARM_UP = 0.06
_WEIGHT_DECAY = 0.01
_LONGEST_GRADIENT = 1.0


class Batch(NamedTuple):
    """Lines of a corpus. A pair is true where the two are equal, and `weights` are the pairs' shares of the loss."""

    sources: np.ndarray
    targets: np.ndarray
    weights: np.ndarray


@dataclass(frozen=True)
class Schedule:
    """Training ends after `steps` batches or after one epoch, whichever comes first.

    The head starts from nothing. At a rate that suits it, the encoder unlearns; at the encoder's, it stays too timid.
    """

    steps: int
    learning_rate: float
    head_learning_rate: float
    dropout: float
    frozen_embeddings: bool
    checkpoint_every: int


@dataclass
class History:
    losses: list[float] = field(default_factory=list)
    pairs: int = 0
    seconds: float = 0.0


def weighted_batches(lists: np.ndarray, random: np.random.Generator) -> list[Batch]:
    """A true pair and its wrong ones, weighted for the loss ½(L₊ + L₋). Each list starts with its true target."""
    wrong = lists.shape[1] - 1
    weights = np.array([1, *[1 / wrong] * wrong]) / 2
    return [Batch(np.full(len(row), row[0]), row, weights) for row in random.permutation(lists)]


def downsampled_batches(lists: np.ndarray, random: np.random.Generator) -> list[Batch]:
    """Each true pair and one of its wrong ones, shuffled into batches of a list's size."""
    wrong = lists[np.arange(len(lists)), random.integers(1, lists.shape[1], len(lists))]
    order = random.permutation(2 * len(lists))
    sources, targets = np.tile(lists[:, 0], 2)[order], np.concatenate([lists[:, 0], wrong])[order]
    return [
        Batch(sources[part], targets[part], np.full(part.stop - part.start, 1 / (part.stop - part.start)))
        for part in spans(len(order), lists.shape[1])
    ]


BATCHINGS = {"weighted": weighted_batches, "downsampled": downsampled_batches}


def batch_loss(log_odds: Any, batch: Batch) -> Any:
    labels, weights = log_odds.new_tensor(batch.sources == batch.targets), log_odds.new_tensor(batch.weights)
    return torch.nn.functional.binary_cross_entropy_with_logits(log_odds, labels, weights, reduction="sum")


def fine_tune(
    name: str, max_tokens: int, text: Corpus, batches: Sequence[Batch], schedule: Schedule, seed: int, checkpoint: Path
) -> tuple[CrossEncoder, History]:
    """Go on from `checkpoint` if this same job wrote it, to the weights that an unbroken run would reach."""
    batches = batches[: schedule.steps]
    dropouts = {"hidden_dropout_prob": schedule.dropout, "attention_probs_dropout_prob": schedule.dropout}
    encoder = CrossEncoder.untrained(name, max_tokens, seed, **dropouts)
    encoder.model.base_model.embeddings.requires_grad_(not schedule.frozen_embeddings)
    job = hashlib.sha256(repr((name, max_tokens, text, schedule, seed, np.hstack(batches).tobytes())).encode())
    state = _State(encoder, schedule, job.hexdigest())
    history = state.resume(checkpoint)
    encoder.model.train()
    done = len(history.losses)
    bar = progress(range(done, len(batches)), "fine-tuning", initial=done, total=len(batches))
    for step in bar:
        start, batch = time.perf_counter(), batches[step]
        torch.manual_seed(seed + step)  # so that dropout need not be in the checkpoint
        sources, targets = [text[0][line] for line in batch.sources], [text[1][line] for line in batch.targets]
        loss = batch_loss(encoder.forward(sources, targets), batch)
        if not loss.isfinite():
            raise PairrankError(f"the loss became {loss.item()} at step {step + 1}: lower the learning rate")
        state.descend(loss, rate_share(step, len(batches)))
        history.losses.append(loss.item())
        history.pairs += len(sources)
        history.seconds += time.perf_counter() - start
        bar.set_postfix(loss=f"{np.mean(history.losses[-50:]):.3f}", refresh=False)
        if (step + 1) % schedule.checkpoint_every == 0:
            state.store(checkpoint, history)
    return encoder, history


def rate_share(step: int, steps: int) -> float:
    """A linear rise, then a linear fall towards 0."""
    rising = max(round(_WARM_UP * steps), 1)
    return min((step + 1) / rising, (steps - step) / (steps - rising + 1))


class _State:
    """The weights that learn, and their optimiser."""

    def __init__(self, encoder: CrossEncoder, schedule: Schedule, job: str) -> None:
        self._job, self._model = job, encoder.model
        self._weights = {name: weight for name, weight in encoder.model.named_parameters() if weight.requires_grad}
        body = [weight for weight in encoder.model.base_model.parameters() if weight.requires_grad]
        groups = [
            {"params": body, "peak": schedule.learning_rate},
            {"params": encoder.model.classifier.parameters(), "peak": schedule.head_learning_rate},
        ]
        self._optimiser = torch.optim.AdamW(groups, weight_decay=_WEIGHT_DECAY, fused=True)
        self._scaler = torch.amp.GradScaler(encoder.device, enabled=encoder.precision == "float16")

    def descend(self, loss: Any, share_of_peak: float) -> None:
        for group in self._optimiser.param_groups:
            group["lr"] = share_of_peak * group["peak"]
        self._scaler.scale(loss).backward()
        self._scaler.unscale_(self._optimiser)
        torch.nn.utils.clip_grad_norm_(self._weights.values(), _LONGEST_GRADIENT)
        self._scaler.step(self._optimiser)
        self._scaler.update()
        self._optimiser.zero_grad()

    def store(self, path: Path, history: History) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        parts = {"weights": self._weights, "optimiser": self._optimiser.state_dict(), "history": vars(history)}
        torch.save({"job": self._job, **parts}, draft := path.with_suffix(".draft"))
        draft.replace(path)

    def resume(self, path: Path) -> History:
        stored = torch.load(path, "cpu", weights_only=True) if path.exists() else {}
        if stored.get("job") != self._job:
            return History()
        self._model.load_state_dict(stored["weights"], strict=False)
        self._optimiser.load_state_dict(stored["optimiser"])
        log.info("Resuming after step %d", len(stored["history"]["losses"]))
        return History(**stored["history"])
