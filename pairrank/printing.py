"""What the commands print: rankings, mined pairs and counts."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import quote

from pairrank.corpus.documents import Documents
from pairrank.corpus.formats.writing import json_line, printable
from pairrank.corpus.limits import MAX_CHARACTERS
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
        print_text(line for own in rankings for line in _trec_lines(own.line, own.matches, own.lines))
        return
    rows = (
        (line, place, lines[candidate], score, query, texts[candidate])
        for line, query, matches, lines, texts in rankings
        for place, (candidate, score) in enumerate(matches, 1)
    )
    print_rows(_RANKING, rows, kind)


def print_hits(queries: Documents, hits: "Sequence[list[Match]]", documents: Documents, kind: str) -> None:
    """As rankings, with the ids too if either side has them. In a run, ids take the place of the lines."""
    query_ids, ids = queries.ids or queries.lines, documents.ids or documents.lines
    if kind == "trec":
        print_text(line for query, own in zip(query_ids, hits, strict=True) for line in _trec_lines(query, own, ids))
        return
    header = [*_RANKING, *["query_id", "candidate_id"] * bool(queries.ids or documents.ids)]
    rows = (
        (line, place, documents.lines[hit], score, _cut(query), _cut(documents.texts[hit]), str(own_id), str(ids[hit]))
        for line, query, own_id, own in zip(queries.lines, queries.texts, query_ids, hits, strict=True)
        for place, (hit, score) in enumerate(own, 1)
    )
    print_rows(header, (row[: len(header)] for row in rows), kind)


def print_labels(names: Sequence[str], files: Sequence[Documents], labels: Iterable[str], kind: str) -> None:
    has_ids, remaining = any(own.ids for own in files), iter(labels)
    header = ["line", "label", "text", *["id"] * has_ids, *["file"] * (len(files) > 1)]
    rows = (
        (line, next(remaining), _cut(text), *[own_id] * has_ids, name)[: len(header)]
        for name, own in zip(names, files, strict=True)
        for line, text, own_id in zip(own.lines, own.texts, own.ids or repeat(""), strict=False)
    )
    print_rows(header, rows, kind)


def print_rows(header: Sequence[str], rows: Iterable[Sequence[Any]], kind: str) -> None:
    """The lines, ranks and scores come before the texts."""
    numbers = ["%.6f" if name == "score" else "%d" for name in header if name.endswith(("line", "rank", "score"))]
    if kind == "jsonl":
        rounded = ([round(own, 6) if type(own) is float else own for own in row] for row in rows)
        print_text(json_line(dict(zip(header, row, strict=True))) for row in rounded)
        return
    pattern = "\t".join(numbers + ["%s"] * (len(header) - len(numbers))) + "\n"
    lines = (pattern % (*row[: len(numbers)], *map(cell, row[len(numbers) :])) for row in rows)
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


def _trec_lines(query: object, matches: "list[Match]", ids: Sequence[object]) -> Iterator[str]:
    """trec_eval sorts by score and ignores the rank, so a score that would tie is lowered by a millionth."""
    millionths = sys.maxsize
    for place, (candidate, score) in enumerate(matches, 1):
        millionths = min(round(score * 1e6), millionths - 1)
        yield f"{_unspaced(query)} Q0 {_unspaced(ids[candidate])} {place} {millionths / 1e6:.6f} pairrank\n"


def _unspaced(name: object) -> str:
    return re.sub(r"\s", lambda space: quote(space[0]), str(name)) or "-"


def _cut(text: str) -> str:
    return text if len(text) <= MAX_CHARACTERS else f"{text[:MAX_CHARACTERS]} …"
