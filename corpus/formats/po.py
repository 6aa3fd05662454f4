"""gettext catalogues. Each plural form is a row, and the header and obsolete entries are none."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

import polib

from pairrank.corpus.formats.rows import Row
from pairrank.corpus.formats.units import UnitFile, remarks
from pairrank.corpus.languages import is_backwards
from pairrank.corpus.tsv import one_line

_ENTRIES_AT_ONCE = 500
# polib would end a line at these.
_BREAKS = re.compile("[\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")
_STATEMENT = re.compile(r'(?:msg(?:ctxt|id|id_plural|str|str\[\d+\])\s+)?"(?:[^"\\]|\\.)*"')


class _Entry(NamedTuple):
    """`raw` is the entry with its comments, and `statements` without them."""

    line: int
    raw: str
    statements: list[str]
    before: str = ""


class Po(UnitFile):
    format = "po"
    has_whole_records = True

    def rows(self) -> Iterator[Row]:
        entries, step = self._entries(), 1
        while some := list(islice(entries, _ENTRIES_AT_ONCE)):
            together = _parsed([line for entry in some for line in entry.statements]) or []
            for place, entry in enumerate(some):
                alone: Any = [together[place]] if len(together) == len(some) else _parsed(entry.statements)
                if alone is not None and not len(alone):
                    if entry.statements:
                        tags = alone.metadata.get("X-Source-Language"), alone.metadata.get("Language")
                        step = -1 if is_backwards(tags, self.reading.langs, self.name) else 1
                    self.tail += entry.raw
                    continue
                record, self.tail = entry._replace(before=self.tail), ""
                for number, texts in enumerate(_forms(alone[0]) if alone else [("", "")]):
                    fault = "" if alone else "begins an entry that is not well-formed"
                    source, target = texts[::step]
                    yield Row(entry.line, source, target, (source, target), record, fault, number > 0)

    def written(self, unit: _Entry, notes: Mapping[int, Mapping[str, str]]) -> str:
        comments = "".join(f"# {_BREAKS.sub(' ', one_line(own))}{self.text.form.line_end}" for own in remarks(notes))
        start = len(unit.raw) - len(unit.raw.lstrip("\r\n"))
        return unit.raw[:start] + comments + unit.raw[start:]

    def _entries(self) -> Iterator[_Entry]:
        """An entry ends before the first blank line, comment or msgid that follows its translation."""
        raw: list[str] = []
        statements: list[str] = []
        first, has_ended, is_obsolete = 0, False, False
        for number, line in enumerate(self.text.lines(), 1):
            bare = line.strip()
            continues = bare.startswith("#~") if is_obsolete else bare.startswith(('"', "msgstr"))
            if has_ended and not continues:
                yield _Entry(first, "".join(raw), statements)
                raw, statements, has_ended, is_obsolete = [], [], False, False
            raw.append(line + "\n")
            if bare and not bare.startswith("#"):
                first = first if statements else number
                statements.append(bare)
            is_obsolete = is_obsolete or (bare.startswith("#~") and not statements)
            has_ended = has_ended or is_obsolete or bare.startswith("msgstr") or bool(statements and not bare)
        yield _Entry(first, "".join(raw), statements)


def _parsed(statements: list[str]) -> Any:
    """polib's entries, or None. It would take a string that lacks its closing mark, and an entry with no msgstr."""
    opened, closed = (sum(line.startswith(key) for line in statements) for key in ("msgid ", ("msgstr ", "msgstr[0]")))
    if opened != closed or not all(map(_STATEMENT.fullmatch, statements)):
        return None
    try:
        return polib.pofile(_BREAKS.sub(" ", "\n".join(statements)) + "\n", encoding="utf-8")
    except (OSError, ValueError):
        return None


def _forms(entry: Any) -> list[tuple[str, str]]:
    if not entry.msgstr_plural:
        return [(entry.msgid, entry.msgstr)]
    return [(entry.msgid_plural if form else entry.msgid, text) for form, text in entry.msgstr_plural.items()]
