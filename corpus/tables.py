"""Rows of delimited files as people save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.languages import TABLE_LANGUAGES, language_code
from pairrank.corpus.text import display_name, split_lines

_SOURCE_HEADINGS = {"source", "src", "query", "original", "source text", "source_text", "word"}
_TARGET_HEADINGS = {"target", "tgt", "trg", "candidate", "translation", "target text", "target_text"}
_ROWS_ABOVE_A_HEADER = 10
_QUOTED = re.compile('"(?:[^"]|"")*"')


@dataclass(frozen=True)
class Table:
    """`rows[:first]` are a title and a header. `columns` are those of the source and the target.

    Unless it `is_quoted`, quotation marks are text.
    """

    rows: list[list[str]]
    first: int
    width: int
    columns: tuple[int, int]
    delimiter: str
    is_quoted: bool

    def padded(self, row: Sequence[str]) -> list[str]:
        """`row` at the table's width, so that a cell added to it lands in a column of its own."""
        return [*row, *[""] * (self.width - len(row))]

    def column(self, side: int) -> list[str]:
        """One text for each row from `first` on; a blank row gives an empty one."""
        column = self.columns[side]
        return [row[column] if column < len(row) else "" for row in self.rows[self.first :]]


def parse_table(text: str, path: str | Path, languages: Sequence[str]) -> Table:
    """Tab-separated text, or CSV if the file's name or a header row says so: any sentence may hold a comma.

    With two columns and no header the source comes first; more columns need a header to say which is which.
    """
    name = display_name(path)
    is_csv = ".csv" in [suffix.lower() for suffix in Path(path).suffixes[-2:]]
    is_csv = is_csv or ("\t" not in text and _find_header(_csv_rows(text[:2000], name)[0], languages)[0] > 0)
    rows, delimiter, is_quoted = _csv_rows(text, name) if is_csv else _tsv_rows(text)
    if not any(map(any, rows)):
        raise PairrankError(f"{name} holds only empty rows")
    first, columns = _find_header(rows, languages)
    width = len(rows[first - 1]) if first else Counter(len(row) for row in rows if any(row)).most_common(1)[0][0]
    if width == 1:
        hint = (
            "name the second file, or separate the two with a tab; CSV needs a header row or a name that ends in .csv"
        )
        raise PairrankError(f"{name} has one column, not a source and a target: {hint}")
    for number, row in enumerate(rows[first:], first + 1):
        if len(row) != width and any(map(str.strip, row)) and (len(row) <= max(columns) or any(row[width:])):
            raise PairrankError(f"{name}: line {number} has {len(row)} column(s), where others have {width}")
    if not first and width > 2:
        _check_first_columns_are_text(rows, name, languages)
    return Table(rows, first, width, columns, delimiter, is_quoted)


def _tsv_rows(text: str) -> tuple[list[list[str]], str, bool]:
    """Quotation marks are text, unless every one of them is a spreadsheet's and some cannot be text."""
    rows = [line.split("\t") for line in split_lines(text)]
    if '"' in text and all(_QUOTED.fullmatch(cell) for row in rows for cell in row if '"' in cell):
        cells = [cell for row in rows for cell in row if cell]
        if any('""' in cell[1:-1] for cell in cells) or (len(rows) > 1 and all('"' in cell for cell in cells)):
            return (
                [[cell[1:-1].replace('""', '"') if '"' in cell else cell for cell in row] for row in rows],
                "\t",
                True,
            )
    return rows, "\t", False


def _csv_rows(text: str, name: str) -> tuple[list[list[str]], str, bool]:
    def rows_by(delimiter: str, sample: str) -> list[list[str]]:
        return list(csv.reader(io.StringIO(sample, newline=""), delimiter=delimiter))

    def evenness(delimiter: str) -> int:
        widths = Counter(len(row) for row in rows_by(delimiter, text[:50_000]) if len(row) > 1)
        return max(widths.values(), default=0)

    try:
        delimiter = max("\t;|,", key=evenness)
        return rows_by(delimiter, text), delimiter, True
    except csv.Error as error:
        raise PairrankError(f"{name} is not well-formed CSV: {error}") from error


def _find_header(rows: list[list[str]], languages: Sequence[str]) -> tuple[int, tuple[int, int]]:
    for number, row in enumerate(rows[:_ROWS_ABOVE_A_HEADER], 1):
        headings = [cell.strip().strip('"').lower() for cell in row]
        found = [
            [column for column, heading in enumerate(headings) if heading in names or _names(heading, language)]
            for names, language in zip((_SOURCE_HEADINGS, _TARGET_HEADINGS), languages, strict=True)
        ]
        if found[0] and found[1] and found[0][0] != found[1][-1]:
            return number, (found[0][0], next(column for column in found[1] if column != found[0][0]))
    return 0, (0, 1)


def _names(heading: str, language: str) -> bool:
    code = heading.replace("_", "-").partition("-")[0]
    if len(heading) > 7 or " " in heading or len(code) not in (2, 3):
        return False
    return code == language if code in TABLE_LANGUAGES else len(code) == 3 and language_code(code) == language


def _check_first_columns_are_text(rows: list[list[str]], name: str, languages: Sequence[str]) -> None:
    """Further columns may follow the pair, but ids or addresses before it must not be scored as sentences."""
    sample = [row for row in rows[:200] if len(row) > 2 and any(row)]
    spaces = [sum(row[column].count(" ") for row in sample if column < len(row)) for column in range(len(sample[0]))]
    for column in (0, 1):
        if spaces[column] == 0 and max(spaces) > 0 and all(row[column].isascii() for row in sample):
            raise PairrankError(
                f"{name}: column {column + 1} holds no sentences; add a header row that names the source and "
                f"target columns '{languages[0]}' and '{languages[1]}'"
            )
