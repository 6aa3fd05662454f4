"""A WordPiece vocabulary as sorted keys: it maps into memory at once, where a tokenizer takes a second."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pairrank.corpus.characters import CHARACTERS, IDEOGRAPH, KIND, LOWER, MARK, UNSPACED, UPPER, code_points, kind_of
from pairrank.corpus.kernels import kernel
from pairrank.corpus.words import EMPTY_KEY, Words, extend_key

LONGEST_PIECE = 40
_CONTINUATION = ord("#")


class Pieces(NamedTuple):
    """`rows[i]` is the table row of the piece with the key `keys[i]`."""

    keys: np.ndarray
    rows: np.ndarray

    @classmethod
    def of(cls, vocabulary: Sequence[str]) -> "Pieces":
        """From the lines of a `vocab.txt`, where `##` marks a piece that continues a word."""
        # In scripts without spaces each piece is taken as a word, so any of them may come first.
        free = {
            row: piece[2:]
            for row, piece in enumerate(vocabulary)
            if len(piece) > 2 and piece.startswith("##") and kind_of(piece[2]) in (UNSPACED, MARK)
        }
        keys = _cased_keys(*code_points([*vocabulary, *free.values()]))
        rows = np.array([*range(len(vocabulary)), *free], np.int32)
        keys, first = np.unique(keys, return_index=True)
        keys.flags.writeable = False  # as when mapped from disk, so that one compiled kernel serves both
        rows = rows[first]
        rows.flags.writeable = False
        return cls(keys, rows)

    def split(self, words: Words) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Where each word's pieces start, their rows, and their lengths in letters."""
        return _split_words(words.letters, words.starts, self.keys, self.rows, CHARACTERS)


@kernel
def longest_piece(
    letters: np.ndarray, start: int, end: int, key: np.uint64, keys: np.ndarray, prefixes: np.ndarray
) -> tuple[int, int]:
    """The length and the place in `keys` of the longest piece at `start`, or (0, -1)."""
    longest = min(end - start, len(prefixes))
    for offset in range(longest):
        key = extend_key(key, letters[start + offset])
        prefixes[offset] = key
    for length in range(longest, 0, -1):
        place = _find(keys, prefixes[length - 1])
        if place >= 0:
            return length, place
    return 0, -1


@kernel
def _find(keys: np.ndarray, key: np.uint64) -> int:
    """Keys are spread evenly, so a few proportional jumps land beside the wanted one."""
    last = len(keys) - 1
    if last < 0:
        return -1
    density = len(keys) / 2.0**64
    place = min(int(key * density), last)
    for _ in range(3):
        place = min(max(place + int((float(key) - float(keys[place])) * density), 0), last)
    while place > 0 and keys[place] > key:
        place -= 1
    while place < last and keys[place] < key:
        place += 1
    return place if keys[place] == key else -1


@kernel
def _cased_keys(letters: np.ndarray, starts: np.ndarray) -> np.ndarray:
    keys = np.empty(len(starts) - 1, np.uint64)
    for word in range(len(keys)):
        key = EMPTY_KEY
        for place in range(starts[word], starts[word + 1]):
            key = extend_key(key, letters[place])
        keys[word] = key
    return keys


@kernel
def _split_words(
    letters: np.ndarray, starts: np.ndarray, keys: np.ndarray, rows: np.ndarray, characters: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Greedy WordPiece, on the casing that needs fewest pieces: as written, lower case or capitalised."""
    continuing = extend_key(extend_key(EMPTY_KEY, _CONTINUATION), _CONTINUATION)
    piece_starts = np.zeros(len(starts), np.int64)
    piece_rows = np.empty(len(letters), np.int32)
    piece_lengths = np.empty(len(letters), np.int32)
    form = np.empty(len(letters), np.uint32)
    trial = np.empty((2, len(letters)), np.int32)
    prefixes = np.empty(LONGEST_PIECE, np.uint64)
    for word in range(len(starts) - 1):
        start, size, out = starts[word], starts[word + 1] - starts[word], piece_starts[word]
        lowest_cost, kept = 2 * size + 1, 0
        for casing in range(3):
            changed = casing == 0
            for offset in range(size):
                point = letters[start + offset]
                case = UPPER if casing == 2 and offset == 0 else LOWER
                form[offset] = characters[point, case] if casing else point
                changed |= form[offset] != point
            if not changed:
                if casing == 1:
                    break
                continue
            count = cost = offset = 0
            while offset < size:
                opens = offset == 0 or characters[form[offset], KIND] == IDEOGRAPH  # no piece holds two of those
                length, place = longest_piece(form, offset, size, EMPTY_KEY if opens else continuing, keys, prefixes)
                if length:
                    trial[0, count], trial[1, count] = rows[place], length
                    count += 1
                cost += 1 if length else 2
                offset += max(length, 1)
            if cost < lowest_cost:
                lowest_cost, kept = cost, count
                for piece in range(count):
                    piece_rows[out + piece], piece_lengths[out + piece] = trial[0, piece], trial[1, piece]
            if lowest_cost <= 1:
                break
        piece_starts[word + 1] = out + kept
    return piece_starts, piece_rows[: piece_starts[-1]], piece_lengths[: piece_starts[-1]]
