"""The probability that a pair is a true translation, from one small network for each way of being wrong.

Each network gives the log-odds of a true pair against its own fault, at even odds. So the odds against all faults
together follow from the faults' shares, and each fault's part in a low score is known.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pairrank.features.checks import Checks, run_checks
from pairrank.features.featurizer import Featurizer, pick_columns
from pairrank.features.linked import LinkedPairs
from pairrank.ranking.classifiers import Network

# After these, it no longer matters how the words match.
SWEEPING_FAULTS = ("damage", "copy", "language")
# These leave the words well matched, so the ranking classifier overlooks them.
HIDDEN_FAULTS = ("number", "negation", *SWEEPING_FAULTS)


class Findings(NamedTuple):
    """`against` goes by pair and fault: the log-odds of that fault against a true pair."""

    pairs: LinkedPairs
    languages: Sequence[str | None]
    checks: Checks
    faults: Sequence[str]
    against: np.ndarray

    def log_odds(self) -> np.ndarray:
        blank = np.diff(self.pairs.layout.starts).reshape(-1, 2).min(axis=1) == 0
        return np.where(blank, -np.inf, -np.logaddexp.reduce(self.against, axis=1)).astype(np.float32)

    def penalties_and_ceilings(self) -> np.ndarray:
        """What these faults take from the log-odds of a pair that matches well, and the most that they leave it."""
        sweeping = np.logaddexp.reduce(self.against[:, np.isin(self.faults, SWEEPING_FAULTS)], axis=1)
        penalties = np.logaddexp.reduce(self.against, axis=1, initial=0)
        return np.stack([penalties, np.where(sweeping > 0, -sweeping, np.inf)])


@dataclass(frozen=True, eq=False)
class Checker:
    """`tokens` tells words that are in order from lost ones. `shares` are the faults' among all wrong pairs."""

    tokens: Network
    faults: tuple[str, ...]
    shares: tuple[float, ...]
    networks: tuple[Network, ...]

    def examine(
        self,
        featurizer: Featurizer,
        pairs: LinkedPairs,
        languages: Sequence[str | None],
        faults: Sequence[str] | None = None,
    ) -> Findings:
        # Varieties of one language, such as en-GB and en-US, may well be alike.
        is_one_language = languages[0] is not None and languages[0] == languages[1]
        asked = [
            fault
            for fault in self.faults
            if fault in (faults or self.faults) and not (is_one_language and fault == "copy")
        ]
        checks = run_checks(featurizer, pairs, languages, self.tokens.log_odds)
        against = np.empty((len(pairs), len(asked)), np.float32)
        for column, fault in enumerate(map(self.faults.index, asked)):
            rows = pick_columns(checks.rows, checks.names, self.networks[fault].features)
            against[:, column] = np.log(self.shares[fault]) - self.networks[fault].log_odds(rows)
        return Findings(pairs, languages, checks, asked, against)
