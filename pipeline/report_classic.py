"""Write the tables and plots of one classic method, or of the document task."""

import importlib
from pathlib import Path

from pairrank.pipeline.run import CLASSICS, Run, read_json


def main(run: Run, name: str) -> None:
    folder = Path("reports", "classics", name)
    folder.mkdir(parents=True, exist_ok=True)
    experiment = importlib.import_module(f"pairrank.evaluation.classics.{name}")
    title, *sections = experiment.report(read_json(CLASSICS / f"{name}.json"), folder)
    origin = f"Written by `make classics` ({run.signature}). [The docs](../../../docs/classics.md) discuss the results."
    (folder / "README.md").write_text("\n\n".join([title, origin, *sections]) + "\n", encoding="utf-8")
