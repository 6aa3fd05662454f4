"""Find the translations in two sets of sentences, most of which may have none."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pairrank.ranking.classifiers import probability

if TYPE_CHECKING:
    from pairrank.ranking.ranker import Ranker

_RIVALS = 4
_NO_RIVAL = -8.0
# The log-odds of a true pair against a chance one, from `margin_features`. Fitted on valid and train pools.
_WEIGHTS = np.array([0.94, -0.52, -0.32, 0.54, -4.4])
# The share of true pairs is estimated as if this many more had been seen, half of them true.
_PRIOR_PAIRS = 10
_MOST_COPIED = 0.75
# Not \w, which breaks Indic words at their vowel signs.
_WORDS = re.compile(r"[^\s\d!-@\[-`{-\xbf\u2000-\u2bff\u3000-\u3004\uff00-\uff20\U0001f000-\U0001faff]+")


class MinedPair(NamedTuple):
    """Places in the two lists, from 0."""

    source: int
    target: int
    score: float


def mutual_pairs(ranker: "Ranker", sources: Sequence[str], targets: Sequence[str]) -> list[MinedPair]:
    """All pairs that are each other's best, the surest first."""
    lines = _lines_of_words(sources), _lines_of_words(targets)
    if not all(lines):
        return []
    left, right, features = margin_features(ranker, list(lines[0]), list(lines[1]))
    log_odds = features @ _WEIGHTS[:-1] + _WEIGHTS[-1]
    scores = probability(log_odds + _prior_log_odds(log_odds)).tolist()
    source_lines, target_lines = list(lines[0].values()), list(lines[1].values())
    return [
        MinedPair(source_lines[left[pair]], target_lines[right[pair]], scores[pair])
        for pair in np.argsort(-log_odds, kind="stable")
    ]


def margin_features(
    ranker: "Ranker", sources: Sequence[str], targets: Sequence[str]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mutual best pairs, and for each: its log-odds, its best rival's, all its rivals', and those of `score`."""
    forward, forward_odds = ranker.scorer.search(sources, targets, ranker.shortlist, checks_all=True)
    backward, backward_odds = ranker.reversed().scorer.search(targets, sources, ranker.shortlist, checks_all=True)
    mutual = np.flatnonzero(backward[forward[:, 0], 0] == np.arange(len(sources))).tolist()
    left = np.array([line for line in mutual if not _is_copy(sources[line], targets[forward[line, 0]])], np.int64)
    right = forward[left, 0]
    odds = np.full((2, len(left), 1 + _RIVALS), _NO_RIVAL)
    for direction, own in enumerate((forward_odds[left, : 1 + _RIVALS], backward_odds[right, : 1 + _RIVALS])):
        odds[direction, :, : own.shape[1]] = own
    rivals = np.maximum(odds[:, :, 1:], _NO_RIVAL)
    alone = ranker.scorer.log_odds([sources[line] for line in left], [targets[line] for line in right])
    columns = odds[:, :, 0].mean(axis=0), rivals[:, :, 0].max(axis=0), rivals.mean(axis=(0, 2)), alone
    return left, right, np.column_stack(columns)


def _prior_log_odds(log_odds: np.ndarray) -> float:
    """How common true pairs are here, by expectation maximisation. This is what spares the threshold any tuning."""
    prior = 0.0
    for _ in range(100):
        true = probability(log_odds + prior).sum()
        prior = np.log((true + _PRIOR_PAIRS / 2) / (len(log_odds) - true + _PRIOR_PAIRS / 2))
    return prior


def _lines_of_words(sentences: Sequence[str]) -> dict[str, int]:
    """Each distinct sentence's first line. Digits and symbols match in any language, so they must be few."""
    lines: dict[str, int] = {}
    for line, sentence in enumerate(sentences):
        letters = sum(map(len, _WORDS.findall(sentence)))
        if 2 * letters > sum(map(len, sentence.split())):
            lines.setdefault(sentence.strip(), line)
    return lines


def _is_copy(source: str, target: str) -> bool:
    sides = [set(_WORDS.findall(text.casefold())) for text in (source, target)]
    shared, shorter = sum(map(len, sides[0] & sides[1])), min(sum(map(len, words)) for words in sides)
    return shared > _MOST_COPIED * shorter
