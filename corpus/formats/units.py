"""Formats whose pairs are units within a document. What lies between the units goes into every output, as it was."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import Any, BinaryIO

from pairrank.corpus.formats.rows import PairFile, Reading, Row, Write, added_text
from pairrank.corpus.text import TextStream


class UnitFile(PairFile):
    """A row's record is its unit, which holds the text `before` it. `tail` is what follows the last one."""

    def __init__(self, text: TextStream, reading: Reading) -> None:
        super().__init__(text.name)
        self.text, self.reading, self.tail = text, reading, ""

    def written(self, unit: Any, notes: Mapping[int, Mapping[str, str]]) -> str:
        """The unit with the rows in `notes`, by their places in it, and what is noted of each."""
        raise NotImplementedError

    @contextmanager
    def writer(self, file: BinaryIO, headings: Sequence[str]) -> Iterator[Write]:
        form = self.text.form

        def write(batch: Sequence[Row], chosen: Mapping[int, Sequence[Any]]) -> None:
            parts = []
            for _, group in groupby(range(len(batch)), lambda place: id(batch[place].record)):
                places = list(group)
                unit = batch[places[0]].record
                notes = {
                    place - places[0]: {
                        heading: form.writable(added_text(value))
                        for heading, value in zip(headings, chosen[place], strict=True)
                    }
                    for place in places
                    if place in chosen
                }
                parts += [unit.before, self.written(unit, notes) if notes else ""]
            file.write(form.encode("".join(parts)))

        file.write(form.encode(form.byte_order_mark))
        yield write
        file.write(form.encode(self.tail))


def remarks(notes: Mapping[int, Mapping[str, str]]) -> Iterator[str]:
    """A comment's text for each row of which something is noted."""
    return ("pairrank " + "; ".join(f"{key}: {value}" for key, value in own.items()) for own in notes.values() if own)
