"""What each Unicode character is, in a table that kernels can read. It fills as characters are met."""

import sys
import unicodedata
from collections.abc import Sequence

import numpy as np

from pairrank.corpus.kernels import kernel

UNSEEN, SPACE, INVISIBLE, LETTER, MARK, DIGIT, SYMBOL, IDEOGRAPH, UNSPACED = range(9)
KIND, LOWER, UPPER, ROMAN = range(4)

# ROMAN holds up to four lower-case ASCII bytes, the first in the lowest.
CHARACTERS = np.zeros((sys.maxunicode + 1, 4), np.uint32)

_IDEOGRAPHS = ("CJK UNIFIED", "CJK COMPATIBILITY IDEOGRAPH")
_SCRIPTS_WITHOUT_SPACES = ("HIRAGANA", "KATAKANA", "HALFWIDTH KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")


def code_points(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """All the texts' characters, composed and end to end, and where each text starts."""
    composed = [text if text.isascii() else unicodedata.normalize("NFC", text) for text in texts]
    starts = np.zeros(len(composed) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, composed), np.int64, len(composed)), out=starts[1:])
    points = np.frombuffer("".join(composed).encode("utf-32-le", "surrogatepass"), np.uint32)
    meet(points)
    return points, starts


def meet(points: np.ndarray) -> None:
    """Fill the table for these characters. No kernel may read any that have not been met."""
    for point in _unseen(points, CHARACTERS):
        _describe(int(point))


def kind_of(character: str) -> int:
    category = unicodedata.category(character)
    if character.isspace() or character == "\u200b" or category == "Cc":
        return SPACE
    if category == "Cf":
        return INVISIBLE
    if category == "Nd":
        return DIGIT
    if category[0] == "M":
        return MARK
    if category[0] != "L":
        return SYMBOL
    name = unicodedata.name(character, "")
    if name.startswith(_IDEOGRAPHS):
        return IDEOGRAPH
    return UNSPACED if name.startswith(_SCRIPTS_WITHOUT_SPACES) else LETTER


def _describe(point: int) -> None:
    from anyascii import anyascii

    character = chr(point)
    kind = kind_of(character)
    # Digits of every script fold to ASCII, so that equal numbers are equal words.
    lower = str(unicodedata.decimal(character)) if kind == DIGIT else character.lower()[0]
    roman = int.from_bytes(anyascii(character).lower().encode()[:4], "little")
    CHARACTERS[point, LOWER:] = ord(lower), ord(character.upper()[0]), roman
    CHARACTERS[point, KIND] = kind  # last, since another thread takes it to mean that the row is whole


@kernel
def _unseen(points: np.ndarray, characters: np.ndarray) -> np.ndarray:
    count = 0
    for point in points:
        count += characters[point, KIND] == UNSEEN
    if count == 0:
        return np.empty(0, np.uint32)
    listed = np.zeros(len(characters), np.bool_)
    unseen = np.empty(count, np.uint32)
    found = 0
    for point in points:
        if characters[point, KIND] == UNSEEN and not listed[point]:
            listed[point] = True
            unseen[found] = point
            found += 1
    return unseen[:found]
