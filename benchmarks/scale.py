"""Large files, mining and the index, on an idle machine: `python benchmarks/scale.py DATA`."""

import gzip
import shutil
import sys
import tempfile
from collections.abc import Iterator
from itertools import repeat
from pathlib import Path
from xml.sax.saxutils import escape

from speed import Row, answer_of, command, head, print_rows
from timing import Cost

TMX_BYTES = 500_000_000


def pairs_of(folder: Path) -> Iterator[tuple[str, str]]:
    sides = (gzip.open(folder / f"all.{language}.gz", "rt", newline="\n") for language in ("en", "fr"))  # noqa: SIM115
    return ((source.rstrip("\n"), target.rstrip("\n")) for source, target in zip(*sides, strict=True))


def repeated(folder: Path) -> Iterator[tuple[str, str]]:
    """The corpus over and over. No batch holds a pair twice for that, and nothing is kept between batches."""
    return (pair for _ in repeat(None) for pair in pairs_of(folder))


def write_tsv(path: Path, folder: Path, count: int) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{pair[0]}\t{pair[1]}\n" for _, pair in zip(range(count), repeated(folder), strict=False))
    return path


def write_tmx(path: Path, folder: Path) -> int:
    with path.open("wb") as file:
        file.write(b'<?xml version="1.0"?>\n<tmx version="1.4"><header srclang="en"/><body>\n')
        for count, pair in enumerate(repeated(folder), 1):
            sides = zip(("en", "fr"), map(escape, pair), strict=True)
            variants = "".join(f'<tuv xml:lang="{language}"><seg>{text}</seg></tuv>' for language, text in sides)
            file.write(f'<tu tuid="{count}">{variants}</tu>\n'.encode())
            if file.tell() >= TMX_BYTES:
                break
        file.write(b"</body></tmx>\n")
    return count


def streaming(folder: Path, scratch: Path) -> Iterator[Row]:
    def rate(count: int, cost: Cost) -> str:
        return f"{count / cost.seconds:,.0f} pairs a second"

    command("score", write_tsv(scratch / "a.tsv", folder, 5000), "--explain", langs="en-fr")  # warms the cache
    usual = command("score", write_tsv(scratch / "a.tsv", folder, 200_000), langs="en-fr", repeats=3)
    yield "`score`, 200,000 rows", usual, rate(200_000, usual)
    for suffix in ("jsonl", "csv", "xlsx"):
        command("filter", scratch / "a.tsv", "--threshold", 0, "--out", scratch / f"a.{suffix}", langs="en-fr")
    for suffix in ("tsv", "jsonl", "csv", "xlsx"):
        cost = command("filter", scratch / f"a.{suffix}", "--out", scratch / "kept", langs="en-fr")
        yield f"`filter`, 200,000 rows of {suffix}", cost, rate(200_000, cost)
    (scratch / "shards").mkdir()
    for part in range(10):
        shutil.copy(scratch / "a.tsv", scratch / "shards" / f"{part}.tsv")
    large = command("score", write_tsv(scratch / "a.tsv", folder, 2_000_000), langs="en-fr")
    assert large.megabytes
    assert usual.megabytes
    growth = f"{large.seconds / usual.seconds:.1f}× the time, {large.megabytes / usual.megabytes:.2f}× the memory"
    yield "`score`, 2,000,000 rows", large, growth
    cost = command("score", scratch / "shards", "--out", scratch / "scored", "--cluster", "local", langs="en-fr")
    yield "`score --cluster local`, 10 shards of 200,000", Cost(cost.seconds), rate(2_000_000, cost)
    count = write_tmx(scratch / "a.tmx", folder)
    cost = command(
        "filter", scratch / "a.tmx", "--out", scratch / "kept", "--rejected", scratch / "rest", langs="en-fr"
    )
    yield f"`filter`, a 500 MB TMX of {count:,} units", cost, rate(count, cost)


def searching(data: Path, scratch: Path) -> Iterator[Row]:
    files = [head(data / "europarl" / "en-fr" / f"all.{language}.gz", None, scratch) for language in ("en", "fr")]
    index, query = scratch / "index", head(files[0], 1, scratch)
    yield "`index`, 195,179 lines", command("index", files[1], "--out", index, langs="en-fr"), ""
    yield "`rank`, 1 query against that index", command("rank", query, index, langs="en-fr", repeats=5), ""
    median, slow = answer_of("index_latency", files[0], index)
    yield "`Ranker.rank`, 1 query against it, loaded", Cost(median), f"nine in ten within {1000 * slow:.0f} ms"
    german = [data / "europarl" / "en-de" / f"test.{language}" for language in ("de", "en")]
    for name, sides in (("en-fr", files), ("de-en among en-fr's English", [*german, files[0]])):
        pruned, whole, seconds, whole_seconds = answer_of("index_recall", *sides)
        note = (
            f"holds {pruned:.2%} against {whole:.2%}, so {pruned / whole:.2%}; {whole_seconds / seconds:.0f}× as fast"
        )
        yield f"A shortlist beside exhaustive search, {name}", Cost(seconds), note
    cost = command("mine", *files, langs="en-fr", output=scratch / "mined")
    sources, targets = (file.read_bytes().split(b"\n") for file in files)
    mined = [
        [int(line) - 1 for line in row.split(b"\t")[:2]] for row in (scratch / "mined").read_bytes().split(b"\n")[1:-1]
    ]
    true = set(zip(sources, targets, strict=True))
    right = sum((sources[source], targets[target]) in true for source, target in mined)
    yield "`mine`, 195,179 × 195,179", cost, f"{len(mined):,} pairs, {right / len(mined):.1%} of them the corpus's"


def main(data: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        print_rows([*streaming(data / "europarl" / "en-fr", Path(name)), *searching(data, Path(name))])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
