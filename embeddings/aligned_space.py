"""Word similarity from two languages' aligned vectors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.tokens import Tokens
from pairrank.corpus.words import Words, find_keys
from pairrank.embeddings.mapping import Mapping, unit_rows
from pairrank.embeddings.neighbours import hubness
from pairrank.embeddings.similarity import UNIT, DenseCodes, quantise

if TYPE_CHECKING:
    from pairrank.embeddings.vectors import Vectors

_REFERENCE_WORDS = 5000


@dataclass(frozen=True, eq=False)
class KeyedVectors:
    """Vectors as a model holds them: the word with the key `keys[i]` has the row `rows[i]`."""

    keys: np.ndarray
    rows: np.ndarray
    matrix: np.ndarray

    @classmethod
    def of(cls, vectors: "Vectors") -> "KeyedVectors":
        keys, first = np.unique(Words.of(list(vectors.rows)).keys, return_index=True)
        return cls(keys, np.array(list(vectors.rows.values()), np.int32)[first], vectors.matrix.astype(np.float16))

    def find(self, words: Words) -> np.ndarray:
        """Each word's row, or -1."""
        places = find_keys(self.keys, words.keys)
        return np.where(places >= 0, self.rows[places], -1)

    def counted(self, tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
        """The rows that the text uses, and how often."""
        rows = self.find(tokens.words)[tokens.ids]
        if not (rows >= 0).any():
            raise PairrankError("the vectors cover no word of the text: are their languages the right way round?")
        return np.unique(rows[rows >= 0], return_counts=True)


@dataclass(frozen=True, eq=False)
class AlignedSpace:
    """CSLS: a cosine counts from how close each word is anyway to the other language's common words.

    `mapping` is None if the vectors are mapped already.
    """

    name: ClassVar[str] = "vectors"
    vectors: tuple[KeyedVectors, ...]
    mapping: Mapping | None
    floor: float = -0.2
    rise: float = 0.6

    def centred_on(self, texts: Sequence[Tokens]) -> "AlignedSpace":
        """Centred on each side's running text, not on its vocabulary: what a domain's words share is no match."""
        assert self.mapping
        centres = []
        for vectors, tokens in zip(self.vectors, texts, strict=True):
            rows, counts = vectors.counted(tokens)
            centres.append(np.average(unit_rows(vectors.matrix[rows].astype(np.float64)), axis=0, weights=counts))
        return replace(self, mapping=replace(self.mapping, centres=tuple(centres)))

    def mapped(self, rows: np.ndarray, side: int) -> np.ndarray:
        """Quantised vectors in the shared space, and zeros for row -1."""
        # In float64, rounding hides the last-bit differences between a small matrix product and a large one.
        own = self.vectors[side].matrix[rows].astype(np.float64)
        return quantise(self.mapping.apply(own, side) if self.mapping else own) * (rows >= 0)[:, None]

    def encode(self, words: Words, side: int) -> DenseCodes:
        rows = self.vectors[side].find(words)
        vectors = self.mapped(rows, side)
        crowding = hubness(vectors.astype(np.float32), self._references[1 - side]) / UNIT**2
        return DenseCodes(vectors, np.where(rows >= 0, (crowding + self.floor) / 2, 1.0), self.rise)

    @cached_property
    def _references(self) -> list[np.ndarray]:
        common = (np.arange(min(_REFERENCE_WORDS, len(side.matrix))) for side in self.vectors)
        return [self.mapped(rows, side).astype(np.float32) for side, rows in enumerate(common)]
