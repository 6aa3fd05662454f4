"""Write rows in the format that they were read in, or in a table's."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from json import JSONEncoder
from typing import Any, BinaryIO

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.formats.delimited import csv_line
from pairrank.corpus.formats.rows import PairFile, Row, Write, added_text, as_text
from pairrank.corpus.tsv import as_no_formula, one_line


def open_writer(pairs: PairFile, file: BinaryIO, kind: str, headings: Sequence[str]) -> AbstractContextManager[Write]:
    if kind == pairs.format != "lines":
        return pairs.writer(file, headings)
    if kind == "xlsx":
        from pairrank.corpus.formats.workbook import workbook_writer

        return workbook_writer(pairs, file, headings)
    if kind not in ("lines", "tsv", "csv", "jsonl"):
        raise PairrankError(f"{pairs.name} is not {kind}: write its own format, or .tsv, .csv, .xlsx or .jsonl")
    return {"csv": _csv_writer, "jsonl": json_writer}.get(kind, tsv_writer)(pairs, file, headings)


def tsv_writer(pairs: PairFile, file: BinaryIO, headings: Sequence[str]) -> AbstractContextManager[Write]:
    """These rows go on to other tools as data, so their text stays as it came, but on one line."""

    def line(cells: list[str]) -> str:
        joined = "\t".join(cells)
        is_plain = joined.count("\t") < len(cells) and "\n" not in joined and "\r" not in joined
        return (joined if is_plain else "\t".join(map(one_line, cells))) + "\n"

    return _table_writer(pairs, file, headings, line)


@contextmanager
def json_writer(pairs: PairFile, file: BinaryIO, headings: Sequence[str]) -> Iterator[Write]:
    """A table with further columns also gives its `row`: an object if it has a header, and else a list."""
    header = list(map(as_text, pairs.above[-1])) if pairs.above else []
    has_names = len(set(header)) == pairs.width

    def line(row: Row, added: Sequence[Any]) -> str:
        record = {
            "line": row.line,
            "source": row.source,
            "target": row.target,
            **dict(zip(headings, added, strict=True)),
        }
        if pairs.width > 2 or row.fault:
            record["row"] = (
                dict(zip(header, row.cells, strict=True)) if has_names and len(row.cells) == len(header) else row.cells
            )
        return json_line(record)

    def write(batch: Sequence[Row], chosen: Mapping[int, Sequence[Any]]) -> None:
        file.write(printable("".join(line(batch[place], added) for place, added in chosen.items())))

    yield write


@contextmanager
def added_writer(file: BinaryIO) -> Iterator[Write]:
    """Writes only what is added to each row."""

    def write(_: Sequence[Row], chosen: Mapping[int, Sequence[Any]]) -> None:
        file.write(printable("".join("\t".join(map(added_text, added)) + "\n" for added in chosen.values())))

    yield write


def _csv_writer(pairs: PairFile, file: BinaryIO, headings: Sequence[str]) -> AbstractContextManager[Write]:
    file.write("\ufeff".encode())  # or Excel takes it for a code page
    return _table_writer(pairs, file, headings, lambda cells: csv_line(map(as_no_formula, cells), ",") + "\r\n")


@contextmanager
def _table_writer(
    pairs: PairFile, file: BinaryIO, headings: Sequence[str], joined: Callable[[list[str]], str]
) -> Iterator[Write]:
    def line(cells: Sequence[Any], added: Sequence[Any]) -> str:
        """At the table's width, so that each added cell lands in a column of its own."""
        texts = [*cells] if pairs.format in ("tsv", "csv", "lines") else [*map(as_text, cells)]
        texts += [""] * (pairs.width - len(cells))
        texts += map(added_text, added)
        return joined(texts)

    def write(batch: Sequence[Row], chosen: Mapping[int, Sequence[Any]]) -> None:
        # The header waits for the first batch, so that a file which is refused prints nothing.
        file.write(printable("".join([*above, *(line(batch[place].cells, own) for place, own in chosen.items())])))
        above.clear()

    above = [line(title, [""] * bool(headings)) for title in pairs.above[:-1]]
    above += [line(header, headings) for header in pairs.above[-1:]]
    yield write


_encode = JSONEncoder(ensure_ascii=False, default=str).encode


def json_line(record: Mapping[str, Any]) -> str:
    """Some readers end a line at these three, so they are escaped."""
    return _encode(record).replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029") + "\n"


def printable(text: str) -> bytes:
    return text.encode("utf-8", "replace")
