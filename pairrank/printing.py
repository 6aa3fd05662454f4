"""What the commands print: rankings, mined pairs and counts."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, NamedTuple

from pairrank.corpus.formats.writing import json_line, printable
from pairrank.corpus.tsv import cell

if TYPE_CHECKING:
    from pairrank.ranking.ranker import Match
    from pairrank.sifting import Counts

_RANKING = "query_line", "rank", "candidate_line", "score", "query", "candidate"


class Ranking(NamedTuple):
    """A query's matches, with the lines and the texts of the candidates that they point to."""

    line: int
    query: str
    matches: "list[Match]"
    lines: Sequence[int]
    texts: Sequence[str]


def print_rankings(rankings: Iterable[Ranking], kind: str) -> None:
    if kind == "trec":
        print_text(line for ranking in rankings for line in _trec_lines(ranking))
        return
    rows = (
        (line, place, lines[candidate], score, query, texts[candidate])
        for line, query, matches, lines, texts in rankings
        for place, (candidate, score) in enumerate(matches, 1)
    )
    print_rows(_RANKING, rows, kind)


def print_rows(header: Sequence[str], rows: Iterable[Sequence[Any]], kind: str) -> None:
    """Whole numbers come before the column `score`, and texts after it."""
    at = header.index("score")
    if kind == "jsonl":
        print_text(json_line(dict(zip(header, row, strict=True)) | {"score": round(row[at], 6)}) for row in rows)
        return
    pattern = "\t".join(["%d"] * at + ["%.6f"] + ["%s"] * (len(header) - at - 1)) + "\n"
    lines = (pattern % (*row[: at + 1], *map(cell, row[at + 1 :])) for row in rows)
    print_text(chain(["\t".join(header) + "\n"], lines))


def print_counts(shards: "Sequence[Counts]") -> None:
    total, reasons = sum(own.rows for own in shards), sum((Counter(own.rejected) for own in shards), Counter[str]())
    lines = [(total - reasons.total(), "kept"), (reasons.total(), "rejected")]
    lines += [(count, f"  {kind}") for kind, count in reasons.most_common()]
    print_text(f"{count:>{len(str(total))}} {label}\n" for count, label in lines)


def print_text(lines: Iterable[str]) -> None:
    remaining = iter(lines)
    while batch := "".join(islice(remaining, 256)):
        sys.stdout.buffer.write(printable(batch))


def _trec_lines(ranking: Ranking) -> Iterator[str]:
    """trec_eval sorts by score and ignores the rank, so a score that would tie is lowered by a millionth."""
    millionths = sys.maxsize
    for place, (candidate, score) in enumerate(ranking.matches, 1):
        millionths = min(round(score * 1e6), millionths - 1)
        yield f"{ranking.line} Q0 {ranking.lines[candidate]} {place} {millionths / 1e6:.6f} pairrank\n"
