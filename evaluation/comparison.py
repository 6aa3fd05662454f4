"""Measure rankers beside a sentence encoder, and report how they differ in accuracy and speed."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean, harmonic_mean
from typing import Any

import numpy as np

from pairrank.corpus.splits import Corpus
from pairrank.evaluation.metrics import paired_p_value, ranking_metrics
from pairrank.evaluation.retrieval import ranker_ranks
from pairrank.evaluation.tables import table, with_interval, with_p_value
from pairrank.ranking.ranker import Ranker


def measure(ranker: Ranker, test: Corpus, peer_ranks: np.ndarray) -> dict[str, Any]:
    ranker.rank(test[0][:2], test[1][:2])  # loads the compiled kernels and any tagger
    start = time.perf_counter()
    ranks = ranker_ranks(ranker, *test)
    speed = 2 * len(ranks) / (time.perf_counter() - start)
    return {**ranking_metrics(ranks), "p_value": paired_p_value(ranks, peer_ranks), "sentences_a_second": speed}


@dataclass(frozen=True)
class ComparisonReport:
    """`systems` and `sources` go by pair, then by name. `peer_speeds` are sentences a second, by precision."""

    peer: str
    signature: str
    peer_precision: str
    peer_speeds: Mapping[str, float]
    systems: Mapping[str, Mapping[str, Mapping[str, Any]]]
    sources: Mapping[str, Mapping[str, Mapping[str, Any]]]

    def headline(self) -> dict[str, Any]:
        return {pair: {name: metrics["map"] for name, metrics in own.items()} for pair, own in self.systems.items()}

    def points(self) -> dict[str, tuple[float, float]]:
        """Each system's sentences a second and MAP, over all pairs."""
        return {
            name: (harmonic_mean([one["sentences_a_second"] for one in row]), fmean(one["map"] for one in row))
            for name, row in _rows(self.systems).items()
        }

    def markdown(self) -> str:
        speeds = ", ".join(f"{speed:.0f} in {precision}" for precision, speed in self.peer_speeds.items())
        sections = [
            f"# pairrank beside {self.peer}",
            f"Written by `make compare` ({self.signature}). Every test query is ranked against every test "
            "candidate. Brackets hold 95% bootstrap intervals.",
            "## Accuracy and speed",
            self._accuracy_table(),
            "![Accuracy against speed](accuracy_and_speed.png)",
            "Speed counts queries and candidates, with the model already loaded. "
            f"{self.peer}'s accuracy is that of {self.peer_precision}, and its speed that of its fastest precision "
            f"on a sample: sentences a second were {speeds}.",
            f"## Difference from {self.peer}",
            "In MAP, with the p-value of a two-sided paired randomisation test over the queries.",
            self._difference_table(),
            "## What each source of similarity adds",
            "Test MAP. Each row has its own classifier, fitted on the pair's train. `vectors` are the Procrustes "
            "alignment's.",
            self._source_table(),
        ]
        return "\n\n".join(sections) + "\n"

    def _accuracy_table(self) -> str:
        points = self.points()
        rows = [
            [name, *map(with_interval, row), round(points[name][0]), f"{points[name][0] / points[self.peer][0]:.0f}×"]
            for name, row in _rows(self.systems).items()
        ]
        return table(["Test MAP", *self.systems, "Sentences a second", f"Against {self.peer}"], rows)

    def _difference_table(self) -> str:
        def difference(ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> str:
            return with_p_value(ours["map"] - theirs["map"], ours["p_value"])

        rows = _rows(self.systems)
        theirs = rows.pop(self.peer)
        return table(["", *self.systems], ([name, *map(difference, row, theirs)] for name, row in rows.items()))

    def _source_table(self) -> str:
        rows = [[name, *(f"{one['map']:.4f}" for one in row)] for name, row in _rows(self.sources).items()]
        return table(["Sources", *self.sources], rows)


def _rows(by_pair: Mapping[str, Mapping[str, Mapping[str, Any]]]) -> dict[str, list[Mapping[str, Any]]]:
    return {name: [own[name] for own in by_pair.values()] for name in next(iter(by_pair.values()))}
