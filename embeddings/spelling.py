"""Word similarity from spelling: shared letter triples, after romanising and merging letters that sound alike."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from pairrank.corpus.characters import CHARACTERS, ROMAN
from pairrank.corpus.kernels import kernel
from pairrank.corpus.words import NUMBER, PUNCTUATION, Words
from pairrank.embeddings.similarity import SparseCodes

_SOUNDS = str.maketrans("cqyjwz", "kkiivs")
_LETTER_CODES = np.zeros(256, np.int64)
for _letter in "abcdefghijklmnopqrstuvwxyz":
    _LETTER_CODES[ord(_letter)] = ord(_letter.translate(_SOUNDS)) - ord("a") + 1

_TRIPLES = 27**3
_WIDTH = 1 << 15


@dataclass(frozen=True)
class Spelling:
    """The cosine of two words' letter triples. Numbers and punctuation match only their equals."""

    name: ClassVar[str] = "spelling"
    floor: float = 0.25
    rise: float = 0.65

    def encode(self, words: Words, side: int) -> SparseCodes:
        rows = _letter_triples(words.letters, words.starts, words.shapes, words.keys, CHARACTERS)
        return SparseCodes(*rows, _WIDTH, self.floor, self.rise)


@kernel
def _letter_triples(
    letters: np.ndarray, word_starts: np.ndarray, shapes: np.ndarray, keys: np.ndarray, characters: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    starts = np.zeros(len(word_starts), np.int64)
    columns = np.empty(4 * len(letters) + 2 * len(shapes), np.int32)
    values = np.empty(len(columns), np.float32)
    last_word = np.zeros(_TRIPLES, np.int32)
    out = 0
    for word in range(len(shapes)):
        if shapes[word] != NUMBER and shapes[word] != PUNCTUATION:
            # The last three letters in base 27, with 0 for the edge of the word. Doubled letters count once.
            triple = 0
            for point in letters[word_starts[word] : word_starts[word + 1]]:
                roman = np.int64(characters[point, ROMAN])
                while roman:
                    code = _LETTER_CODES[roman & 0xFF]
                    roman >>= 8
                    if code and code != triple % 27:
                        triple = triple % 27**2 * 27 + code
                        if triple >= 27 and last_word[triple] != word + 1:
                            last_word[triple] = word + 1
                            columns[out] = triple
                            out += 1
            if triple:
                columns[out] = triple % 27**2 * 27
                out += 1
        count = out - starts[word]
        if count:
            # Short words agree by chance, so they cannot reach a full match.
            value = 1 / np.sqrt(max(count, (count + 6) / 2))
        else:
            roman = (
                np.int64(characters[letters[word_starts[word]], ROMAN]) if shapes[word] == PUNCTUATION else np.int64(0)
            )
            columns[out] = _TRIPLES + (roman or np.int64(keys[word] >> np.uint64(8))) % (_WIDTH - _TRIPLES)
            out += 1
            value = 1.0
        for entry in range(starts[word], out):
            values[entry] = value
        starts[word + 1] = out
    return starts, columns[:out], values[:out]
