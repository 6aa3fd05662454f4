"""Which columns of a table hold the source and the target."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.formats.rows import PairFile, Reading, Row, as_text
from pairrank.corpus.languages import TABLE_LANGUAGES, choose_sides, language_name, named_language

_ROLES = (
    {"source", "src", "query", "original", "source text", "source_text", "src_text", "source sentence", "word"},
    {"target", "tgt", "trg", "candidate", "translation", "target text", "target_text", "tgt_text", "target sentence"},
)
_ROWS_ABOVE_A_HEADER = 10


class NoTextColumnError(PairrankError):
    """A file that shows no sign of which column holds its documents."""


class Table(PairFile):
    """With no header the source comes first, unless the user names the columns."""

    columns: tuple[int, int]

    def lay_out(self, sample: Sequence[Sequence[Any]], reading: Reading, has_header: bool = False) -> None:
        """Settle the header, the width and the columns from the first rows."""
        rows = [list(map(as_text, row)) for row in sample]
        filled = [row for row in rows if any(map(str.strip, row))]
        if not filled:
            raise PairrankError(f"{self.name} holds only empty rows")
        first, found = find_header(rows, reading)
        if reading.text_headings:
            self.above, self.width = sample[:first], len(rows[first - 1]) if first else 2
            self.columns = found or (1, 1)
            is_keyed = not has_header and all(len(row) == 2 and len(row[0].split()) == 1 for row in filled)
            if not (found or is_keyed):
                raise NoTextColumnError(f"{self.name} has no column named {', '.join(reading.text_headings[:6])}")
            return
        self.above = sample[: first or int(has_header or (rows[0][0].startswith("sep=") and len(rows[0][0]) < 6))]
        self.width = len(rows[first - 1]) if first else usual_width(filled)
        if self.width == 1:
            raise PairrankError(
                f"{self.name} has one column, not a source and a target: name the second file, or separate the two "
                "with a tab; CSV needs a header row or a name that ends in .csv"
            )
        if reading.columns and all(map(str.isdecimal, reading.columns)):
            found = int(reading.columns[0]) - 1, int(reading.columns[1]) - 1
            if min(found) < 0 or max(found) >= self.width:
                raise PairrankError(f"{self.name} has the columns 1 to {self.width}, not {','.join(reading.columns)}")
        elif not found:
            self._check_first_columns(filled, reading, has_header)
        self.columns = found or (0, 1)

    def row(self, line: int, cells: Sequence[Any], record: Any) -> Row:
        count, (source, target) = len(cells), self.columns
        if count != self.width and (count <= max(source, target) or any(cells[self.width :])):
            fault = f"has {count} column(s), where others have {self.width}"
            return Row(line, "", "", cells, record, fault * any(as_text(cell).strip() for cell in cells))
        return Row(line, as_text(cells[source]), as_text(cells[target]), cells, record)

    def _check_first_columns(self, rows: list[list[str]], reading: Reading, has_header: bool) -> None:
        """Further columns may follow the pair, but ids, addresses or other languages must not be scored for it."""
        top = next((row for row in rows if sum(map(bool, row)) > 1), rows[0])
        named = {named_language(heading.removeprefix("translation.")) for heading in top} & TABLE_LANGUAGES
        names_others = len(named) > 1 and (has_header or not named.isdisjoint(reading.languages))
        if reading.columns or (has_header and self.width > 2) or names_others:
            wanted = reading.columns or reading.languages
            raise PairrankError(
                f"{self.name} has no columns '{wanted[0]}' and '{wanted[1]}', but "
                f"{', '.join(cell[:30] for cell in top[:30])}: choose two with --columns"
            )
        sample = [row for row in rows[:200] if len(row) == self.width > 2]
        spaces = [sum(row[column].count(" ") for row in sample) for column in range(self.width)]
        for column in (0, 1):
            if spaces[column] == 0 and max(spaces) > 0 and all(row[column].isascii() for row in sample):
                raise PairrankError(
                    f"{self.name}: column {column + 1} holds no sentences; choose the source and the target with "
                    "--columns, such as 3,4, or add a header row"
                )


def usual_width(rows: Sequence[Sequence[str]]) -> int:
    """Titles and the pieces of broken rows have one cell, so that counts only if there is no other width."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths, key=lambda width: (widths[width], -width), default=1)


def find_header(rows: Sequence[Sequence[str]], reading: Reading) -> tuple[int, tuple[int, int] | None]:
    """How many rows stand above the pairs, and the columns that the last of them names."""
    for number, row in enumerate(rows[:_ROWS_ABOVE_A_HEADER], 1):
        headings = [cell.strip().strip('"').lower() for cell in row]
        if reading.text_headings:
            text = next((headings.index(name) for name in reading.text_headings if name in headings), None)
            found = None if text is None or (len(row) == 1 and number > 1) else (text, text)
        elif reading.columns and not all(map(str.isdecimal, reading.columns)):
            found = _places(headings, [{name.strip().lower()} for name in reading.columns])
        else:
            # JSON and Parquet nest their fields, as in translation.en.
            headings = [heading.removeprefix("translation.") for heading in headings]
            names = [{language_name(code).lower()} for code in reading.languages]
            found = choose_sides(headings, reading.langs) or _places(headings, names) or _places(headings, _ROLES)
        if found:
            return number, found
    return 0, None


def _places(headings: Sequence[str], names: Sequence[set[str]]) -> tuple[int, int] | None:
    sources, targets = ([place for place, heading in enumerate(headings) if heading in own] for own in names)
    return next(((source, target) for source in sources for target in targets if source != target), None)
