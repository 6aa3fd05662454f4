"""Excel workbooks: the values of one sheet."""

import datetime
import re
import shutil
import tempfile
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, BinaryIO

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.utils.escape import unescape

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.formats.columns import Table, find_header
from pairrank.corpus.formats.rows import PairFile, Reading, Row, Write, as_text

_SAMPLE_ROWS = 200
_MOST_ROWS, _LONGEST_CELL = 1_048_576, 32_767
# Excel writes these as _x000D_ and the like.
_ESCAPED = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


class Workbook(Table):
    format = "xlsx"

    def __init__(self, file: BinaryIO, name: str, reading: Reading) -> None:
        super().__init__(name)
        self._file = file
        with self._reading():
            self._book = openpyxl.load_workbook(file, read_only=True)
            samples = {sheet.title: list(islice(self._values(sheet), _SAMPLE_ROWS)) for sheet in self._book.worksheets}
        self.sheet = self._choose(samples, reading)
        self.lay_out(samples[self.sheet], reading)

    def rows(self) -> Iterator[Row]:
        """Blank rows keep their place, but those that only formatting leaves at the end are no rows."""
        last = len(self.above)
        with self._reading():
            for number, cells in islice(enumerate(self._values(self._book[self.sheet]), 1), last, None):
                if cells:
                    yield from (Row(blank, "", "", ()) for blank in range(last + 1, number))
                    # A cell cannot shift its neighbours here, so any width is in order.
                    cells += [None] * (self.width - len(cells))
                    yield self.row(number, cells[: self.width], None)._replace(cells=cells)
                    last = number

    def writer(self, file: BinaryIO, headings: Sequence[str]) -> Any:
        return workbook_writer(self, file, headings)

    def _values(self, sheet: Any) -> Iterator[list[Any]]:
        """A formula gives its last result, or if it has none its own text."""
        sheet.reset_dimensions()  # some programs state wrong ones
        results: Iterator[tuple[int, Any]] | None = None
        for number, row in enumerate(sheet.iter_rows()):
            values = [cell.value for cell in row]
            if any(cell.data_type == "f" for cell in row):
                if results is None:
                    computed = openpyxl.load_workbook(self._file, read_only=True, data_only=True)[sheet.title]
                    computed.reset_dimensions()
                    results = enumerate(computed.iter_rows(values_only=True))
                own = next(own for place, own in results if place == number)
                values = [value if result is None else result for value, result in zip(values, own, strict=True)]
            while values and values[-1] in (None, ""):
                values.pop()
            yield [unescape(value) if type(value) is str and "_x" in value else value for value in values]

    def _choose(self, samples: dict[str, list[list[Any]]], reading: Reading) -> str:
        if reading.sheet:
            fitting = [title for title in samples if title.lower() == reading.sheet.lower()]
        else:
            texts = {title: [list(map(as_text, row)) for row in rows] for title, rows in samples.items()}
            tables = [title for title, rows in texts.items() if any(len(row) > 1 for row in rows)]
            fitting = [title for title in tables if find_header(texts[title], reading)[0]] or tables or [*samples][:1]
        if len(fitting) != 1:
            raise PairrankError(f"{self.name} has the sheets {', '.join(samples)}: choose one with --sheet")
        return fitting[0]

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", module="openpyxl")  # of styles and extensions that are not read
                yield
        except PairrankError:
            raise
        except Exception as error:  # openpyxl passes on whatever the zip and XML readers raise
            raise PairrankError(f"{self.name} is not a whole xlsx workbook: {error}") from error


@contextmanager
def workbook_writer(pairs: PairFile, file: BinaryIO, headings: Sequence[str]) -> Iterator[Write]:
    book = openpyxl.Workbook(write_only=True)
    sheet, count = book.create_sheet(pairs.sheet if isinstance(pairs, Workbook) else "Pairs"), 0

    def cell(value: Any) -> Any:
        if value is None or isinstance(value, int | float | datetime.date | datetime.time | datetime.timedelta):
            return value
        text = _ESCAPED.sub(lambda found: f"_x{ord(found[0]):04X}_", str(value))
        if len(text) > _LONGEST_CELL:
            raise PairrankError(f"a cell of {len(text):,} characters is past Excel's limit: write to a .tsv")
        own = WriteOnlyCell(sheet, text)
        own.data_type = "s"  # never a formula
        return own

    def append(cells: Sequence[Any], added: Sequence[Any]) -> None:
        nonlocal count
        if (count := count + 1) > _MOST_ROWS:
            raise PairrankError(f"a sheet holds at most {_MOST_ROWS:,} rows: write to a .tsv")
        sheet.append(list(map(cell, chain(cells, [None] * (pairs.width - len(cells)), added))))

    def write(batch: Sequence[Row], chosen: Mapping[int, Sequence[Any]]) -> None:
        for place, added in chosen.items():
            append(batch[place].cells, added)

    try:
        for row in pairs.above[-1 if headings else 0 :]:
            append(row, headings)
        yield write
    finally:
        sheet.close()
    with tempfile.TemporaryFile() as whole:  # a zip is written by seeking, which gzip does not allow
        book.save(whole)
        whole.seek(0)
        shutil.copyfileobj(whole, file)
