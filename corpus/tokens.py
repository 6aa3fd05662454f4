"""Sentences as flat arrays of word ids."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pairrank.corpus.characters import CHARACTERS, DIGIT, INVISIBLE, KIND, LETTER, MARK, SPACE, UNSPACED, code_points
from pairrank.corpus.kernels import kernel
from pairrank.corpus.pieces import LONGEST_PIECE, Pieces, longest_piece
from pairrank.corpus.words import EMPTY_KEY, Words, extend_key

_NO_PIECES = np.frombuffer(b"", np.uint64)


class Text(NamedTuple):
    """Sentence `s` is the code points `points[starts[s]:starts[s + 1]]`, and token `t` lies at `spans[t]` in these."""

    points: np.ndarray
    starts: np.ndarray
    spans: np.ndarray

    def between(self, first_token: int, last_token: int) -> str:
        points = self.points[self.spans[first_token, 0] : self.spans[last_token, 1]]
        return points.tobytes().decode("utf-32-le", "surrogatepass")


@dataclass(frozen=True)
class Tokens:
    """Sentence `s` is the words `ids[starts[s]:starts[s + 1]]`. Only `tokenize` gives the `text`."""

    words: Words
    ids: np.ndarray
    starts: np.ndarray
    text: Text | None = None

    def __len__(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def lengths(self) -> np.ndarray:
        return self.starts[1:] - self.starts[:-1]

    @cached_property
    def postings(self) -> tuple[np.ndarray, np.ndarray]:
        """`starts, sentences`: word `w` is in `sentences[starts[w]:starts[w + 1]]`, each named once."""
        return self.postings_in(np.arange(len(self)))

    def postings_in(self, order: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """`postings` that name the sentences by their places in `order`."""
        return _postings(self.ids, self.starts, order, len(self.words))

    def take(self, sentences: np.ndarray) -> "Tokens":
        """These sentences, over the same words."""
        starts = np.concatenate([[0], self.lengths[sentences].cumsum()])
        places = np.repeat(self.starts[sentences] - starts[:-1], self.lengths[sentences]) + np.arange(starts[-1])
        return Tokens(self.words, self.ids[places], starts)

    def strings(self) -> list[list[str]]:
        words = np.array(self.words.strings(), dtype=object)
        return [part.tolist() for part in np.split(words[self.ids], self.starts[1:-1])][: len(self)]


def tokenize(texts: Sequence[str], pieces: Pieces | None = None) -> Tokens:
    """Split into runs of letters, runs of digits, single symbols and single ideographs.

    Marks stay with their letter, which keeps Indic words whole. Kana, Thai and their like split into
    `pieces`, or without those into single letters.
    """
    points, text_starts = code_points(texts)
    keys = _NO_PIECES if pieces is None else pieces.keys
    letters, word_starts, ids, starts, spans = _scan(points, text_starts, keys, CHARACTERS)
    return Tokens(Words(letters, word_starts), ids, starts, Text(points, text_starts, spans))


@kernel
def _scan(
    points: np.ndarray, text_starts: np.ndarray, piece_keys: np.ndarray, characters: np.ndarray
) -> tuple[np.ndarray, ...]:
    letters = np.empty(len(points), np.uint32)
    word_starts = np.empty(len(points) + 1, np.int64)
    word_keys = np.empty(len(points), np.uint64)
    ids = np.empty(len(points), np.int32)
    spans = np.empty((len(points), 2), np.int64)
    starts = np.zeros(len(text_starts), np.int64)
    prefixes = np.empty(LONGEST_PIECE, np.uint64)
    slots = np.zeros(4096, np.int32)
    word_starts[0] = word_count = token_count = 0
    for text in range(len(text_starts) - 1):
        place, end = text_starts[text], text_starts[text + 1]
        while place < end:
            kind = characters[points[place], KIND]
            if kind == SPACE or kind == INVISIBLE:
                place += 1
                continue
            spans[token_count, 0], surely_until = place, place + 1
            if kind == UNSPACED:
                surely_until = place + max(1, longest_piece(points, place, end, EMPTY_KEY, piece_keys, prefixes)[0])
            runs_on = kind == LETTER or kind == DIGIT
            # Spelled at the end of `letters`, where it stays only if it is a new word.
            key, out = EMPTY_KEY, word_starts[word_count]
            while place < end:
                point = points[place]
                next_kind = characters[point, KIND]
                if (next_kind == kind and runs_on) or next_kind == MARK or place < surely_until:
                    key = extend_key(key, point)
                    letters[out] = point
                    out += 1
                elif next_kind != INVISIBLE:
                    break
                place += 1
            slot = _slot_of(key, slots, word_keys)
            if slots[slot] == 0:
                word_keys[word_count] = key
                word_count += 1
                word_starts[word_count] = out
                slots[slot] = word_count
            ids[token_count], spans[token_count, 1] = slots[slot] - 1, place
            token_count += 1
            if 2 * word_count > len(slots):
                slots = np.zeros(4 * len(slots), np.int32)
                for word in range(word_count):
                    slots[_slot_of(word_keys[word], slots, word_keys)] = word + 1
        starts[text + 1] = token_count
    used_letters = letters[: word_starts[word_count]].copy()
    return (
        used_letters,
        word_starts[: word_count + 1].copy(),
        ids[:token_count].copy(),
        starts,
        spans[:token_count].copy(),
    )


@kernel
def _slot_of(key: np.uint64, slots: np.ndarray, word_keys: np.ndarray) -> np.int64:
    """Open addressing: a slot holds a word's id plus one, or 0 while it is free."""
    mask = len(slots) - 1
    slot = np.int64(key >> np.uint64(33)) & mask
    while slots[slot] and word_keys[slots[slot] - 1] != key:
        slot = (slot + 1) & mask
    return slot


@kernel
def _postings(ids: np.ndarray, starts: np.ndarray, order: np.ndarray, word_count: int) -> tuple[np.ndarray, np.ndarray]:
    posting_starts = np.zeros(word_count + 1, np.int64)
    last_sentence = np.full(word_count, -1, np.int32)
    for sentence in range(len(starts) - 1):
        for word in ids[starts[sentence] : starts[sentence + 1]]:
            posting_starts[word + 1] += last_sentence[word] != sentence
            last_sentence[word] = sentence
    for word in range(word_count):
        posting_starts[word + 1] += posting_starts[word]
    ends = posting_starts[:-1].copy()
    sentences = np.empty(posting_starts[-1], np.int32)
    last_sentence[:] = -1
    for place, sentence in enumerate(order):
        for word in ids[starts[sentence] : starts[sentence + 1]]:
            if last_sentence[word] != place:
                sentences[ends[word]] = last_sentence[word] = place
                ends[word] += 1
    return posting_starts, sentences
