"""Whether a negation on one side has its like on the other."""

from functools import cache

import numpy as np

from pairrank.corpus.kernels import kernel
from pairrank.corpus.negations import IDIOMS, NEGATIONS
from pairrank.corpus.words import NUMBER, PUNCTUATION, Words, find_keys
from pairrank.features.linked import Layout, LinkedPairs, sided
from pairrank.features.matching import LEVEL, PARTNER, PLACE

NAMES = sided(
    (
        "negates",
        "only_negates",
        "more_negations",
        "negation_distance",
        "hint_distance",
        "negation_unmatched",
        "negated_match",
        "met_by_prefix",
    )
)

_BITS = {language: 1 << place for place, language in enumerate(NEGATIONS)}
_WHOLE = 99


def language_bit(language: str | None) -> int:
    return _BITS.get(language or "", 0)


def negation_features(pairs: LinkedPairs, languages: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The features `NAMES`, and whether each token is a negation. `languages` are bits, by pair and side.

    A pair with a language that is not listed gives no evidence.
    """
    masks = np.concatenate([_masks(side.tokens.words) for side in pairs.sides])
    features, marks = np.zeros((len(pairs), 2, len(NAMES) // 2), np.float32), np.zeros(len(pairs.layout.words), bool)
    _compare(pairs.layout, masks, pairs.shapes, pairs.lengths, pairs.keys, _idioms(), languages, features, marks)
    return features.reshape(len(pairs), len(NAMES)), marks


@cache
def _lists() -> list[tuple[int, np.ndarray, np.ndarray]]:
    """For whole words and for each length of a beginning: sorted keys, and the languages where they negate or hint."""
    masks: dict[int, dict[str, list[int]]] = {}
    for language, listed in NEGATIONS.items():
        for column, words in enumerate(listed.split("|")):
            for word in words.split():
                length = len(word) - 1 if word.endswith("*") else _WHOLE
                masks.setdefault(length, {}).setdefault(word.rstrip("*"), [0, 0])[column] |= _BITS[language]
    lists = []
    for length, own in masks.items():
        keys = Words.of(list(own)).keys
        order = keys.argsort()
        lists.append((length, keys[order], np.array([*np.array(list(own.values()))[order], (0, 0)])))
    return lists


@cache
def _idioms() -> np.ndarray:
    return Words.of(IDIOMS.replace(",", "").split()).keys.reshape(-1, 2)


def _masks(words: Words) -> np.ndarray:
    masks = np.zeros((len(words), 2), np.int64)
    for length, keys, own in _lists():
        found = own[find_keys(keys, words.keys if length == _WHOLE else words.stem_keys(length))]
        masks |= found if length == _WHOLE else found * (np.diff(words.starts) > length + 2)[:, None]
    return masks


@kernel
def _compare(
    layout: Layout,
    masks: np.ndarray,
    shapes: np.ndarray,
    lengths: np.ndarray,
    keys: np.ndarray,
    idioms: np.ndarray,
    languages: np.ndarray,
    features: np.ndarray,
    marks: np.ndarray,
) -> None:
    starts, words, links = layout.starts, layout.words, layout.links
    counts = np.zeros(2, np.int64)
    for pair in range(len(features)):
        if languages[pair, 0] == 0 or languages[pair, 1] == 0:
            continue
        for side in range(2):
            counts[side], first, end = 0, starts[2 * pair + side], starts[2 * pair + side + 1]
            for token in range(first, end):
                if masks[words[token], 0] & languages[pair, side]:
                    # The t of "can't" follows a mark, and the No of "No. 5" comes before a number.
                    after = token + 1 + (token + 2 < end and shapes[words[token + 1]] == PUNCTUATION)
                    if lengths[words[token]] == 1:
                        marks[token] = token > first and shapes[words[token - 1]] == PUNCTUATION
                    else:
                        marks[token] = lengths[words[token]] > 2 or after >= end or shapes[words[after]] != NUMBER
                    for opening in range(max(token - 1, first), min(token + 1, end - 1)):
                        for idiom in idioms:
                            marks[token] &= keys[words[opening]] != idiom[0] or keys[words[opening + 1]] != idiom[1]
                    counts[side] += marks[token]
        for side in range(2):
            row, other = features[pair, side], 2 * pair + 1 - side
            row[0], row[1] = counts[side] > 0, counts[side] > 0 and counts[1 - side] == 0
            row[2] = counts[side] > counts[1 - side]
            for token in range(starts[2 * pair + side], starts[2 * pair + side + 1] if counts[side] else 0):
                if not marks[token]:
                    continue
                to_negation = to_hint = 1.0
                for answer in range(starts[other], starts[other + 1]):
                    distance = abs(links[token, PLACE] - links[answer, PLACE])
                    if marks[answer]:
                        to_negation = min(to_negation, distance)
                    # A word that has a sure partner of its own renders no negation.
                    elif (masks[words[answer], 0] | masks[words[answer], 1]) & languages[pair, 1 - side]:
                        to_hint = min(to_hint, distance + 0.3 * links[answer, LEVEL] * (1 - links[token, LEVEL]))
                if to_negation >= row[3]:
                    row[3], row[4], row[5] = to_negation, to_hint, 1 - links[token, LEVEL]
                    # An opposite in place of a negation leaves the negated word unmatched too.
                    row[6], row[7] = 1, 0
                    for negated in range(token + 1, min(token + 3, starts[2 * pair + side + 1])):
                        row[6] = min(row[6], links[negated, LEVEL] + (lengths[words[negated]] < 4))
                        # As "unfair" meets "nicht fair".
                        partner = words[starts[other] + max(int(links[negated, PARTNER]), 0)]
                        if masks[partner, 1] & languages[pair, 1 - side] and lengths[partner] > 4:
                            is_plain = not masks[words[negated], 1] & languages[pair, side]
                            row[7] = max(row[7], is_plain * links[negated, LEVEL])
