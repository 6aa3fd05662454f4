"""Find the translations in two sets of sentences, most of which may have none."""

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pairrank.ranking.classifiers import probability
from pairrank.ranking.prepared import PreparedTexts
from pairrank.ranking.shortlist import LARGEST_EXHAUSTIVE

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
_NO_LETTERS = r"\d!-@\[-`{-\xbf\u2000-\u2bff\u3000-\u3004\uff00-\uff20\U0001f000-\U0001faff"
_WORDS, _NO_LETTER = re.compile(rf"[^\s{_NO_LETTERS}]+"), re.compile(f"[{_NO_LETTERS}]")


class MinedPair(NamedTuple):
    """Places in the two lists, from 0."""

    source: int
    target: int
    score: float


Nearest = Callable[["Ranker", Sequence[str], Sequence[str]], tuple[np.ndarray, np.ndarray]]


def nearest(ranker: "Ranker", queries: Sequence[str], candidates: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each query's best candidate, and the log-odds of that one and of its rivals."""
    # In a large pool, the shortlist's second half costs a quarter of the time and holds one best in 200.
    size = ranker.shortlist // 2 if len(candidates) > LARGEST_EXHAUSTIVE else ranker.shortlist
    chosen, log_odds = ranker.scorer.search(queries, candidates, size, checks_all=True)
    odds = np.full((len(queries), 1 + _RIVALS), _NO_RIVAL, np.float32)
    odds[:, : log_odds.shape[1]] = log_odds[:, : 1 + _RIVALS]
    return chosen[:, 0], odds


def mutual_pairs(
    ranker: "Ranker", sources: Sequence[str], targets: Sequence[str], search: Nearest = nearest
) -> list[MinedPair]:
    """All pairs that are each other's best, the surest first."""
    lines = _lines_of_words(sources), _lines_of_words(targets)
    if not all(lines):
        return []
    left, right, features = margin_features(ranker, list(lines[0]), list(lines[1]), search)
    log_odds = features @ _WEIGHTS[:-1] + _WEIGHTS[-1]
    scores = probability(log_odds + _prior_log_odds(log_odds)).tolist()
    source_lines, target_lines = list(lines[0].values()), list(lines[1].values())
    return [
        MinedPair(source_lines[left[pair]], target_lines[right[pair]], scores[pair])
        for pair in np.argsort(-log_odds, kind="stable")
    ]


def margin_features(
    ranker: "Ranker", sources: Sequence[str], targets: Sequence[str], search: Nearest = nearest
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mutual best pairs, and for each: its log-odds, its best rival's, all its rivals', and those of `score`."""
    prepared = PreparedTexts(sources)
    forward, forward_odds = search(ranker, prepared, targets)
    # Only a target that is some source's best can be in a mutual pair.
    asked, place_of = np.unique(forward, return_inverse=True)
    backward, backward_odds = search(ranker.reversed(), [targets[line] for line in asked.tolist()], prepared)
    mutual = np.flatnonzero(backward[place_of] == np.arange(len(sources))).tolist()
    left = np.array([line for line in mutual if not _is_copy(sources[line], targets[forward[line]])], np.int64)
    right = forward[left]
    odds = np.stack([forward_odds[left], backward_odds[place_of[left]]], dtype=np.float64)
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
        visible = "".join(sentence.split())
        if 2 * len(_NO_LETTER.findall(visible)) < len(visible):
            lines.setdefault(sentence.strip(), line)
    return lines


def _is_copy(source: str, target: str) -> bool:
    sides = [set(_WORDS.findall(text.casefold())) for text in (source, target)]
    shared, shorter = sum(map(len, sides[0] & sides[1])), min(sum(map(len, words)) for words in sides)
    return shared > _MOST_COPIED * shorter
