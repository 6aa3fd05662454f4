"""Run the experiments of one classic method, or the document task."""

import importlib
from pathlib import Path

from pairrank.corpus.text import read_lines
from pairrank.pipeline.run import CLASSICS, Run, write_json


def main(run: Run, name: str) -> None:
    experiment = importlib.import_module(f"pairrank.evaluation.classics.{name}")
    translations = [read_lines(CLASSICS / "translations.fr", ["fr"])] if name == "lsi" else []
    results = experiment.measure(Path(run.classics["corpora"]), run.classics[name], run.seed, *translations)
    write_json(CLASSICS / f"{name}.json", results)
