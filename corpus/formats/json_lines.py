"""JSON Lines: one object a line, with the first one's fields as the columns."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.formats.columns import Table
from pairrank.corpus.formats.rows import Reading, Row, Write, free_name
from pairrank.corpus.text import TextStream


class JsonLines(Table):
    format = "jsonl"

    def __init__(self, text: TextStream, reading: Reading) -> None:
        super().__init__(text.name)
        self._text = text
        records = [_flat(record) for line in text.first_lines(100) if (record := json_object(line))]
        if not records:
            raise PairrankError(f"{text.name}: line 1 is not a whole JSON object, as JSON Lines need")
        self._keys = list(dict.fromkeys(key for record in records for key in record))
        self.lay_out([self._keys], reading, has_header=True)

    def rows(self) -> Iterator[Row]:
        source_key, target_key = (self._keys[column] for column in self.columns)
        for number, line in enumerate(self._text.lines(), 1):
            raw = line.removesuffix("\r")
            if (record := json_object(raw)) is None:
                yield Row(number, "", "", [raw], raw, "is not a whole JSON object" * bool(raw.strip()))
                continue
            fields = _flat(record)
            cells = [fields.get(key) for key in self._keys]
            for key in (source_key, target_key):
                if key not in fields or isinstance(fields[key], list | dict):
                    yield Row(number, "", "", cells, raw, f"has no text '{key}'")
                    break
            else:
                yield self.row(number, cells, raw)

    @contextmanager
    def writer(self, file: BinaryIO, headings: Sequence[str]) -> Iterator[Write]:
        form = self._text.form

        def line(raw: str, added: Sequence[Any]) -> str:
            if not added or (record := json_object(raw)) is None:
                return raw + form.line_end
            more = {free_name(heading, record): value for heading, value in zip(headings, added, strict=True)}
            # The record's own text stays as it is, with its numbers and escapes.
            fields = json.dumps(more, ensure_ascii=form.encoding != "utf-8")[1:]
            return raw.rstrip()[:-1] + ", " * bool(record) + fields + form.line_end

        def write(batch: Sequence[Row], chosen: Mapping[int, Sequence[Any]]) -> None:
            file.write(form.encode("".join(line(batch[place].record, own) for place, own in chosen.items())))

        file.write(form.encode(form.byte_order_mark))
        yield write


# pandas and Python write NaN for a missing value.
_decode = json.JSONDecoder(strict=False, parse_constant=lambda _: None).decode


def json_object(line: str) -> dict[str, Any] | None:
    try:
        record = _decode(line)
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    """Keys in lower case, with an inner object's fields as `outer.inner`."""
    fields = {}
    for key, value in record.items():
        if type(value) is dict:
            fields.update({f"{key}.{inner}".lower(): own for inner, own in value.items()})
        else:
            fields[key.lower()] = value
    return fields
