"""The one interface of every source of word similarity.

A source turns words into codes, dense or sparse; two words' similarity is their codes' dot product, stretched
to a level from 0 to 255. Dense codes are whole numbers whose products float32 holds exactly, so a level never
depends on how a matrix product was cut into blocks or threads.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from pairrank.corpus.kernels import kernel
from pairrank.corpus.tokens import Tokens
from pairrank.corpus.words import Words
from pairrank.embeddings.products import LANES, four_products

FULL = 255
UNIT = 2048
# Up to here, waking the matrix library's threads costs more than the work.
_FEW_PRODUCTS = 80_000


@dataclass(frozen=True)
class Grids:
    """For each sentence pair, a grid of source words by target words; all lie end to end in one array."""

    source: Tokens
    target: Tokens
    source_index: np.ndarray
    target_index: np.ndarray

    def size(self) -> int:
        return int(self.source.lengths[self.source_index] @ self.target.lengths[self.target_index])

    def arrays(self) -> tuple[np.ndarray, ...]:
        source, target = self.source, self.target
        return source.ids, source.starts, target.ids, target.starts, self.source_index, self.target_index


class Codes(Protocol):
    """One side's words as one source sees them. `targets` are the same source's codes of the other side."""

    def add_levels(self, words: slice, targets: "Codes", table: np.ndarray) -> None:
        """Add the levels of `words` against every target word to `table`, up to FULL."""

    def fill_grids(self, targets: "Codes", grids: Grids, cells: np.ndarray) -> None:
        """Write the level of each cell of `grids`."""


class WordSource(Protocol):
    @property
    def name(self) -> str: ...

    def encode(self, words: Words, side: int) -> Codes:
        """The codes of the words of side 0 (source) or 1 (target)."""


def quantise(vectors: np.ndarray) -> np.ndarray:
    """Rows as whole numbers of length UNIT. A zero row stays zero."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
    return np.rint(vectors * (UNIT / np.maximum(lengths, 1e-12))).astype(np.int16)


class DenseCodes:
    """A cosine rises from level 0, at the sum of both words' `floors`, to FULL at `rise` above it."""

    def __init__(self, vectors: np.ndarray, floors: np.ndarray, rise: float) -> None:
        missing = -vectors.shape[1] % LANES
        self.vectors = np.ascontiguousarray(np.pad(vectors, ((0, 0), (0, missing))) if missing else vectors)
        self.floors = (floors * UNIT**2).astype(np.float32)
        self.gain = np.float32(FULL / (rise * UNIT**2))
        self._floats: np.ndarray | None = None

    def floats(self) -> np.ndarray:
        if self._floats is None:
            self._floats = self.vectors.astype(np.float32)
        return self._floats

    def add_levels(self, words: slice, targets: Codes, table: np.ndarray) -> None:
        assert isinstance(targets, DenseCodes)
        own = self.vectors[words]
        if len(own) * len(targets.vectors) <= _FEW_PRODUCTS:
            products = _few_products(own, targets.vectors)
        else:
            products = own.astype(np.float32) @ targets.floats().T
        _add_dense_levels(products, self.floors[words], targets.floors, self.gain, table)

    def fill_grids(self, targets: Codes, grids: Grids, cells: np.ndarray) -> None:
        assert isinstance(targets, DenseCodes)
        _fill_dense(self.vectors, self.floors, targets.vectors, targets.floors, self.gain, grids.arrays(), cells)


