"""`search` beside LaBSE, and fitting the classic spaces, on an idle machine: `python benchmarks/search.py DATA`."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from speed import JOBS, Row, answer_of, command, head, print_rows
from timing import of_process

TASKS = {
    "de": ("de", "XQuAD de, 1,190 × 240"),
    "zh": ("zh", "XQuAD zh, 1,190 × 240"),
    "few": ("fr", "about 100 × 100 speeches"),
    "many": ("fr", "1,000 × 5,000 speeches"),
}


def searching(data: Path, scratch: Path) -> Iterator[Row]:
    answer_of("write_tasks", data, scratch)
    speeds = answer_of("labse_speeds", scratch / "de.queries")
    precision = max(speeds, key=speeds.get)
    for name, (language, label) in TASKS.items():
        files = [scratch / f"{name}.{part}" for part in ("queries", "documents", "answers")]
        ours = command("search", *files[:2], langs=f"en-{language}", repeats=3)
        if name == "many":  # LaBSE would take a quarter of an hour
            yield f"`search`, {label}", ours, ""
            continue
        theirs = of_process(JOBS, "labse_search", precision, *files)
        yield f"`search`, {label}", ours, f"{theirs.seconds / ours.seconds:.0f}× LaBSE in {precision}"


def fitting(data: Path, scratch: Path) -> Iterator[Row]:
    for count, methods in ((10_000, ["cca"]), (100_000, ["cca", "cl-lsi", "mds"])):
        files = [head(data / "europarl" / "en-fr" / f"all.{language}.gz", count, scratch) for language in ("en", "fr")]
        for method in methods:
            cost = command("train", *files, "--method", method, "--out", scratch / "model", langs="en-fr")
            yield f"`train --method {method}`, {count:,} pairs", cost, ""


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        print_rows([*searching(Path(sys.argv[1]), Path(name)), *fitting(Path(sys.argv[1]), Path(name))])
