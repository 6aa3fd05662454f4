"""Faults that show without understanding: copied text, symbols in place of words, and garbled encodings."""

from functools import cache

import numpy as np

from pairrank.corpus.characters import CHARACTERS, INVISIBLE, KIND, LOWER, SPACE, SYMBOL
from pairrank.corpus.kernels import kernel
from pairrank.corpus.tokens import Text
from pairrank.corpus.words import CAPITALISED, PLAIN
from pairrank.features.linked import Layout, LinkedPairs
from pairrank.features.matching import PARTNER

COPY_NAMES = (
    "copied_share",
    "copied_plain_share",
    "copied_run",
    "copied_words",
    "copied_rarity",
    "copied_small_words",
    "own_words",
)
DAMAGE_NAMES = ("symbol_share", "symbol_kinds", "garbled_characters")

_SMALL_WORD = 5.0
_CODE_PAGES = ("latin_1", "cp1252", "cp1250", "cp1251")
# The bytes that open a character of UTF-8, but for those that read as letters which end words: ß, É, Ç and so on.
_OPENING_BYTES = bytes([0xC2, 0xC3, 0xC4, 0xC5, 0xC8, 0xCE, 0xCF, 0xD0, 0xD1, 0xD7, 0xD8, 0xD9])
_OPENS_TWO, _OPENS_THREE, _GOES_ON, _IS_CLOSING = 0x00F, 0x0F0, 0xF00, 0x1000
_CLOSING_MARKS = "’”“»›…\u00a0\u00ad"


def copy_features(pairs: LinkedPairs) -> tuple[np.ndarray, np.ndarray]:
    """The features `COPY_NAMES`, and by pair and side the count of words that are not copied."""
    features, own_words = np.zeros((len(pairs), len(COPY_NAMES)), np.float32), np.zeros((len(pairs), 2), np.float32)
    _count_copies(pairs.layout, pairs.keys, pairs.shapes, pairs.lengths, pairs.rarities, features, own_words)
    return features, own_words


def damage_features(text: Text) -> np.ndarray:
    """For each sentence."""
    features = np.zeros((len(text.starts) - 1, len(DAMAGE_NAMES)), np.float32)
    _count_damage(text.points, text.starts, CHARACTERS, _misreadings(), features)
    return features


@cache
def _misreadings() -> np.ndarray:
    """For each character, by code page, the part that it would play in UTF-8 that was read as that page."""
    roles = np.zeros(0x2200, np.int32)
    kinds = _OPENING_BYTES, bytes(range(0xE0, 0xF0)), bytes(range(0x80, 0xC0))
    for page, name in enumerate(_CODE_PAGES):
        for kind, own in enumerate(kinds):
            # Cyrillic text is full of capitals before і and ё, so only its commonest misreadings count.
            kept = (b"\xd0\xd1", b"\xe2", own.translate(None, b"\xa8\xaa\xaf\xb2\xb3\xb8\xba\xbf"))[kind]
            for character in (kept if name == "cp1251" else own).decode(name, "ignore"):
                roles[ord(character)] |= 1 << 4 * kind + page
    roles[[ord(mark) for mark in _CLOSING_MARKS]] |= _IS_CLOSING
    return roles


@kernel
def _count_copies(
    layout: Layout,
    keys: np.ndarray,
    shapes: np.ndarray,
    lengths: np.ndarray,
    rarities: np.ndarray,
    out: np.ndarray,
    own_words: np.ndarray,
) -> None:
    """Of the side that is more nearly a copy. Names are capitalised and rare, and are copied by right."""
    starts, words = layout.starts, layout.words
    for half in range(len(starts) - 1):
        letters = copied = plain = copied_plain = rarity = 1e-3
        run = longest_run = count = small = last_partner = 0
        for token in range(starts[half], starts[half + 1]):
            word, partner = words[token], int(layout.links[token, PARTNER])
            if shapes[word] == PLAIN or shapes[word] == CAPITALISED:
                same = partner >= 0 and keys[word] == keys[words[starts[half ^ 1] + partner]]
                letters, copied, count = letters + lengths[word], copied + same * lengths[word], count + same
                own_words[half // 2, half % 2] += not same
                rarity += same * rarities[word]
                if shapes[word] == PLAIN:
                    small += same and rarities[word] < _SMALL_WORD and lengths[word] > 1
                    plain, copied_plain = plain + lengths[word], copied_plain + same * lengths[word]
                # Related languages share words, but seldom in the same order.
                run = (run * (partner > last_partner) + (shapes[word] == PLAIN and lengths[word] > 1)) * same
                longest_run, last_partner = max(longest_run, run), partner
        row = out[half // 2]
        if count and copied / letters > row[0]:
            row[0], row[1] = copied / letters, copied_plain / (plain + 3)
            row[2], row[3], row[4] = np.log1p(min(longest_run, 12)), np.log1p(min(count, 12)), rarity / count
            row[5] = min(small, 2) * row[0] ** 2
        row[6] = np.log1p(min(own_words[half // 2, 0], own_words[half // 2, 1], 6))


@kernel
def _count_damage(
    points: np.ndarray, starts: np.ndarray, characters: np.ndarray, roles: np.ndarray, out: np.ndarray
) -> None:
    for sentence in range(len(out)):
        shown = symbols = kinds = seen = garbled = before = earlier = previous = 0
        for place in range(starts[sentence], starts[sentence + 1]):
            point = int(np.int64(points[place]))
            if 0x61 <= point <= 0x7A and previous != 0x3F:  # most characters, and nothing to note
                shown, earlier, before, previous = shown + 1, 0, 0, point
                continue
            kind, role = characters[point, KIND], roles[point] if point < len(roles) else 0
            shown += kind != SPACE and kind != INVISIBLE and point != previous
            if kind == SYMBOL and point != previous:  # a row of dots or dashes counts once
                symbols, kinds, seen = symbols + 1, kinds + (seen >> point % 61 & 1 == 0), seen | 1 << point % 61
            if role & _GOES_ON:
                pages = role >> 8
                # A closing mark may follow any capital, but not one that follows a small letter.
                in_word = place > starts[sentence] + 1 and characters[points[place - 2], LOWER] == points[place - 2]
                garbled += before & pages & _OPENS_TWO > 0 and (role < _IS_CLOSING or in_word)
                garbled += earlier >> 4 & before >> 8 & pages & 0xF > 0 and min(role, before) < _IS_CLOSING
            garbled += point == 0xFFFD or (0x80 <= point < 0xA0 and point != 0x85)
            if previous == 0x3F and 0x61 <= point <= 0x7A and place > starts[sentence] + 1:
                garbled += 0x3F <= points[place - 2] <= 0x7A and not _is_address(points[place : starts[sentence + 1]])
            earlier, before, previous = before, role, point
        out[sentence, 0] = (symbols + (symbols == shown)) / (shown + 1)
        out[sentence, 1], out[sentence, 2] = np.log1p(min(kinds, 10)), min(garbled, 2)


@kernel
def _is_address(rest: np.ndarray) -> bool:
    """A question mark inside a word stands for a lost letter, unless a URL's `name=` follows it."""
    for point in rest:
        if point == 0x3D or point == 0x20:
            return point == 0x3D
    return False
