"""Whether a pair's numbers agree in value, however each side writes them."""

from functools import cache

import numpy as np

from pairrank.corpus.characters import CHARACTERS, LOWER
from pairrank.corpus.kernels import kernel
from pairrank.corpus.words import CAPITALISED, NUMBER, Words, find_keys
from pairrank.embeddings.similarity import UNIT
from pairrank.embeddings.token_table import TokenTable
from pairrank.features.linked import Layout, LinkedPairs
from pairrank.features.matching import LEVEL
from pairrank.features.sentences import Sentences

NAMES = ("changed_numbers", "unexplained_changes", "lone_numbers", "lone_number_level", "agreeing_numbers")
# What a token is marked with when no number on the other side has its value.
LONE_DIGITS, LONE_WORD = 1, 2

# Words of any language are read as the nearest of these in the token table. That is too rough for compounds, so a
# word stands only for one of a number's digits.
_COUNTS = "two three four five six seven eight nine ten"
_OTHERS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen",
    "first second third fourth fifth sixth seventh eighth ninth tenth",
    "January February March April May June July August September October November December",
    "ten twenty thirty forty fifty sixty seventy eighty ninety",
)
_MAGNITUDES = "hundred thousand million billion"
_LIKELY, _SURE = 0.33, 0.6
_IS_SURE, _IS_MAGNITUDE, _DIGIT_BITS = 1 << 10, 1 << 11, (1 << 10) - 2
_AFTERNOON = ("p", "pm")
_VALUE, _SIGNIFICAND, _DIGITS, _TOKEN, _IS_FRACTION, _DONE = range(6)
_GROUPED, _FRACTION = 1, 2


def number_features(pairs: LinkedPairs, table: TokenTable | None) -> tuple[np.ndarray, np.ndarray]:
    """The features `NAMES`, and each token's mark."""
    read = [_read_digits(side) for side in pairs.sides]
    values, joints = np.concatenate([own[0] for own in read]), tuple(own[1] for own in read)
    numerals = np.concatenate([_numerals(side, table) for side in pairs.sides])
    afternoon = np.isin(pairs.keys, _afternoon_keys())
    features, marks = np.zeros((len(pairs), len(NAMES)), np.float32), np.zeros(len(pairs.layout.words), np.uint8)
    _compare(pairs.layout, values, pairs.lengths, joints, numerals, afternoon, features, marks)
    return features, marks


@cache
def _afternoon_keys() -> np.ndarray:
    return Words.of(_AFTERNOON).keys


