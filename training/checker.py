"""Fit a Checker on true pairs and spoiled copies of them."""

import random as python_random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pairrank.corpus.language_id import known_languages
from pairrank.corpus.parallel import in_parallel
from pairrank.corpus.splits import Corpus, take
from pairrank.corpus.words import find_keys
from pairrank.features import gaps, negation, numbers, surface
from pairrank.features.checks import LANGUAGE_NAMES, run_checks
from pairrank.features.featurizer import Featurizer, pick_columns
from pairrank.features.linked import LinkedPairs, sided
from pairrank.features.matching import OWN_LEVEL
from pairrank.ranking.checker import Checker
from pairrank.ranking.classifiers import Network
from pairrank.ranking.ranker import Ranker
from pairrank.ranking.shortlist import InvertedIndex, Pool
from pairrank.training.good_pairs import good_pairs
from pairrank.training.network import fit_pointwise
from pairrank.training.spoilers import Spoil, Spoiler

# Each fault's part in the odds against a pair, where half of the wrong pairs are other sentences and half near misses.
# Chosen on valid, for calibration.
SHARES = {
    "unrelated": 0.5,
    "name": 0.02,
    "replaced": 0.06,
    "omission": 0.045,
    "addition": 0.03,
    "number": 0.05,
    "negation": 0.07,
    "copy": 0.08,
    "language": 0.04,
    "damage": 0.05,
}
# A fault that shows in a few features is judged by these alone, so that it is judged alike in any language and domain.
_OWN_FEATURES = {
    "name": sided(("name_gap", "unmatched_names", "matched_names", "gaps", "coverage")),
    "number": numbers.NAMES,
    "negation": (*negation.NAMES, "log_length", "source_gaps", "target_gaps", "source_worst_gap", "target_worst_gap"),
    "copy": surface.COPY_NAMES,
    "language": LANGUAGE_NAMES,
    "damage": surface.DAMAGE_NAMES,
}
# One in so many of their lost words is learned from, or omissions and additions would drown the single ones.
_WITH_LOST_WORDS = {"replaced": 1, "name": 1, "omission": 4, "addition": 4}
_FEWEST_EXAMPLES = 30
_MOST_DOUBTFUL = 0.015
_MOST_MISTAKEN = 0.3
_LEVEL_LOST = 0.35


class Sample(NamedTuple):
    """True pairs in running order, and a featurizer that has not learned from them."""

    featurizer: Featurizer
    corpus: Corpus
    languages: tuple[str, str]


class _Examples(NamedTuple):
    """`origins` are the true pairs that these were made from."""

    pairs: LinkedPairs
    languages: Sequence[str]
    origins: np.ndarray


def sample_of(ranker: Ranker, corpus: Corpus, languages: tuple[str, str]) -> Sample:
    """Pairs that match no better than chance ones stay only as often as clean text has them.

    All of them would teach that anything goes, and none that a free translation is wrong.
    """
    log_odds = ranker.scorer.ranking_log_odds(*corpus)
    by_chance = np.quantile(ranker.scorer.ranking_log_odds(corpus[0], corpus[1][::-1]), 0.99)
    doubtful = np.flatnonzero(log_odds < min(by_chance, np.median(log_odds)))
    dropped = np.random.default_rng(0).permutation(doubtful)[round(_MOST_DOUBTFUL * len(log_odds)) :]
    return Sample(ranker.featurizer, take(corpus, np.setdiff1d(np.arange(len(log_odds)), dropped)), languages)


def fit_checker(samples: Sequence[Sample], steps: int, seed: int, start: Checker | None = None) -> Checker:
    """A `start` lets few pairs suffice, and keeps what it knows of a fault that the samples give no examples of."""
    made = in_parallel(lambda place: _examples(samples[place], seed + place), range(len(samples)), "spoiling pairs")
    in_order, lost = (np.concatenate(parts) for parts in zip(*in_parallel(_token_examples, made), strict=True))
    if start and min(len(in_order), len(lost)) < _FEWEST_EXAMPLES:
        tokens = start.tokens
    else:
        tokens = fit_pointwise(in_order, lost, gaps.TOKEN_NAMES, steps, seed, start.tokens if start else None)

    def rows_of(kind: str) -> tuple[np.ndarray, tuple[str, ...]]:
        checks = [
            run_checks(sample.featurizer, own[kind].pairs, own[kind].languages, tokens.log_odds)
            for sample, own in zip(samples, made, strict=True)
        ]
        return np.concatenate([own.rows for own in checks]), checks[0].names

    true, names = rows_of("true")
    earlier = dict(zip(start.faults, start.networks, strict=True)) if start else {}

    def fit(fault: str) -> Network | None:
        features = _OWN_FEATURES.get(fault, (*samples[0].featurizer.matching_names, *gaps.NAMES))
        before = earlier[fault] if fault in earlier and {*earlier[fault].features} <= {*features} else None
        wrong = pick_columns(rows_of(fault)[0], names, features)
        if len(wrong) < _FEWEST_EXAMPLES:
            return before
        return fit_pointwise(pick_columns(true, names, features), wrong, features, steps, seed, before)

    # The identifier takes a dialect or a jargon for another language, and must then have no say.
    is_identified = np.mean(true[:, names.index(LANGUAGE_NAMES[0])] > 0) < _MOST_MISTAKEN
    fitted = {fault: network for fault in SHARES if (is_identified or fault != "language") and (network := fit(fault))}
    return Checker(tokens, tuple(fitted), tuple(SHARES[fault] for fault in fitted), tuple(fitted.values()))