class SparseCodes:
    """Word `w` has `values[starts[w]:starts[w + 1]]` in those `columns`; its level rises from `floor`."""

    def __init__(
        self, starts: np.ndarray, columns: np.ndarray, values: np.ndarray, width: int, floor: float, rise: float
    ) -> None:
        self.rows = starts, columns, values
        self.width = width
        self.stretch = np.float32(floor), np.float32(FULL / rise)
        self._by_column: tuple[np.ndarray, np.ndarray, np.ndarray] | None = None

    def by_column(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        if self._by_column is None:
            self._by_column = _transpose(self.rows, self.width)
        return self._by_column

    def add_levels(self, words: slice, targets: Codes, table: np.ndarray) -> None:
        assert isinstance(targets, SparseCodes)
        _add_sparse_levels(self.rows, words.start, targets.by_column(), *self.stretch, table)

    def fill_grids(self, targets: Codes, grids: Grids, cells: np.ndarray) -> None:
        assert isinstance(targets, SparseCodes)
        _fill_sparse(self.rows, targets.rows, self.width, *self.stretch, grids.arrays(), cells)


@kernel
def _level(above_floor: np.float32, gain: np.float32) -> np.int32:
    return np.int32(min(max(above_floor * gain, np.float32(0)), np.float32(FULL)))


@kernel
def _dense_level(above_floor: np.float32, gain: np.float32) -> np.int32:
    """Steep at first and flat near the top: a fair cosine is most of a match, and a high one still adds."""
    linear = min(max(above_floor * gain, np.float32(0)), np.float32(FULL))
    return np.int32(linear * (np.float32(2) - linear * np.float32(1 / FULL)) + np.float32(0.5))


@kernel
def _few_products(vectors: np.ndarray, others: np.ndarray) -> np.ndarray:
    products = np.empty((len(vectors), len(others)), np.float32)
    last = len(others) - 1
    for column in range(0, len(others), 4):
        columns = (column, min(column + 1, last), min(column + 2, last), min(column + 3, last))
        for row in range(len(vectors)):
            sums = four_products(others, columns, vectors, row)
            for place in range(4):
                products[row, columns[place]] = sums[place]
    return products


@kernel
def _add_dense_levels(
    products: np.ndarray, floors: np.ndarray, target_floors: np.ndarray, gain: np.float32, table: np.ndarray
) -> None:
    for row in range(table.shape[0]):
        row_products, levels, floor = products[row], table[row], floors[row]
        for column in range(table.shape[1]):
            level = _dense_level(row_products[column] - floor - target_floors[column], gain)
            levels[column] = min(np.int32(levels[column] + level), np.int32(FULL))


@kernel
def _fill_dense(
    vectors: np.ndarray,
    floors: np.ndarray,
    target_vectors: np.ndarray,
    target_floors: np.ndarray,
    gain: np.float32,
    grids: tuple[np.ndarray, ...],
    cells: np.ndarray,
) -> None:
    ids, starts, target_ids, target_starts, source_index, target_index = grids
    corner = 0
    for pair in range(len(source_index)):
        words = ids[starts[source_index[pair]] : starts[source_index[pair] + 1]]
        others = target_ids[target_starts[target_index[pair]] : target_starts[target_index[pair] + 1]]
        last, width = len(words) - 1, len(others)
        # Four rows at a time share each load of a target word; past the end, the last row repeats.
        for row in range(0, len(words), 4):
            rows = (row, min(row + 1, last), min(row + 2, last), min(row + 3, last))
            a, b, c, d = words[rows[0]], words[rows[1]], words[rows[2]], words[rows[3]]
            for column in range(width):
                other = others[column]
                sum_a, sum_b, sum_c, sum_d = four_products(vectors, (a, b, c, d), target_vectors, other)
                cell, floor = corner + column, target_floors[other]
                cells[cell + rows[0] * width] = _dense_level(np.float32(sum_a) - floors[a] - floor, gain)
                cells[cell + rows[1] * width] = _dense_level(np.float32(sum_b) - floors[b] - floor, gain)
                cells[cell + rows[2] * width] = _dense_level(np.float32(sum_c) - floors[c] - floor, gain)
                cells[cell + rows[3] * width] = _dense_level(np.float32(sum_d) - floors[d] - floor, gain)
        corner += len(words) * width


@kernel
def _transpose(rows: tuple[np.ndarray, ...], width: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    # Importing scipy.sparse for this would add a fifth to the time of a small `pairrank rank`.
    starts, columns, values = rows
    column_starts = np.zeros(width + 2, np.int64)
    for column in columns:
        column_starts[column + 2] += 1
    for column in range(width):
        column_starts[column + 2] += column_starts[column + 1]
    words, moved = np.empty(len(columns), np.int32), np.empty(len(columns), np.float32)
    for word in range(len(starts) - 1):
        for entry in range(starts[word], starts[word + 1]):
            place = column_starts[columns[entry] + 1]
            words[place], moved[place] = word, values[entry]
            column_starts[columns[entry] + 1] += 1
    return column_starts[:-1], words, moved


@kernel
def _add_sparse_levels(
    rows: tuple[np.ndarray, ...],
    first_word: int,
    by_column: tuple[np.ndarray, ...],
    floor: np.float32,
    gain: np.float32,
    table: np.ndarray,
) -> None:
    starts, columns, values = rows
    column_starts, others, other_values = by_column
    sums = np.zeros(table.shape[1], np.float32)
    for row in range(table.shape[0]):
        entries = range(starts[first_word + row], starts[first_word + row + 1])
        for entry in entries:
            for match in range(column_starts[columns[entry]], column_starts[columns[entry] + 1]):
                sums[others[match]] += values[entry] * other_values[match]
        for entry in entries:
            for match in range(column_starts[columns[entry]], column_starts[columns[entry] + 1]):
                other = others[match]
                if sums[other] > floor:
                    table[row, other] = min(table[row, other] + _level(sums[other] - floor, gain), FULL)
                sums[other] = 0


@kernel
def _fill_sparse(
    rows: tuple[np.ndarray, ...],
    target_rows: tuple[np.ndarray, ...],
    width: int,
    floor: np.float32,
    gain: np.float32,
    grids: tuple[np.ndarray, ...],
    cells: np.ndarray,
) -> None:
    """Chain the source sentence's entries by column, once for all its pairs in a row, and walk the chains."""
    code_starts, columns, values = rows
    target_code_starts, target_columns, target_values = target_rows
    ids, starts, target_ids, target_starts, source_index, target_index = grids
    heads = np.zeros(width, np.int32)
    chain = np.empty((1, 3), np.int32)
    sums = np.zeros(1, np.float32)
    corner = used = 0
    for pair in range(len(source_index)):
        words = ids[starts[source_index[pair]] : starts[source_index[pair] + 1]]
        others = target_ids[target_starts[target_index[pair]] : target_starts[target_index[pair] + 1]]
        if pair == 0 or source_index[pair] != source_index[pair - 1]:
            for link in range(1, used + 1):
                heads[columns[chain[link, 1]]] = 0
            needed = 1
            for word in words:
                needed += code_starts[word + 1] - code_starts[word]
            if needed > len(chain):
                chain = np.empty((2 * needed, 3), np.int32)
            used = 0
            for row, word in enumerate(words):
                for entry in range(code_starts[word], code_starts[word + 1]):
                    used += 1
                    chain[used, 0], chain[used, 1], chain[used, 2] = row, entry, heads[columns[entry]]
                    heads[columns[entry]] = used
        size = len(words) * len(others)
        if size > len(sums):
            sums = np.zeros(2 * size, np.float32)
        for column, other in enumerate(others):
            for entry in range(target_code_starts[other], target_code_starts[other + 1]):
                link = heads[target_columns[entry]]
                while link:
                    sums[chain[link, 0] * len(others) + column] += values[chain[link, 1]] * target_values[entry]
                    link = chain[link, 2]
        grid = cells[corner : corner + size]
        for cell in range(size):
            grid[cell] = _level(sums[cell] - floor, gain)
            sums[cell] = 0
        corner += size