@cache
def _roman_numerals() -> tuple[np.ndarray, np.ndarray]:
    """Sorted keys of I to XXXIX, and their digits."""
    units = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
    keys = Words.of(["X" * (value // 10) + units[value % 10] for value in range(1, 40)]).keys
    return np.sort(keys), np.array([_digit_bits(value) for value in keys.argsort() + 1])


def _read_digits(side: Sentences) -> tuple[np.ndarray, np.ndarray]:
    tokens, words = side.tokens, side.tokens.words
    assert tokens.text
    values = _values(words.letters, words.starts, words.shapes, CHARACTERS)
    return values, _joints(tokens.ids, tokens.starts, values, tokens.text.points, tokens.text.spans)


@cache
def _anchors(table: TokenTable) -> tuple[np.ndarray, np.ndarray]:
    meanings = {word: _digit_bits(value) for run in _OTHERS for value, word in enumerate(run.split(), 1)}
    meanings |= {word: meanings[word] | _IS_SURE for word in _COUNTS.split()}
    meanings |= dict.fromkeys(_MAGNITUDES.split(), _IS_MAGNITUDE | 2)
    return table.encode(Words.of(list(meanings)), 0).floats(), np.array(list(meanings.values()), np.int32)


def _numerals(side: Sentences, table: TokenTable | None) -> np.ndarray:
    """For each word that may be a number, a bit for each of its digits, and the flags above these."""
    words = side.tokens.words
    roman = np.append(_roman_numerals()[1], 0)[find_keys(_roman_numerals()[0], words.keys)] * (
        words.shapes == CAPITALISED
    )
    if table is None:
        return roman.astype(np.int32)
    vectors, meanings = _anchors(table)
    products = side.dense.floats() @ vectors.T
    nearest = products.argmax(axis=1)
    cosines = products[np.arange(len(words)), nearest] / UNIT**2
    kept = np.select([cosines >= _SURE, cosines >= _LIKELY], [-1, ~_IS_SURE], 0) * (words.shapes < NUMBER)
    return (meanings[nearest] & kept | roman).astype(np.int32)


@kernel
def _digit_bits(value: int) -> int:
    bits = 0
    while value:
        bits, value = bits | 1 << value % 10, value // 10
    return bits & _DIGIT_BITS


@kernel
def _values(letters: np.ndarray, starts: np.ndarray, shapes: np.ndarray, characters: np.ndarray) -> np.ndarray:
    """Each run of digits as a number, and -1 for other words. Very long runs wrap around, and still differ."""
    values = np.full(len(shapes), -1, np.int64)
    for word in range(len(shapes)):
        if shapes[word] == NUMBER:
            values[word] = 0
            for point in letters[starts[word] : starts[word + 1]]:
                values[word] = (values[word] * 10 + np.int64(characters[point, LOWER]) % 16) % (10**15 + 37)
    return values


@kernel
def _joints(
    ids: np.ndarray, starts: np.ndarray, values: np.ndarray, points: np.ndarray, spans: np.ndarray
) -> np.ndarray:
    """How each run of digits hangs on the one before: as a group of thousands, or as a fraction, minutes or month."""
    joints = np.zeros(len(ids), np.uint8)
    for sentence in range(len(starts) - 1):
        last = -1
        for token in range(starts[sentence], starts[sentence + 1]):
            if values[ids[token]] < 0:
                continue
            if last >= 0 and spans[token, 0] == spans[last, 1] + 1:
                between = points[spans[last, 1]]
                is_point = between == 0x2C or between == 0x2E or between == 0x66B or between == 0x66C
                can_group = is_point or token == last + 1 or between == 0x27 or between == 0x2019
                leads = joints[last] == _GROUPED or (spans[last, 1] - spans[last, 0] <= 3 and values[ids[last]] > 0)
                if can_group and leads and spans[token, 1] - spans[token, 0] == 3:
                    joints[token] = _GROUPED
                elif is_point or between == 0x3A:
                    joints[token] = _FRACTION
            last = token
    return joints


@kernel
def _without_zeros(value: int) -> int:
    while value > 0 and value % 10 == 0:
        value //= 10
    return value


@kernel
def _list_numbers(
    layout: Layout, half: int, values: np.ndarray, lengths: np.ndarray, joints: np.ndarray, numbers: np.ndarray
) -> int:
    count = 0
    for token in range(layout.starts[half], layout.starts[half + 1]):
        value, digits = values[layout.words[token]], int(np.int64(lengths[layout.words[token]]))
        if value < 0:
            continue
        joint = joints[layout.places[token]] if count else 0
        whole = (numbers[count - 1, _VALUE] * 10 ** min(digits, 3) + value) % 10**15 if joint else value
        if joint == _GROUPED:
            numbers[count - 1, _VALUE], numbers[count - 1, _SIGNIFICAND] = whole, _without_zeros(whole)
            numbers[count - 1, _DIGITS] += 3
        elif value > 0 or joint != _FRACTION:
            if joint:
                numbers[count - 1, _SIGNIFICAND] = _without_zeros(whole)
            numbers[count] = value, _without_zeros(whole), digits, token, np.int64(joint > 0), 0
            count += 1
    return count


@kernel
def _same_otherwise(one: np.ndarray, other: np.ndarray, is_afternoon: bool, is_scaled: bool) -> bool:
    """1990 and '90, 3 p.m. and 15:00, 1.5 and 1.50, and beside a word such as million, 1.5 and 1,500."""
    low, high = min(one[_VALUE], other[_VALUE]), max(one[_VALUE], other[_VALUE])
    if 1800 <= high < 2100 and high % 100 == low and min(one[_DIGITS], other[_DIGITS]) == 2:
        return True
    if is_afternoon and high == low + 12 and high <= 24:
        return True
    return one[_SIGNIFICAND] == other[_SIGNIFICAND] and (is_scaled or one[_IS_FRACTION] + other[_IS_FRACTION] == 2)


@kernel
def _compare(
    layout: Layout,
    values: np.ndarray,
    lengths: np.ndarray,
    joints: tuple[np.ndarray, ...],
    numerals: np.ndarray,
    afternoon: np.ndarray,
    features: np.ndarray,
    marks: np.ndarray,
) -> None:
    starts, words = layout.starts, layout.words
    longest = 1
    for half in range(len(starts) - 1):
        longest = max(longest, starts[half + 1] - starts[half])
    numbers, counts, spelled = np.zeros((2, longest, 6), np.int64), np.zeros(2, np.int64), np.zeros(2, np.int64)
    written, lone = np.zeros(2, np.int64), np.zeros((2, 3), np.int64)
    for pair in range(len(features)):
        is_afternoon = False
        for side in range(2):
            counts[side] = _list_numbers(layout, 2 * pair + side, values, lengths, joints[side], numbers[side])
            spelled[side] = written[side] = 0
            for word in words[starts[2 * pair + side] : starts[2 * pair + side + 1]]:
                spelled[side] |= numerals[word]
                is_afternoon |= afternoon[word]
        is_scaled, agreeing = (spelled[0] | spelled[1]) & _IS_MAGNITUDE > 0, 0
        for one in numbers[0, : counts[0]]:
            for other in numbers[1, : counts[1]]:
                if one[_VALUE] == other[_VALUE] and not other[_DONE]:
                    one[_DONE] = other[_DONE] = 1
                    agreeing += 1
                    break
        for one in numbers[0, : counts[0]]:
            for other in numbers[1, : counts[1]]:
                if one[_DONE] != 1 and other[_DONE] != 1 and _same_otherwise(one, other, is_afternoon, is_scaled):
                    one[_DONE] = other[_DONE] = 2
        lone[:], lowest = 0, 1.0
        for side in range(2):
            for number in numbers[side, : counts[side]]:
                if not number[_DONE]:
                    bits = _digit_bits(number[_VALUE])
                    written[side] |= bits
                    marks[number[_TOKEN]] = LONE_DIGITS
                    lone[side, 0] += 1
                    if number[_SIGNIFICAND] >= 100 or not bits & spelled[1 - side]:
                        lone[side, 1] += 1
                        lowest = min(lowest, layout.links[number[_TOKEN], LEVEL])
        for side in range(2):
            for token in range(starts[2 * pair + side], starts[2 * pair + side + 1]):
                numeral = numerals[words[token]]
                if numeral & _IS_SURE and not numeral & _DIGIT_BITS & (spelled[1 - side] | written[1 - side]):
                    marks[token] = LONE_WORD
                    lone[side, 2] += 1
        row = features[pair]
        row[0] = min(lone[0, 0], lone[1, 0], 1)
        row[1] = min(lone[0, 1] + lone[0, 2], lone[1, 1] + lone[1, 2], 1) or (row[0] and lone[0, 1] + lone[1, 1] > 0)
        row[2] = min(max(lone[0, 1], lone[1, 1]), 1 if row[0] else 2)
        row[3] = 1 - lowest
        row[4] = min(agreeing, 1)
