"""What all formats have in common: rows of a source and a target, read in batches and written back."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, BinaryIO, NamedTuple

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.languages import Languages, parse_languages
from pairrank.corpus.limits import MAX_CHARACTERS

# Small batches give each core work in a short file, and large ones share more of the work on words.
_FIRST_BATCH, _LARGEST_BATCH = 1024, 8192
_BATCH_CHARACTERS = 4 << 20


@dataclass(frozen=True)
class Reading:
    """How to read files of pairs. `columns` are two headings or numbers from 1, and `sheet` is a workbook's."""

    langs: str | tuple[str, str]
    encoding: str | None = None
    columns: tuple[str, str] | None = None
    sheet: str | None = None
    # For a table with one column of text and no pairs: the headings that it may have.
    text_headings: tuple[str, ...] = ()

    @cached_property
    def languages(self) -> Languages:
        return parse_languages(self.langs)


def parse_columns(text: str) -> tuple[str, str]:
    names = [name.strip() for name in text.split(",")]
    if len(set(names)) != 2 or len(names) != 2:
        raise PairrankError(f"'{text}' is not two different columns, such as 3,4")
    return names[0], names[1]


class Row(NamedTuple):
    """`record` is what the row's own format writes back. A row with a `fault` has no text to score.

    A row that `continues` shares its record with the one before, as the segments of a unit do.
    """

    line: int
    source: str
    target: str
    cells: Sequence[Any]
    record: Any = None
    fault: str = ""
    continues: bool = False


# From a batch, writes the rows at these places, each with its added cells.
Write = Callable[[Sequence[Row], Mapping[int, Sequence[Any]]], None]


class PairFile:
    """An open file of pairs. `above` holds the cells of any title and header."""

    format: str
    above: Sequence[Sequence[Any]] = ()
    width = 2
    # Whether a record can be written only with all its rows.
    has_whole_records = False

    def __init__(self, name: str) -> None:
        self.name, self.malformed, self._first_fault = name, 0, ""

    def rows(self) -> Iterator[Row]:
        raise NotImplementedError

    def writer(self, file: BinaryIO, headings: Sequence[str]) -> AbstractContextManager[Write]:
        """Writes this format as this file has it, with the columns `headings` added."""
        raise NotImplementedError

    def batches(self) -> Iterator[list[Row]]:
        """A malformed row is counted and passed on. If most of the first rows are, the file is misread, and refused."""
        batch: list[Row] = []
        size, characters, is_first = _FIRST_BATCH, 0, True
        for row in self.rows():
            if (len(batch) >= size or characters > _BATCH_CHARACTERS) and not row.continues:
                yield self._checked(batch, is_first)
                batch, size, characters, is_first = [], min(size + size // 4, _LARGEST_BATCH), 0, False
            batch.append(row)
            characters += len(row.record) if type(row.record) is str else len(row.source) + len(row.target)
        yield self._checked(batch, is_first)

    def malformed_note(self) -> str:
        if self.malformed == 1:
            return f"{self.name}: 1 malformed row: {self._first_fault}"
        return f"{self.name}: {self.malformed:,} malformed rows, the first: {self._first_fault}" * bool(self.malformed)

    def _checked(self, batch: list[Row], is_first: bool) -> list[Row]:
        texts = [row.source for row in batch] + [row.target for row in batch]
        is_sound = max(map(len, texts), default=0) <= MAX_CHARACTERS and _is_text("".join(texts))
        for place, row in enumerate(batch):
            if fault := row.fault or ("" if is_sound else _text_fault(row.source) or _text_fault(row.target)):
                batch[place] = row._replace(source="", target="", fault=fault)
                self.malformed += 1
                self._first_fault = self._first_fault or f"line {row.line:,} {fault}"
        if is_first and self.malformed > sum(bool(row.source.strip() or row.target.strip()) for row in batch):
            raise PairrankError(f"{self.name}: {self._first_fault}")
        return batch


def _text_fault(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        return f"has {len(text):,} characters; the limit for a sentence is {MAX_CHARACTERS:,}"
    return "" if _is_text(text) else "has bytes that are not text in the file's encoding"


def _is_text(text: str) -> bool:
    try:
        text.encode("utf-32")
    except UnicodeError:
        return False
    return True


def as_text(value: Any) -> str:
    return value if type(value) is str else "" if value is None else str(value)


def added_text(value: Any) -> str:
    """A score or the reasons, in a format that has only text."""
    return f"{value:.6f}" if isinstance(value, float) else value


def free_name(heading: str, taken: Sequence[str] | Mapping[str, Any]) -> str:
    """A name for an added field that overwrites none of the user's."""
    return free_name(f"pairrank_{heading}", taken) if heading in taken else heading
