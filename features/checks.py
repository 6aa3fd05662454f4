"""All the features that look for near misses, and the tokens that they point at."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from pairrank.corpus.language_id import guess_languages, known_languages
from pairrank.features import gaps, negation, numbers, surface
from pairrank.features.featurizer import Featurizer
from pairrank.features.linked import LinkedPairs

LANGUAGE_NAMES = ("other_language_lead", "other_language_words")


class Checks(NamedTuple):
    """`rows` go by pair, `leads` and `damage` by pair and side, and the marks and chances by token of the layout."""

    rows: np.ndarray
    names: tuple[str, ...]
    leads: np.ndarray
    damage: np.ndarray
    number_marks: np.ndarray
    negation_marks: np.ndarray
    lost_chances: np.ndarray


def run_checks(
    featurizer: Featurizer,
    pairs: LinkedPairs,
    languages: Sequence[str | None],
    token_log_odds: Callable[[np.ndarray], np.ndarray],
) -> Checks:
    """Where a side's language is not given, none is wrong, and each sentence's negations are those of its own."""
    guesses = [guess_languages(text, language) for text, language in zip(pairs.texts, languages, strict=True)]
    bits = [
        np.full(len(own.languages), negation.language_bit(language)) if language else _guessed_bits()[own.languages]
        for own, language in zip(guesses, languages, strict=True)
    ]
    leads = pairs.of_pairs([own.leads for own in guesses])
    damage = pairs.of_pairs([surface.damage_features(text) for text in pairs.texts])
    tokens, token_rows = gaps.token_rows(pairs)
    gap_rows, lost_chances = gaps.gap_features(pairs, tokens, token_log_odds(token_rows))
    number_rows, number_marks = numbers.number_features(pairs, featurizer.table)
    negation_rows, negation_marks = negation.negation_features(pairs, pairs.of_pairs(bits))
    copy_rows, own_words = surface.copy_features(pairs)
    groups = {
        featurizer.matching_names: pairs.matching,
        gaps.NAMES: gap_rows,
        numbers.NAMES: number_rows,
        negation.NAMES: negation_rows,
        surface.COPY_NAMES: copy_rows,
        surface.DAMAGE_NAMES: np.maximum(damage[:, 0], damage[:, 1]),
        LANGUAGE_NAMES: _language_features(leads, own_words),
    }
    rows, names = np.hstack(list(groups.values()), dtype=np.float32), sum(groups, ())
    return Checks(rows, names, leads, damage, number_marks, negation_marks, lost_chances)


@cache
def _guessed_bits() -> np.ndarray:
    return np.array([negation.language_bit(language) for language in known_languages()])


def _language_features(leads: np.ndarray, own_words: np.ndarray) -> np.ndarray:
    """The worse side's lead, and how many words it has of its own: names and numbers are in no language."""
    worse = np.arange(len(leads)), leads.argmax(axis=1)
    return np.column_stack([np.log1p(leads[worse]), np.log1p(np.minimum(own_words[worse], 15)) * (leads[worse] > 0)])
