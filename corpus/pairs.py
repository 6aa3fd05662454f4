"""Users' sentences, pairs, candidate lists and dictionaries."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.limits import checked_sentences
from pairrank.corpus.tables import Table, parse_table
from pairrank.corpus.text import TextForm, display_name, read_text, read_text_and_form, split_lines


@dataclass(frozen=True)
class Pairs:
    """Line-aligned sentences, the form of each file that they came from, and its table if it was one."""

    sources: list[str]
    targets: list[str]
    forms: tuple[TextForm, ...]
    table: Table | None = None

    @property
    def sides(self) -> tuple[list[str], list[str]]:
        return self.sources, self.targets

    def rows(self) -> tuple[Sequence[Sequence[str]], Sequence[Sequence[str]]]:
        """The cells of any title and header, and those of each pair's row."""
        if self.table is None:
            return [], list(zip(self.sources, self.targets, strict=True))
        return self.table.rows[: self.table.first], self.table.rows[self.table.first :]


@dataclass(frozen=True)
class CandidateList:
    """A source with its own candidates, and the numbers that output refers to them by."""

    line: int
    source: str
    candidates: list[str]
    candidate_lines: list[int]


def read_sentences(path: str | Path, language: str, encoding: str | None = None) -> list[str]:
    return _read_side(path, language, encoding)[0]


def read_pairs(
    path: str | Path, targets_path: str | Path | None, languages: Sequence[str], encoding: str | None = None
) -> Pairs:
    """From one file of pairs, or from two line-aligned files."""
    if targets_path is None:
        text, form = read_text_and_form(path, languages, encoding)
        table = parse_table(text, path, languages)
        return Pairs(*_table_sides(table, path), (form,), table)
    sources, source_form = _read_side(path, languages[0], encoding)
    targets, target_form = _read_side(targets_path, languages[1], encoding)
    shared = min(len(sources), len(targets))
    if any(map(str.strip, [*sources[shared:], *targets[shared:]])):
        raise PairrankError(
            f"unequal line counts: {display_name(path)} has {len(sources):,} and "
            f"{display_name(targets_path)} has {len(targets):,}"
        )
    return Pairs(sources[:shared], targets[:shared], (source_form, target_form))


def read_lists(path: str | Path, languages: Sequence[str], encoding: str | None = None) -> list[CandidateList]:
    """From JSON Lines of `source` and `candidates`, or rows of source and candidate.

    Rows with the same source form one list. JSON candidates are numbered within their list.
    """
    text = read_text(path, languages, encoding)
    opening = text.lstrip().partition("\n")[0].rstrip()
    if Path(path).suffix.lower() in (".json", ".jsonl") or (
        opening.startswith("{") and opening.endswith("}") and "\t" not in opening
    ):
        numbered = enumerate(split_lines(text), 1)
        return [_json_list(line, number, display_name(path)) for number, line in numbered if line.strip()]
    table = parse_table(text, path, languages)
    lists: dict[str, CandidateList] = {}
    for number, (source, candidate) in enumerate(zip(*_table_sides(table, path), strict=True), table.first + 1):
        if source.strip():
            own = lists.setdefault(source, CandidateList(number, source, [], []))
            own.candidates.append(candidate)
            own.candidate_lines.append(number)
        elif candidate.strip():
            raise PairrankError(f"{display_name(path)}: line {number} has a candidate but no source")
    return list(lists.values())


def read_dictionary(path: str | Path, languages: Sequence[str]) -> list[tuple[str, str]]:
    """Lower-cased word pairs, one to a line, with a tab, a space, a comma or a semicolon between the words."""
    text = read_text(path, languages)
    if "\t" not in text and Path(path).suffix.lower() != ".csv":
        lines = (line.strip(" ") for line in split_lines(text))
        text = "\n".join(re.sub("[,;]? +" if " " in line else "[,;]", "\t", line) for line in lines)
    table = parse_table(text, path, languages)
    pairs = zip(table.column(0), table.column(1), strict=True)
    return [(left.strip().lower(), right.strip().lower()) for left, right in pairs if left.strip() and right.strip()]


def _read_side(path: str | Path, language: str, encoding: str | None) -> tuple[list[str], TextForm]:
    text, form = read_text_and_form(path, [language], encoding)
    return checked_sentences(split_lines(text), display_name(path)), form


def _table_sides(table: Table, path: str | Path) -> tuple[list[str], list[str]]:
    above = [""] * table.first  # so that a message gives the line in the file
    sources, targets = (checked_sentences(above + table.column(side), display_name(path)) for side in (0, 1))
    return sources[table.first :], targets[table.first :]


def _json_list(line: str, number: int, name: str) -> CandidateList:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise PairrankError(f"{name}: line {number} is not a whole JSON object, as JSON Lines need: {error}") from error
    fields = {key.lower(): value for key, value in record.items()} if isinstance(record, dict) else {}
    source, candidates = fields.get("source"), fields.get("candidates")
    if not isinstance(source, str) or not isinstance(candidates, list):
        raise PairrankError(f'{name}: line {number} needs a text "source" and a list "candidates"')
    checked_sentences([source], f"{name}: the source on line {number}")
    candidates = checked_sentences(candidates, f"{name}: the candidates on line {number}")
    return CandidateList(number, source, candidates, list(range(1, len(candidates) + 1)))
