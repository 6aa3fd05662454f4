"""The transformer baselines beside the cheap models, on the same lists, and beside the published figures."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pairrank.evaluation import published
from pairrank.evaluation.metrics import mean_average_precision, paired_p_value, ranking_metrics
from pairrank.evaluation.tables import table, title, with_interval, with_p_value

FINE_TUNED = ("weighted", "downsampled")
_GROUPS = (*FINE_TUNED, "untrained", "layers", "cheap")


@dataclass(frozen=True)
class TransformerReport:
    """`training` goes by model. `results` go by group of scorers, then by scorer, then by pair."""

    name: str
    budget: str
    settings: Mapping[str, Any]
    trained_on: str
    signature: str
    training: Mapping[str, Mapping[str, Any]]
    results: Mapping[str, Mapping[str, Mapping[str, Mapping[str, Any]]]]

    @cached_property
    def ranks(self) -> dict[str, dict[str, np.ndarray]]:
        return {
            name: {pair: np.array(ranked["ranks"]) for pair, ranked in own.items()}
            for group in _GROUPS
            for name, own in self.results[group].items()
        }

    @property
    def pairs(self) -> list[str]:
        return list(self.ranks["weighted"])

    def headline(self) -> dict[str, Any]:
        return {
            pair: {name: ranking_metrics(self.ranks[name][pair])["map"] for name in FINE_TUNED} for pair in self.pairs
        }

    def markdown(self) -> str:
        ranked, schedule = self.results["weighted"]["weighted"][self.trained_on], self.settings["schedule"]
        candidates = ranked["candidates"]
        sections = [
            f"# Transformer baselines: the `{self.budget}` budget",
            f"Written by `make transformers` ({self.signature}), with `{self.name}`.",
            "## Test",
            f"For {len(ranked['ranks']):,} test queries a language, the true translation is shuffled in among the "
            f"{candidates - 1:,} wrong ones that soft word matching finds closest. Each scorer ranks these same lists "
            f"by its own score alone; chance is a MAP of {mean_average_precision(np.arange(1, candidates + 1)):.3f}. "
            "Brackets hold 95% bootstrap intervals. The cross-encoders and the study's classifiers were trained only "
            f"on {self.trained_on}; pairrank's default model saw de, it, pl and fr. `untrained` is the cross-encoder "
            "before its first step, with a random head, and the layer cosines use the pretrained encoder as it is.",
            self._test_table(),
            "Published figures are those of Bui, Langenbahn and Sabel (2021), from 100 queries against all 5,000 "
            "candidates, after 19,000 steps on a GPU; those of the layers are from their validation set. A list that "
            "is shorter than the pool is easier, except for scorers that are built on soft matching.",
            "## Difference from the weighted cross-encoder",
            "In MAP, with the p-value of a two-sided paired randomisation test over the queries.",
            self._difference_table(),
            "## Budget",
            f"Pairs are cut to {self.settings['max_tokens']} tokens and padded only to a batch's longest. The "
            f"embeddings are {'frozen' if schedule['frozen_embeddings'] else 'trained too'}, the peak learning rate is "
            f"{schedule['learning_rate']:g} ({schedule['head_learning_rate']:g} for the head), and dropout is "
            f"{schedule['dropout']:g}.",
            self._cost_table(),
            "![Training loss](loss.png)",
        ]
        return "\n\n".join(sections) + "\n"

    def _title(self, name: str) -> str:
        return title(name) if name in self.results["cheap"] else f"Transformer, {name}"

    def _test_table(self) -> str:
        rows = [
            [
                self._title(name),
                *(with_interval(ranking_metrics(own[pair])) if pair in own else None for pair in self.pairs),
                published.table_cell(name, self.pairs),
            ]
            for name, own in self.ranks.items()
        ]
        return table(["Test MAP", *self.pairs, "Published"], rows)

    def _difference_table(self) -> str:
        def difference(name: str, pair: str) -> str:
            ours, theirs = self.ranks[name][pair], self.ranks["weighted"][pair]
            gap = mean_average_precision(ours) - mean_average_precision(theirs)
            return with_p_value(gap, paired_p_value(ours, theirs))

        names = ["downsampled", *self.results["cheap"]]
        return table(
            ["", *self.pairs], ([self._title(name), *(difference(name, pair) for pair in self.pairs)] for name in names)
        )

    def _cost_table(self) -> str:
        def row(name: str, own: Mapping[str, Any]) -> list[object]:
            lists = self.results[name][name][self.trained_on]
            scored = len(lists["ranks"]) * lists["candidates"] / lists["seconds"]
            rates = own["seconds"] / 60, own["pairs"] / own["seconds"], scored
            return [self._title(name), own["hardware"], own["steps"], own["pairs"], *(f"{rate:.1f}" for rate in rates)]

        header = ["", "Hardware", "Steps", "Pairs", "Minutes to train", "Pairs a second", f"Scoring {self.trained_on}"]
        return table(header, (row(*item) for item in self.training.items()))
