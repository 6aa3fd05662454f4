"""Tune the token table's projection and traits by gradient, on the soft match against close wrong pairs.

Only `make default-model` comes here, so torch is no burden on users.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pairrank.corpus.errors import import_extra
from pairrank.corpus.progress import progress
from pairrank.corpus.splits import Corpus
from pairrank.embeddings.checkpoint import Checkpoint
from pairrank.embeddings.spelling import Spelling
from pairrank.embeddings.token_table import SPLIT_WORD_DISCOUNT, TokenTable
from pairrank.features.featurizer import Featurizer
from pairrank.features.sentences import Sentences
from pairrank.ranking.shortlist import InvertedIndex, Pool
from pairrank.training.lists import true_first

_LISTS_A_STEP = 32
_LIST_SIZE = 5
_LONGEST_QUERY = 40
_LONGEST_CANDIDATE = 52
_SHARPNESS = 8
# A floor is a cosine, so it moves ten times slower than the other two traits, which are logarithms.
_TRAIT_UNITS = (1.0, 0.1, 1.0)


@dataclass(frozen=True)
class _Side:
    sentences: Sentences
    piece_starts: np.ndarray
    piece_rows: np.ndarray
    piece_lengths: np.ndarray


def tune_token_table(
    table: TokenTable, checkpoint: Checkpoint, pools: Sequence[Corpus], steps: int, seed: int
) -> TokenTable:
    torch = import_extra("torch", "transformers")
    featurizer = Featurizer((table, Spelling()), table)
    sides, lists = [], []
    for queries, candidates in pools:
        pool = Pool(featurizer.prepare(queries, 0), InvertedIndex(featurizer.prepare(candidates, 1)))
        listed = true_first(pool.shortlist(slice(0, len(queries)), 8), 0)[:, :_LIST_SIZE]
        lists.append(listed[pool.queries.tokens.lengths[listed[:, 0]] <= _LONGEST_QUERY])
        sides.append([_Side(side, *table.pieces.split(side.tokens.words)) for side in (pool.queries, pool.candidates)])
    needed = np.unique(np.concatenate([side.piece_rows for both in sides for side in both]))
    sides = [[replace(side, piece_rows=np.searchsorted(needed, side.piece_rows)) for side in both] for both in sides]
    rows = torch.from_numpy(checkpoint.chosen_rows(needed) - table.centre)
    start, units = torch.tensor(table.projection, dtype=torch.float32), torch.tensor(_TRAIT_UNITS)
    change, probes = (torch.zeros_like(start, requires_grad=True), torch.zeros(len(start), 3, requires_grad=True))
    optimiser = torch.optim.AdamW(
        [{"params": [change], "lr": 5e-4}, {"params": [probes], "lr": 5e-3}], weight_decay=0.05
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: 1 - step / steps)
    random = np.random.default_rng(seed)
    for step in progress(range(steps), "tuning the table"):
        listed = random.choice(lists[step % len(lists)], _LISTS_A_STEP)
        query_side, candidate_side = sides[step % len(lists)]
        maps = torch.cat([probes * units, start + change], dim=1)
        scores = _soft_match(
            _encode(torch, query_side, listed[:, 0], rows, maps),
            _encode(torch, candidate_side, listed.ravel(), rows, maps),
            table,
        )
        # The 0.01 caps the loss of a list whose "true" pair is misaligned.
        loss = -(0.01 + (_SHARPNESS * (scores + 0.05).log()).softmax(dim=1)[:, 0]).log().mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    projection = (start + change).detach().numpy().astype(np.float16)
    return replace(table, projection=projection, trait_probes=(probes * units).detach().numpy())


def _encode(torch: Any, side: _Side, chosen: np.ndarray, rows: Any, maps: Any) -> tuple[Any, ...]:
    """Padded word vectors, floors and weights of the `chosen` sentences, and the logs of their lengths."""
    tokens = side.sentences.tokens
    counts = np.minimum(tokens.lengths[chosen], _LONGEST_CANDIDATE)
    present = np.arange(counts.max()) < counts[:, None]
    ids = tokens.ids[np.where(present, tokens.starts[chosen][:, None] + np.arange(counts.max()), 0)]
    words, places = np.unique(ids, return_inverse=True)
    piece_counts = np.diff(side.piece_starts)[words]
    pieces = np.repeat(side.piece_starts[words] - piece_counts.cumsum() + piece_counts, piece_counts)
    pieces += np.arange(len(pieces))
    mapped = rows[side.piece_rows[pieces]] @ maps
    shares = torch.tensor(np.sqrt(side.piece_lengths[pieces]), dtype=torch.float32)[:, None] * mapped[:, :1].exp()
    owners = torch.from_numpy(np.repeat(np.arange(len(words)), piece_counts))
    sums = torch.zeros(len(words), maps.shape[1]).index_add(
        0, owners, torch.cat([shares, shares * mapped[:, 1:]], dim=1)
    )
    traits = sums[:, 1:3] / (sums[:, :1] + 1e-6)
    discounts = torch.tensor(SPLIT_WORD_DISCOUNT * np.log(np.maximum(piece_counts, 1)), dtype=torch.float32)
    weights = torch.from_numpy(side.sentences.rarities[words]) * traits[:, 1].exp()
    lengths = np.log(((tokens.words.roman_lengths[ids] + 1) * present).sum(axis=1) * tokens.lengths[chosen] / counts)
    places, present = torch.from_numpy(places.reshape(ids.shape)), torch.from_numpy(present)
    vectors = torch.nn.functional.embedding(places, torch.nn.functional.normalize(sums[:, 3:], dim=1))
    floors = (traits[:, 0] - discounts)[places] + 10 * ~present
    return vectors, floors, weights[places] * present, torch.tensor(lengths, dtype=torch.float32)


def _soft_match(queries: tuple[Any, ...], candidates: tuple[Any, ...], table: TokenTable) -> Any:
    vectors, floors, weights, lengths = queries
    other_vectors, other_floors, other_weights, other_lengths = candidates
    lists, words, width = vectors.shape
    cosines = (vectors @ other_vectors.reshape(lists, -1, width).mT).reshape(lists, words, _LIST_SIZE, -1)
    cosines = cosines - floors[:, :, None, None] - other_floors.reshape(lists, 1, _LIST_SIZE, -1)

    def level(best: Any) -> Any:
        linear = ((best - table.floor) / table.rise).clamp(0, 1)
        return linear * (2 - linear)

    other_weights = other_weights.reshape(lists, _LIST_SIZE, -1)
    forward = (level(cosines.max(dim=3).values) * weights[:, :, None]).sum(dim=1) / weights.sum(dim=1, keepdim=True)
    backward = (level(cosines.max(dim=1).values) * other_weights).sum(dim=2) / other_weights.sum(dim=2)
    ratio = lengths[:, None] - other_lengths.reshape(lists, _LIST_SIZE)
    return 2 * forward * backward / (forward + backward + 1e-6) / (1 + ratio * ratio)
