"""Users' sentences, pairs, candidate lists and dictionaries, read whole. A malformed row is blank, and is counted."""

import io
import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pairrank.corpus.compression import display_name
from pairrank.corpus.errors import PairrankError
from pairrank.corpus.formats.aligned import Lines
from pairrank.corpus.formats.delimited import Delimited
from pairrank.corpus.formats.json_lines import json_object
from pairrank.corpus.formats.opening import format_named, open_input, open_lines, open_pairs, pairs_in
from pairrank.corpus.formats.rows import PairFile, Reading
from pairrank.corpus.limits import checked_sentences
from pairrank.corpus.text import TextStream, read_lines

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class CandidateList:
    """A source with its own candidates, and the numbers that output refers to them by."""

    line: int
    source: str
    candidates: list[str]
    candidate_lines: list[int]


def read_sentences(path: str | Path, language: str, encoding: str | None = None) -> list[str]:
    with open_lines(path, language, encoding) as text:
        return _whole(Lines(text))[1]


def read_pairs(path: str | Path, targets: str | Path | None, reading: Reading) -> tuple[list[str], list[str]]:
    """The sources and the targets of one file of pairs in any format, or of two line-aligned files."""
    with open_pairs(path, targets, reading) as pairs:
        return _whole(pairs)[1:]


def read_lists(path: str | Path, reading: Reading) -> list[CandidateList]:
    """From JSON Lines of `source` and `candidates`, or any file of pairs.

    Pairs with the same source form one list. JSON candidates are numbered within their list.
    """
    name = display_name(path)
    with open_input(path, reading) as (kind, content):
        if kind == "jsonl" and isinstance(content, TextStream) and re.search('"candidates"', content.head, re.I):
            return [_json_list(line, number, name) for number, line in enumerate(content.lines(), 1) if line.strip()]
        rows = _whole(pairs_in(kind, content, name, reading))
    lists: dict[str, CandidateList] = {}
    for number, source, candidate in zip(*rows, strict=True):
        if source.strip():
            own = lists.setdefault(source, CandidateList(number, source, [], []))
            own.candidates.append(candidate)
            own.candidate_lines.append(number)
        elif candidate.strip() and kind in ("tsv", "csv", "xlsx"):
            raise PairrankError(f"{name}: line {number} has a candidate but no source")
    return list(lists.values())


def read_dictionary(path: str | Path, languages: Sequence[str]) -> list[tuple[str, str]]:
    """Lower-cased word pairs, one to a line, with a tab, a space, a comma or a semicolon between the words."""
    lines, is_csv = read_lines(path, languages), format_named(path) == "csv"
    if not is_csv and not any("\t" in line for line in lines):
        lines = [re.sub("[,;]? +" if " " in line.strip(" ") else "[,;]", "\t", line.strip(" ")) for line in lines]
    data = io.BufferedReader(io.BytesIO("\n".join(lines).encode("utf-8", "surrogateescape")))
    table = Delimited(TextStream(data, display_name(path), (), "utf-8"), Reading((languages[0], languages[1])), is_csv)
    pairs = zip(*_whole(table)[1:], strict=True)
    return [(left.strip().lower(), right.strip().lower()) for left, right in pairs if left.strip() and right.strip()]


def _whole(pairs: PairFile) -> tuple[list[int], list[str], list[str]]:
    lines: list[int] = []
    sources: list[str] = []
    targets: list[str] = []
    for batch in pairs.batches():
        lines += [row.line for row in batch]
        sources += [row.source for row in batch]
        targets += [row.target for row in batch]
    if pairs.malformed:
        log.warning("%s", pairs.malformed_note())
    return lines, sources, targets


def _json_list(line: str, number: int, name: str) -> CandidateList:
    if (record := json_object(line)) is None:
        raise PairrankError(f"{name}: line {number} is not a whole JSON object, as JSON Lines need")
    fields = {key.lower(): value for key, value in record.items()}
    source, candidates = fields.get("source"), fields.get("candidates")
    if not isinstance(source, str) or not isinstance(candidates, list):
        raise PairrankError(f'{name}: line {number} needs a text "source" and a list "candidates"')
    checked_sentences([source], f"{name}: the source on line {number}")
    candidates = checked_sentences(candidates, f"{name}: the candidates on line {number}")
    return CandidateList(number, source, candidates, list(range(1, len(candidates) + 1)))
