"""Word similarity from a transformer's input token table. No layer of the transformer runs."""

import logging
import os
import shutil
import zlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import ClassVar

import numpy as np

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.kernels import reordering_kernel
from pairrank.corpus.pieces import Pieces
from pairrank.corpus.progress import progress
from pairrank.corpus.storage import cached
from pairrank.corpus.words import Words
from pairrank.embeddings.similarity import UNIT, DenseCodes

log = logging.getLogger(__name__)

RAREST = 9.0
# A sum of pieces is a vaguer vector, so a lower cosine counts as a match.
SPLIT_WORD_DISCOUNT = 0.02
_CACHE_LAYOUT = 1
_ARRAYS = ("keys", "rows", "vectors", "traits")
_SCALE, _RARITY, _SHARE, _FLOOR, _IMPORTANCE = range(5)


def probe_inputs(centred_rows: np.ndarray, row_numbers: np.ndarray, vocabulary: list[str]) -> np.ndarray:
    """What a piece's rarity is predicted from: its row, its length and its place in the vocabulary.

    WordPiece lists single characters first, by code point, and then longer pieces by falling frequency.
    """
    letters = np.array([len(vocabulary[row].removeprefix("##")) for row in row_numbers])
    single = letters <= 1
    first_long = next((row for row, piece in enumerate(vocabulary) if len(piece) > 3 and piece[:2] == "##"), 0)
    log_rank = np.where(single, 0, np.log(np.maximum(row_numbers - first_long, 0) + 20))
    return np.column_stack([centred_rows, log_rank, np.log1p(letters), single, np.ones(len(letters))])


@dataclass(eq=False)
class TokenTable:
    """A word is the sum of its pieces' rows, centred and projected to where translations agree.

    `trait_probes` give a row's share in its word, its floor (high for pieces that are close to everything) and
    its importance. The fitted parts are here. The table itself is public and large: it is named by `repository` and
    `revision`, and kept in the user's cache in projected form. `folder` is a local copy to read it from.
    """

    name: ClassVar[str] = "table"
    repository: str
    revision: str
    fingerprint: str
    centre: np.ndarray
    projection: np.ndarray
    rarity_probe: np.ndarray
    trait_probes: np.ndarray
    floor: float = 0.15
    rise: float = 0.58
    folder: Path | None = field(default=None, metadata={"saved": False})

    @cached_property
    def pieces(self) -> Pieces:
        return Pieces(self._stored["keys"], self._stored["rows"])

    @property
    def cache_entry(self) -> str:
        fitted = (self.centre, self.projection, self.rarity_probe, self.trait_probes)
        checksum = zlib.crc32(b"".join(part.tobytes() for part in fitted))
        return f"tables/{self.fingerprint[:16]}-{checksum:08x}-{_CACHE_LAYOUT}"

    def encode(self, words: Words, side: int) -> DenseCodes:
        vectors, traits = self._described(words)
        return DenseCodes(vectors, traits[1] + self.floor / 2, self.rise)

    def weigh(self, words: Words, side: int) -> tuple[np.ndarray, np.ndarray]:
        traits = self._described(words)[1]
        return traits[0], traits[2]

    def _described(self, words: Words) -> tuple[np.ndarray, np.ndarray]:
        if self not in words.memo:
            words.memo[self] = _sum_pieces(*self.pieces.split(words), self._stored["vectors"], self._stored["traits"])
        return words.memo[self]

    @cached_property
    def _stored(self) -> dict[str, np.ndarray]:
        folder = cached(self.cache_entry, self._build)
        try:
            return {name: np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in _ARRAYS}
        except (OSError, ValueError, EOFError) as error:
            raise PairrankError(f"the cached token table is damaged: delete {folder} and run again") from error

    def _build(self, folder: Path) -> None:
        from pairrank.embeddings.checkpoint import Checkpoint

        folder.mkdir()
        scratch = folder / "download"
        if local := self.folder or os.environ.get("PAIRRANK_TABLE"):
            checkpoint = Checkpoint(Path(local))
        else:
            checkpoint = Checkpoint.download(self.repository, self.revision, scratch)
        if checkpoint.fingerprint() != self.fingerprint:
            raise PairrankError(f"{checkpoint.folder} is not the table that this model needs: {self.repository}")
        log.info("Preparing the token table, once")
        size = len(checkpoint.vocabulary)
        vectors = np.empty((size, self.projection.shape[1]), np.int8)
        traits = np.empty((size, 5), np.float32)
        for rows in progress(checkpoint.blocks(), "token table"):
            centred = checkpoint.unit_rows(rows) - self.centre
            projected = centred @ self.projection.astype(np.float32)
            traits[rows, _SCALE] = np.maximum(np.abs(projected).max(axis=1), 1e-9) / 127
            vectors[rows] = np.rint(projected / traits[rows, _SCALE, None])
            inputs = probe_inputs(centred, np.arange(rows.start, rows.stop), checkpoint.vocabulary)
            traits[rows, _RARITY] = np.clip(inputs @ self.rarity_probe, 0.3, RAREST)
            traits[rows, _SHARE:] = centred @ self.trait_probes
        traits[:, _SHARE] = np.exp(traits[:, _SHARE])
        pieces = Pieces.of(checkpoint.vocabulary)
        arrays: list[np.ndarray] = [pieces.keys, pieces.rows, vectors, traits]
        for name, array in zip(_ARRAYS, arrays, strict=True):
            np.save(folder / f"{name}.npy", array)
        shutil.rmtree(scratch, ignore_errors=True)


@reordering_kernel
def _sum_pieces(
    starts: np.ndarray, rows: np.ndarray, lengths: np.ndarray, table: np.ndarray, piece_traits: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Words' vectors, and their rarities, floors and importances. `training.tuning` mirrors this in torch."""
    width = table.shape[1]
    vectors = np.empty((len(starts) - 1, width), np.int16)
    traits = np.empty((3, len(vectors)), np.float32)
    total = np.zeros(width, np.float32)
    for word in range(len(vectors)):
        count = starts[word + 1] - starts[word]
        rarest, shares, floor, importance = 0.0 if count else RAREST, 1e-6, 0.0, 0.0
        for piece in range(starts[word], starts[word + 1]):
            row, own = table[rows[piece]], piece_traits[rows[piece]]
            # Long pieces are stems and short ones endings.
            share = own[_SHARE] * np.sqrt(np.float32(lengths[piece]))
            weight = share * own[_SCALE]
            for axis in range(width):
                total[axis] += weight * np.float32(row[axis])
            rarest = max(rarest, own[_RARITY])
            shares += share
            floor += share * own[_FLOOR]
            importance += share * own[_IMPORTANCE]
        squares = np.float32(1e-20)
        for axis in range(width):
            squares += total[axis] * total[axis]
        stretch, vector = np.float32(UNIT) / np.sqrt(squares), vectors[word]
        for axis in range(width):
            vector[axis] = np.int32(total[axis] * stretch)
            total[axis] = 0
        traits[0, word] = min(rarest + max(count - 1, 0), RAREST)
        traits[1, word] = floor / shares - (SPLIT_WORD_DISCOUNT * np.log(count) if count > 1 else 0.0)
        traits[2, word] = np.exp(importance / shares)
    return vectors, traits
