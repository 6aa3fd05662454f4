"""A checker's findings in words, and the word links that they rest on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pairrank.corpus.languages import language_name
from pairrank.corpus.words import CAPITALISED, PLAIN
from pairrank.features.matching import LEVEL, PARTNER
from pairrank.features.numbers import LONE_DIGITS
from pairrank.ranking.checker import SWEEPING_FAULTS, Findings
from pairrank.ranking.classifiers import probability

# A fault is named where it alone would bring the score down to this.
_DOUBTFUL = 0.7
_WORTH_NAMING = np.log(1 / _DOUBTFUL - 1)
_LOW_COVERAGE = 0.5
_WEAKEST_LINK = 0.3
_SMALL = 2.5
_MOST_QUOTES = 3
_LONGEST_QUOTE = 12
_ROLES = ("source", "target"), ("target", "source")
_FIGURE = re.compile(r"\d+(?:[.,:]\d+|[ \u00a0\u202f]\d{3}\b)*")


class Reason(NamedTuple):
    """`kind` is the same for all pairs with this fault, and `detail` quotes this one."""

    kind: str
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.kind}: {self.detail}" if self.detail else self.kind


class Link(NamedTuple):
    """Two words that match, their places in the composed (NFC) sentences, and the match's strength from 0 to 1."""

    source: str
    target: str
    source_span: tuple[int, int]
    target_span: tuple[int, int]
    strength: float


class Mark(NamedTuple):
    """A word of the "source" or the "target" that is "unmatched", or a "number" or "negation" that the other lacks."""

    side: str
    span: tuple[int, int]
    kind: str


@dataclass(frozen=True)
class Explanation:
    score: float
    reasons: list[Reason]
    links: list[Link] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)


def explanations(findings: Findings, backwards: bool, below: float, with_links: bool) -> list[Explanation]:
    """A pair that scores `below` this gets a reason even if no fault stands out."""
    results = []
    for pair, score in enumerate(probability(findings.log_odds()).tolist()):
        own = _Pair(findings, pair, _ROLES[backwards])
        reasons = own.reasons(score < below) if score < max(below, _DOUBTFUL) else []
        links = own.links(backwards) if with_links else []
        results.append(Explanation(score, reasons, links, own.marks(links) if with_links else []))
    return results


def rejections(findings: Findings, backwards: bool, below: float) -> list[Explanation | None]:
    """`explanations` for only the pairs that score `below` this."""
    return [
        Explanation(score, _Pair(findings, pair, _ROLES[backwards]).reasons(True)) if score < below else None
        for pair, score in enumerate(probability(findings.log_odds()).tolist())
    ]


