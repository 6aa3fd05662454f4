"""The params, and where a run keeps its files."""

import csv
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from pairrank.corpus.languages import parse_languages
from pairrank.corpus.splits import Corpus, read_split

PARAMS = Path("params.yaml")
CLASSICS = Path("outputs", "classics")
FEATURE_SETS = ("study", "full")


@dataclass(frozen=True)
class Run:
    params: dict[str, Any]

    @classmethod
    def here(cls) -> "Run":
        return cls(YAML(typ="safe").load(PARAMS))

    @property
    def seed(self) -> int:
        return int(self.params["seed"])

    @property
    def signature(self) -> str:
        return f"pairrank {version('pairrank')}, seed {self.seed}"

    @property
    def classics(self) -> dict[str, Any]:
        """The params of `make classics`."""
        return dict(YAML(typ="safe").load(Path("classics") / PARAMS))

    def path(self, *parts: str) -> Path:
        return Path("outputs", self.params["dataset"], *parts)

    def folder(self, *parts: str) -> Path:
        """`path`, created."""
        self.path(*parts).mkdir(parents=True, exist_ok=True)
        return self.path(*parts)

    def report_path(self, *parts: str) -> Path:
        return Path("reports", self.params["dataset"], *parts)

    def fetched(self, pair: str, setting: str) -> Any:
        """A pair's setting, with local files in place of addresses."""
        return read_json(self.path("inputs", pair, setting, "value.json"))

    def budget(self, name: str) -> dict[str, Any]:
        """The settings of one of the transformer's budgets."""
        return dict(self.params["transformer"]["budgets"][name])

    def split(self, pair: str, split: str) -> Corpus:
        return read_split(self.path("splits", pair), split, parse_languages(pair))


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def write_json(path: Path, value: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])
