"""Accuracy and time of `pairrank rank --rerank` with LaBSE: `python benchmarks/rerank.py DATA`."""

import sys
import tempfile
from pathlib import Path

import numpy as np
from speed import answer_of
from timing import of_process

from pairrank.embeddings.checkpoint import LABSE
from pairrank.evaluation.tables import table


def measure(folder: Path, language: str, output: Path, speeds: dict[str, float]) -> list[object]:
    files = [folder / f"test.{side}" for side in ("en", language)]
    options = "--langs", f"en-{language}", "--rerank", LABSE
    cost = of_process("-P", "-m", "pairrank", "rank", *files, *options, output=output)
    query, place, candidate = np.loadtxt(output, int, None, "\t", skiprows=1, usecols=(0, 1, 2), unpack=True)
    ours, theirs = np.sum(1 / place[query == candidate]) / query.max(), answer_of("labse_map", *files)
    speed = 2 * query.max() / cost.seconds
    ratios = (f"{speed / own:.1f}×" for own in (max(speeds.values()), speeds["float32"]))
    return [folder.name, f"{ours:.4f}", f"{theirs:.4f}", f"{cost.seconds:.0f} s", cost.megabytes, *ratios]


def main(data: Path) -> None:
    folders = {code: data / "europarl" / f"en-{code}" for code in ("de", "it", "pl")}
    speeds = answer_of(
        "labse_speeds", *(own / f"test.{side}" for code, own in folders.items() for side in ("en", code))
    )
    with tempfile.TemporaryDirectory() as scratch:
        rows = [measure(folder, code, Path(scratch, "ranked"), speeds) for code, folder in folders.items()]
    print(table(["", "MAP", "LaBSE's MAP", "Time", "Peak MB", "Against LaBSE at its fastest", "In float32"], rows))
    print("\nLaBSE, sentences a second:", ", ".join(f"{speed:.1f} in {name}" for name, speed in speeds.items()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
