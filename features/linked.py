"""Pairs with their word links, in the form that the checks for near misses read."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pairrank.corpus.kernels import kernel
from pairrank.corpus.tokens import Text
from pairrank.features.matching import PARTNER, matching_features
from pairrank.features.sentences import Sentences


class Layout(NamedTuple):
    """All the pairs' tokens end to end. Side `s` of pair `p` is `starts[2 * p + s]:starts[2 * p + s + 1]`.

    `words` are ids among both sides' distinct words, the source's first; `places` are indexes in the side's own tokens.
    """

    starts: np.ndarray
    words: np.ndarray
    places: np.ndarray
    links: np.ndarray


@dataclass(frozen=True)
class LinkedPairs:
    sides: tuple[Sentences, Sentences]
    indexes: tuple[np.ndarray, np.ndarray]
    layout: Layout
    matching: np.ndarray

    @classmethod
    def of(
        cls, source: Sentences, target: Sentences, source_index: np.ndarray, target_index: np.ndarray
    ) -> "LinkedPairs":
        ids, starts = (source.tokens.ids, target.tokens.ids), (source.tokens.starts, target.tokens.starts)
        bounds, words, places = _lay_out(ids, starts, np.stack([source_index, target_index]), len(source.tokens.words))
        links = np.zeros((len(words), PARTNER + 1), np.float32)
        links[:, PARTNER] = -1
        matching = matching_features(source, target, source_index, target_index, links)
        return cls((source, target), (source_index, target_index), Layout(bounds, words, places, links), matching)

    def __len__(self) -> int:
        return len(self.matching)

    def of_words(self, name: str) -> np.ndarray:
        """An array of `Words`, for the ids of the layout."""
        return np.concatenate([getattr(side.tokens.words, name) for side in self.sides])

    def of_pairs(self, by_sentence: list[np.ndarray]) -> np.ndarray:
        """Pairs by sides, from each side's array by sentence."""
        return np.stack([own[index] for own, index in zip(by_sentence, self.indexes, strict=True)], axis=1)

    @cached_property
    def texts(self) -> list[Text]:
        return [side.tokens.text for side in self.sides if side.tokens.text]

    @cached_property
    def shapes(self) -> np.ndarray:
        return self.of_words("shapes")

    @cached_property
    def keys(self) -> np.ndarray:
        return self.of_words("keys")

    @cached_property
    def lengths(self) -> np.ndarray:
        return self.of_words("roman_lengths")

    @cached_property
    def rarities(self) -> np.ndarray:
        return np.concatenate([side.rarities for side in self.sides])

    @cached_property
    def weights(self) -> np.ndarray:
        return np.concatenate([side.weights for side in self.sides])


def sided(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(f"{side}_{name}" for side in ("source", "target") for name in names)


@kernel
def _lay_out(
    ids: tuple[np.ndarray, ...], starts: tuple[np.ndarray, ...], indexes: np.ndarray, source_words: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    bounds = np.zeros(indexes.size + 1, np.int64)
    for half in range(indexes.size):
        own, sentence = starts[half % 2], indexes[half % 2, half // 2]
        bounds[half + 1] = bounds[half] + own[sentence + 1] - own[sentence]
    words, places = np.empty(bounds[-1], np.int32), np.empty(bounds[-1], np.int64)
    for half in range(indexes.size):
        own, first = ids[half % 2], starts[half % 2][indexes[half % 2, half // 2]] - bounds[half]
        for token in range(bounds[half], bounds[half + 1]):
            words[token], places[token] = own[first + token] + half % 2 * source_words, first + token
    return bounds, words, places
