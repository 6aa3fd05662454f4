"""The tables of filtering and mining, beside a sentence encoder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pairrank.corpus.limits import THRESHOLD
from pairrank.evaluation.tables import table


@dataclass(frozen=True)
class NearMissReport:
    """`filtering` goes by test set, and `noisy_training` by the share of wrong pairs."""

    peer: str
    signature: str
    settings: Mapping[str, Any]
    filtering: Mapping[str, Mapping[str, Any]]
    mining: Sequence[Mapping[str, Any]]
    noisy_training: Mapping[str, Mapping[str, float]]

    def headline(self) -> dict[str, Any]:
        return {
            "filtering": {
                name: {"auc": round(own["auc"]["all kinds"], 4), "ece": round(own["default"]["calibration error"], 4)}
                for name, own in self.filtering.items()
            },
            "mining_f1": {f"{own['pair']}, {own['lines']} lines": round(own["plain"]["f1"], 4) for own in self.mining},
        }

    def markdown(self) -> str:
        sections = [
            f"# Filtering and mining beside {self.peer}",
            f"Written by `make compare` ({self.signature}), with no model unless stated.",
            "## Near misses",
            f"The AUC of all true test pairs against up to {self.settings['of_each_kind']} of each kind whose target "
            f"is spoiled; `all kinds` weighs the kinds equally. Brackets hold the AUC of {self.peer}'s cosine, on the "
            f"first {self.settings['encoded_of_each_kind']} of each kind. The spoilers are those of "
            "`evaluation/spoilers.py`, which no model is trained on.",
            self._auc_table(),
            f"## At the default threshold of {THRESHOLD}",
            "The calibration error is the expected one, in ten equal bins, with half of the pairs true, a quarter "
            "spoiled and a quarter random. The test sets' own misaligned pairs count as clean.",
            self._default_table(),
            "## Mining",
            "The first lines of the sources against the last lines of the targets. pairrank has its default threshold. "
            f"{self.peer} has LASER's ratio margin, and the threshold that is best on the answers.",
            self._mining_table(),
            "## Training on a noisy corpus",
            "`train` on the training pairs, with a share of their targets shuffled, measured on the clean test set.",
            table(
                ["Wrong pairs", *next(iter(self.noisy_training.values()))],
                ([share, *(f"{value:.4f}" for value in own.values())] for share, own in self.noisy_training.items()),
            ),
        ]
        return "\n\n".join(sections) + "\n"

    def _auc_table(self) -> str:
        def cell(own: Mapping[str, Any], kind: str) -> str | None:
            return f"{own['auc'][kind]:.3f} ({own['peer_auc'][kind]:.2f})" if kind in own["auc"] else None

        kinds = dict.fromkeys(kind for own in self.filtering.values() for kind in own["auc"])
        return table(
            ["AUC", *self.filtering], ([kind, *(cell(own, kind) for own in self.filtering.values())] for kind in kinds)
        )

    def _default_table(self) -> str:
        columns = [own["default"] for own in self.filtering.values()]
        return table(["", *self.filtering], ([name, *(f"{own[name]:.4f}" for own in columns)] for name in columns[0]))

    def _mining_table(self) -> str:
        header = ["", "Lines", "With a partner", "F1", "Precision", "Recall", "F1 with --adapt", f"{self.peer}'s F1"]
        rows = (
            [own["pair"], own["lines"], own["answers"], *own["plain"].values(), own["adapted"]["f1"], own["peer_f1"]]
            for own in self.mining
        )
        return table(header, rows)