@dataclass
class _Pair:
    findings: Findings
    pair: int
    roles: tuple[str, str]

    @cached_property
    def tokens(self) -> list[range]:
        first, middle, end = self.findings.pairs.layout.starts[2 * self.pair : 2 * self.pair + 3].tolist()
        return [range(first, middle), range(middle, end)]

    def reasons(self, needs_one: bool) -> list[Reason]:
        if not all(self.tokens):
            return [Reason(f"{role} is empty") for role, own in zip(self.roles, self.tokens, strict=True) if not own]
        against = dict(zip(self.findings.faults, self.findings.against[self.pair].tolist(), strict=True))
        worst_first = sorted(against, key=against.__getitem__, reverse=True)
        faults = [fault for fault in worst_first if against[fault] > _WORTH_NAMING]
        if sweeping := [fault for fault in SWEEPING_FAULTS if against.get(fault, 0) > 0]:
            faults = sweeping
        elif against["unrelated"] > 0 and max(map(self._coverage, (0, 1))) < _LOW_COVERAGE:
            faults = ["unrelated"]
        elif len(faults) > 1 and "unrelated" in faults:
            faults.remove("unrelated")
        found = [reason for fault in faults for reason in self._worded(fault)]
        if needs_one and not found:
            found = next(reasons for fault in worst_first if (reasons := list(self._worded(fault))))
        return list(dict.fromkeys(found))

    def links(self, backwards: bool) -> list[Link]:
        rows, strengths = self.findings.pairs.layout.links, {}
        for side, tokens in enumerate(self.tokens):
            for token in tokens:
                if rows[token, LEVEL] >= _WEAKEST_LINK:
                    partner = self.tokens[1 - side][int(rows[token, PARTNER])]
                    ends = (token, partner) if side == backwards else (partner, token)
                    strengths[ends] = round(float(rows[token, LEVEL]), 3)
        return [
            Link(self._quote(one, one), self._quote(other, other), self._span(one), self._span(other), strength)
            for (one, other), strength in sorted(strengths.items())
        ]

    def marks(self, links: list[Link]) -> list[Mark]:
        """Small words often have no partner, so they are not marked."""
        checks, pairs, marks = self.findings.checks, self.findings.pairs, []
        negations = [np.count_nonzero(checks.negation_marks[own.start : own.stop]) for own in self.tokens]
        for side, (role, tokens) in enumerate(zip(self.roles, self.tokens, strict=True)):
            linked = {link.source_span if role == "source" else link.target_span for link in links}
            for token in tokens:
                span, word = self._span(token), pairs.layout.words[token]
                if checks.number_marks[token]:
                    marks.append(Mark(role, span, "number"))
                elif checks.negation_marks[token] and negations[side] > negations[1 - side]:
                    marks.append(Mark(role, span, "negation"))
                elif span not in linked and pairs.shapes[word] in (PLAIN, CAPITALISED) and pairs.weights[word] > _SMALL:
                    marks.append(Mark(role, span, "unmatched"))
        return marks

    def _worded(self, fault: str) -> Iterator[Reason]:
        checks = self.findings.checks
        if fault == "unrelated":
            yield Reason("not a translation")
        elif fault == "copy":
            yield Reason("untranslated copy")
        elif fault == "language":
            leads = checks.leads[self.pair]
            for role, language, lead in zip(self.roles, self.findings.languages, leads, strict=True):
                if language and lead > leads.max() / 2:
                    yield Reason(f"{role} is not {language_name(language)}")
        elif fault == "damage":
            symbols, _, garbled = checks.damage[self.pair].T
            if garbled.any():
                yield Reason(f"{self.roles[garbled.argmax()]} has a garbled encoding")
            else:
                yield Reason(f"{self.roles[symbols.argmax()]} is full of symbols")
        elif fault == "number":
            yield from self._number_reasons()
        elif fault == "negation":
            found = [[self._negation(token) for token in own if checks.negation_marks[token]] for own in self.tokens]
            if len(found[0]) != len(found[1]):
                side = int(len(found[1]) > len(found[0]))
                yield Reason(f"negation missing in {self.roles[1 - side]}", ", ".join(dict.fromkeys(found[side])))
        else:
            for side in {"omission": [0], "addition": [1]}.get(fault, [0, 1]):
                if phrases := self._lost_phrases(side):
                    yield Reason(f"no match in {self.roles[1 - side]}", ", ".join(phrases))

    def _number_reasons(self) -> Iterator[Reason]:
        source, target = (
            ", ".join(self._numbers(self.roles.index(role))[:_MOST_QUOTES]) for role in ("source", "target")
        )
        if source and target:
            yield Reason("number differs", f"{source} / {target}")
        elif source or target:
            yield Reason(f"number missing in {'target' if source else 'source'}", source or target)

    def _numbers(self, side: int) -> list[str]:
        """Whole figures, of which a token may be only a part."""
        marks, tokens = self.findings.checks.number_marks, self.tokens[side]
        sentence, start = self._quote(tokens[0], tokens[-1]), self._span(tokens[0])[0]
        lone = [self._span(token)[0] - start for token in tokens if marks[token] == LONE_DIGITS]
        figures = [
            found[0] for found in _FIGURE.finditer(sentence) if any(found.start() <= at < found.end() for at in lone)
        ]
        return figures or [self._quote(token, token) for token in tokens if marks[token]]

    def _negation(self, token: int) -> str:
        is_ending = self._quote(token, token) == "t" and token - 2 in self.tokens[token in self.tokens[1]]
        return f'"{self._quote(token - 2 * is_ending, token)}"'

    def _lost_phrases(self, side: int) -> list[str]:
        """Runs of the likeliest lost words, with the small words between them."""
        tokens = self.tokens[side]
        chances = self.findings.checks.lost_chances[tokens.start : tokens.stop]
        lost = np.flatnonzero(chances > min(0.4, 0.8 * chances.max()))
        runs = [run for run in np.split(lost, np.flatnonzero(np.diff(lost) > 3) + 1) if len(run)]
        worst = sorted(runs, key=lambda run: -chances[run].sum())[:_MOST_QUOTES]
        ends = sorted((tokens[run[0]], tokens[run[-1]]) for run in worst)
        return [
            f'"{self._quote(first, min(last, first + _LONGEST_QUOTE))}{" ..." * (last > first + _LONGEST_QUOTE)}"'
            for first, last in ends
        ]

    def _coverage(self, side: int) -> float:
        checks = self.findings.checks
        return float(checks.rows[self.pair, checks.names.index(("source_coverage", "target_coverage")[side])])

    def _quote(self, first: int, last: int) -> str:
        pairs = self.findings.pairs
        return pairs.texts[first in self.tokens[1]].between(pairs.layout.places[first], pairs.layout.places[last])

    def _span(self, token: int) -> tuple[int, int]:
        pairs, side = self.findings.pairs, int(token in self.tokens[1])
        text = pairs.texts[side]
        start, end = (text.spans[pairs.layout.places[token]] - text.starts[pairs.indexes[side][self.pair]]).tolist()
        return start, end
