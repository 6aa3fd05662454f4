"""TSV and CSV as people save them."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, islice, starmap
from typing import Any, BinaryIO

from pairrank.corpus.formats.columns import Table, find_header, usual_width
from pairrank.corpus.formats.rows import Reading, Row, Write, added_text
from pairrank.corpus.limits import MAX_LINE
from pairrank.corpus.text import TextStream
from pairrank.corpus.tsv import as_no_formula, one_line

_SAMPLE_LINES = 1000
_MOST_LINES_A_PAIR, _MOST_LINES_A_DOCUMENT = 200, 100_000
_QUOTED = re.compile('"(?:[^"]|"")*"')
# The csv module ends a row at a carriage return. No decoder makes this surrogate, so it can stand in for one.
_RETURN = "\udc0d"


class Delimited(Table):
    """Tab-separated, or CSV if its name, a header row or rows of one width say so: any sentence may hold a comma."""

    def __init__(self, text: TextStream, reading: Reading, is_csv: bool) -> None:
        super().__init__(text.name)
        self._text, sample = text, text.first_lines(_SAMPLE_LINES)
        has_tabs = 2 * sum("\t" in line for line in sample) > sum(bool(line.strip()) for line in sample)
        self.delimiter = "\t" if has_tabs and not is_csv else max("\t;|,", key=lambda mark: _evenness(sample, mark))
        filled = sum(bool(line.strip()) for line in sample[:100])
        is_even = _evenness(sample, self.delimiter) >= max(0.9 * filled, 5 if self.delimiter == "," else 2)
        is_even = is_even and not reading.text_headings
        if not (is_csv or is_even or find_header(_cells(sample[:20], self.delimiter, True), reading)[0]):
            self.delimiter = "\t"
        self.format = "tsv" if self.delimiter == "\t" else "csv"
        self._is_quoted = is_csv or self.format == "csv" or _is_quoted_by_a_spreadsheet(sample)
        self.lay_out(_cells(sample, self.delimiter, self._is_quoted), reading)
        most_lines = _MOST_LINES_A_DOCUMENT if reading.text_headings else _MOST_LINES_A_PAIR
        csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
        self._records = _records(text.lines(), self.delimiter, self._is_quoted, self.width, most_lines)
        self._above = [raw for _, _, raw in islice(self._records, len(self.above))]

    def rows(self) -> Iterator[Row]:
        return starmap(self.row, self._records)

    @contextmanager
    def writer(self, file: BinaryIO, headings: Sequence[str]) -> Iterator[Write]:
        form = self._text.form

        def line(raw: str, cells: Sequence[str], added: Sequence[Any]) -> str:
            if self.format == "csv" and (guarded := list(map(as_no_formula, cells))) != cells:
                raw = csv_line(guarded, self.delimiter)
            if not added:
                return raw + form.line_end
            more = ["", *[""] * (self.width - len(cells)), *(form.writable(added_text(cell)) for cell in added)]
            tail = csv_line(more, self.delimiter) if self._is_quoted else "\t".join(map(one_line, more))
            return raw + tail + form.line_end

        def write(batch: Sequence[Row], chosen: Mapping[int, Sequence[Any]]) -> None:
            file.write(form.encode("".join(line(batch[at].record, batch[at].cells, own) for at, own in chosen.items())))

        above = list(zip(self._above, self.above, strict=True))[-1 if headings else 0 :]
        file.write(form.encode(form.byte_order_mark + "".join(line(*row, headings) for row in above)))
        yield write


def csv_line(cells: Iterable[str], delimiter: str) -> str:
    line = io.StringIO()
    csv.writer(line, delimiter=delimiter).writerow(cells)
    return line.getvalue().removesuffix("\r\n")


def _records(
    lines: Iterable[str], delimiter: str, is_quoted: bool, width: int | None, most_lines: int = _SAMPLE_LINES
) -> Iterator[tuple[int, list[str], str]]:
    """Each row's first line, its cells and its text. A quotation mark that opens no well-formed cell is text.

    So one stray mark never swallows the rows below it.
    """
    ahead: deque[str] = deque()
    remaining, number, opening = iter(lines), 1, delimiter + '"'
    while (line := ahead.popleft() if ahead else next(remaining, None)) is not None:
        raw, count = line.removesuffix("\r"), 1
        cells = raw.split(delimiter)
        is_opened = '"' in raw and (opening in raw or raw.startswith('"'))
        if is_opened and (is_quoted or any(cell.count('"') % 2 for cell in cells)):
            ahead.extend(islice(remaining, most_lines - len(ahead)))
            quoted, used = _quoted_row(chain([line], ahead), delimiter)
            # In plain TSV, only a line break within quotation marks shows that they are a spreadsheet's.
            is_cell = is_quoted or (used > 1 and "\t" not in "".join(quoted))
            if quoted and is_cell and (used == 1 or width in (None, len(quoted))):
                cells, count = quoted, used
                raw = "\n".join([line, *(ahead.popleft() for _ in range(used - 1))]).removesuffix("\r")
        yield number, cells, raw
        number += count


def _quoted_row(lines: Iterable[str], delimiter: str) -> tuple[list[str], int]:
    masked = (line.removesuffix("\r").replace("\r", _RETURN) + "\n" for line in lines)
    reader = csv.reader(masked, delimiter=delimiter, strict=True)
    try:
        return [cell.replace(_RETURN, "\r") for cell in next(reader)], reader.line_num
    except csv.Error:
        return [], 0


def _cells(sample: Sequence[str], delimiter: str, is_quoted: bool) -> list[list[str]]:
    return [cells for _, cells, _ in _records(sample, delimiter, is_quoted, None)]


def _evenness(sample: Sequence[str], delimiter: str) -> int:
    rows = _cells(sample[:100], delimiter, True)
    # With the wrong delimiter, a quoted cell's marks are left over.
    widths = Counter(len(row) for row in rows if not any(cell.startswith('"') and cell.count('"') % 2 for cell in row))
    return widths[width] if (width := usual_width(rows)) > 1 else 0


def _is_quoted_by_a_spreadsheet(sample: Sequence[str]) -> bool:
    """In TSV, quotation marks are text, unless every one of them is a spreadsheet's and some cannot be text."""
    rows = [cells for _, cells, raw in _records(sample, "\t", False, None) if "\n" not in raw]
    cells = [cell for row in rows for cell in row if cell]
    marked = [cell for cell in cells if '"' in cell]
    if not marked or not all(map(_QUOTED.fullmatch, marked)):
        return False
    return any('""' in cell[1:-1] for cell in marked) or (len(rows) > 1 and len(marked) == len(cells))