def _link(featurizer: Featurizer, corpus: Corpus) -> LinkedPairs:
    lines = np.arange(len(corpus[0]))
    return LinkedPairs.of(featurizer.prepare(corpus[0], 0), featurizer.prepare(corpus[1], 1), lines, lines)


def _examples(sample: Sample, seed: int) -> dict[str, _Examples]:
    featurizer, corpus, languages = sample
    random = python_random.Random(seed)
    extra = good_pairs(corpus, _link(featurizer, corpus), python_random.Random(seed))
    true = corpus[0] + extra[0], corpus[1] + extra[1]
    spoilers = [Spoiler(corpus[side], corpus[1 - side], languages[side], random) for side in (0, 1)]

    def spoiled(*ways: tuple[int, Spoil], share: float = 0.5) -> _Examples:
        """`ways` are sides, each with a way to spoil it."""
        origins, texts = [], take(true, [])
        for line in random.sample(range(len(true[0])), round(share * len(true[0]))):
            (side, spoil), pair = random.choice(ways), [true[0][line], true[1][line]]
            if (changed := spoil(pair[side], pair[1 - side])) and changed.split() != pair[side].split():
                origins.append(line)
                texts[side].append(changed)
                texts[1 - side].append(pair[1 - side])
        return _Examples(_link(featurizer, texts), languages, np.array(origins, int))

    def either_side(method: str) -> list[tuple[int, Spoil]]:
        return [(side, getattr(spoilers[side], method)) for side in (0, 1)]

    linked, lines = _link(featurizer, true), np.arange(len(true[0]))
    mistaken = [languages[0], random.choice([code for code in known_languages() if code not in languages])]
    return {
        "true": _Examples(linked, languages, lines),
        "unrelated": _Examples(_unrelated(linked, len(corpus[0]), np.random.default_rng(seed)), languages, lines),
        "replaced": spoiled(*either_side("replace_words"), share=0.7),
        "name": spoiled(*either_side("change_name"), share=1),
        "omission": spoiled((1, spoilers[1].omit), (1, spoilers[1].omit), (0, spoilers[0].add)),
        "addition": spoiled((1, spoilers[1].add), (1, spoilers[1].add), (0, spoilers[0].omit)),
        "number": spoiled(*either_side("change_number"), share=1),
        "negation": spoiled(*either_side("flip_negation"), share=1),
        "copy": spoiled(*either_side("copy"), share=0.4),
        "language": _Examples(_link(featurizer, take(corpus, range(0, len(corpus[0]), 5))), mistaken, lines),
        "damage": spoiled(*either_side("damage"), share=0.3),
    }


def _unrelated(true: LinkedPairs, running: int, random: np.random.Generator) -> LinkedPairs:
    """Each source with a random target, its neighbour's, or the closest wrong one."""
    source, target = true.sides
    lines = np.arange(len(true))
    others = (lines + random.integers(1, len(lines), len(lines))) % len(lines)
    others = np.where(
        random.random(len(lines)) < 0.3, (lines + random.choice([-1, 1], len(lines))) % len(lines), others
    )
    hard = slice(0, running // 10)
    closest = Pool(source, InvertedIndex(target)).shortlist(hard, 2)
    others[hard] = np.where(closest[:, 0] == lines[hard], closest[:, 1], closest[:, 0])
    return LinkedPairs.of(source, target, lines, others)


def _token_examples(made: dict[str, _Examples]) -> tuple[np.ndarray, np.ndarray]:
    """Rows of true pairs' tokens, and of tokens that a spoiler brought in or robbed of their partner."""

    def identities(examples: _Examples) -> np.ndarray:
        starts = examples.pairs.layout.starts
        halves = np.repeat((2 * examples.origins[:, None] + [0, 1]).ravel(), np.diff(starts))
        return examples.pairs.keys[examples.pairs.layout.words] + halves.astype(np.uint64)

    true = made["true"]
    known, first = np.unique(identities(true), return_index=True)
    levels_before = np.append(true.pairs.layout.links[first, OWN_LEVEL], np.inf)
    lost = []
    for fault, stride in _WITH_LOST_WORDS.items():
        tokens, rows = gaps.token_rows(made[fault].pairs)
        fall = (
            levels_before[find_keys(known, identities(made[fault])[tokens])]
            - made[fault].pairs.layout.links[tokens, OWN_LEVEL]
        )
        lost.append(rows[fall > _LEVEL_LOST][::stride])
    return gaps.token_rows(true.pairs)[1], np.concatenate(lost)
