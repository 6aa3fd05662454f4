"""Time and memory of pairrank beside LaBSE, in one run on an idle machine: `python benchmarks/speed.py DATA`."""

import gzip
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from timing import Cost, of_process

from pairrank.evaluation.tables import table

JOBS = Path(__file__).with_name("jobs.py")

Row = tuple[str, Cost, str]


def answer_of(*job: object) -> Any:
    return json.loads(subprocess.check_output([sys.executable, JOBS, *map(str, job)]))


def command(*arguments: object, langs: str, **options: Any) -> Cost:
    return of_process("-P", "-m", "pairrank", *arguments, "--langs", langs, **options)


def head(source: Path, count: int | None, folder: Path) -> Path:
    copy = folder / f"{count}.{source.name.removesuffix('.gz')}"
    with gzip.open(source) if source.suffix == ".gz" else source.open("rb") as file, copy.open("wb") as out:
        out.writelines(islice(file, count))
    return copy


def ranking(data: Path, scratch: Path, precision: str) -> Iterator[Row]:
    test = [data / "europarl" / "en-de" / f"test.{language}" for language in ("en", "de")]
    small = [head(test[0], 1, scratch), head(test[1], 100, scratch)]
    command("rank", *test, langs="en-de")  # warms the cache
    for name, files, repeats in (("5,000 × 5,000", test, 5), ("1 × 100", small, 9)):
        ours = command("rank", *files, langs="en-de", repeats=repeats)
        theirs = of_process(JOBS, "labse_rank", precision, *files)
        yield f"`pairrank rank`, {name}", ours, f"{theirs.seconds / ours.seconds:.0f}× LaBSE"
        yield f"LaBSE in {precision}, {name}", theirs, ""
        yield f"`Ranker.rank`, {name}", Cost(answer_of("loaded", "rank", *files, repeats**2 // 5)), ""
    command("mine", *small, langs="en-de")
    yield "`pairrank mine`, 5,000 × 5,000", command("mine", *test, langs="en-de"), ""
    for count in (5000, 50_000):
        files = [head(data / "europarl" / "en-fr" / f"all.{language}.gz", count, scratch) for language in ("en", "fr")]
        yield f"`pairrank rank`, en-fr, {count:,} × {count:,}", command("rank", *files, langs="en-fr"), ""


def scoring(data: Path, scratch: Path) -> Iterator[Row]:
    pairs = 20_000
    files = [head(data / "europarl" / "en-fr" / f"all.{language}.gz", pairs, scratch) for language in ("en", "fr")]
    cost = command("score", *files, langs="en-fr", repeats=3)
    yield f"`pairrank score`, en-fr, {pairs:,} pairs", cost, f"{pairs / cost.seconds:,.0f} pairs a second"
    cost = command("filter", *files, "--out", scratch / "kept", "--rejected", scratch / "rest", langs="en-fr")
    yield f"`pairrank filter`, en-fr, {pairs:,} pairs", cost, f"{pairs / cost.seconds:,.0f} pairs a second"
    cost = Cost(answer_of("loaded", "score", *files, 1))
    yield f"`Ranker.score`, en-fr, {pairs:,} pairs", cost, f"{pairs / cost.seconds:,.0f} pairs a second"


def training(data: Path, scratch: Path) -> Iterator[Row]:
    small, usual = (
        [head(data / "europarl" / "en-de" / f"train.{language}", count, scratch) for language in ("en", "de")]
        for count in (500, 20_000)
    )
    large = [head(data / "europarl" / "en-fr" / f"all.{language}.gz", None, scratch) for language in ("en", "fr")]
    command("train", *small, "--out", scratch / "model", langs="en-de")  # compiles the kernels
    for name, files, langs in (("500", small, "en-de"), ("20,000", usual, "en-de"), ("195,179", large, "en-fr")):
        yield (
            f"`pairrank train`, {langs}, {name} pairs",
            command("train", *files, "--out", scratch / "model", langs=langs),
            "",
        )


def study(scratch: Path) -> Iterator[Row]:
    if Path("outputs/europarl/featurizers/en-de").exists():
        yield "`study` features, 1,000 × 5,000 tagged sentences", of_process(JOBS, "study_features"), ""
    vectors = "spacy:en_core_web_lg", "spacy:pl_core_news_md"
    options = "--method", "vecmap", "--max-words", 20_000, "--out", scratch / "aligned"
    yield "`pairrank align --method vecmap`, en-pl, all tries", command("align", *vectors, *options, langs="en-pl"), ""


def print_rows(rows: list[Row]) -> None:
    cells = [
        [job, f"{seconds:.2f} s" if seconds > 0.1 else f"{1000 * seconds:.1f} ms", megabytes, note]
        for job, (seconds, megabytes), note in rows
    ]
    print(table(["Job", "Time", "Peak MB", ""], cells))


def main(data: Path) -> None:
    speeds = answer_of("labse_speeds", *sorted((data / "europarl" / "en-de").glob("test.*")))
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        rows = [
            *ranking(data, scratch, max(speeds, key=speeds.get)),
            *scoring(data, scratch),
            *training(data, scratch),
            *study(scratch),
        ]
    print_rows(rows)
    print("\nLaBSE, sentences a second:", ", ".join(f"{speed:.1f} in {name}" for name, speed in speeds.items()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
