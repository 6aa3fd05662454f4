"""Files with one sentence a line: one alone, or two that are aligned."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from typing import Any, BinaryIO

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.formats.rows import PairFile, Row, Write
from pairrank.corpus.text import TextStream


class Lines(PairFile):
    format = "lines"

    def __init__(self, text: TextStream) -> None:
        super().__init__(text.name)
        self._text = text

    def rows(self) -> Iterator[Row]:
        return (Row(number, line.removesuffix("\r"), "", ()) for number, line in enumerate(self._text.lines(), 1))


class Aligned(PairFile):
    format = "lines"

    def __init__(self, sources: TextStream, targets: TextStream) -> None:
        super().__init__(f"{sources.name} and {targets.name}")
        self._texts = sources, targets
        if all(holds_columns(text) for text in self._texts):
            raise PairrankError(
                f"{self.name} both hold columns, not one sentence a line; to read them as shards, put the pattern "
                "in quotes or name their folder"
            )

    def rows(self) -> Iterator[Row]:
        for number, (source, target) in enumerate(self.lines(), 1):
            cells = source.removesuffix("\r"), target.removesuffix("\r")
            yield Row(number, *cells, cells)

    def lines(self) -> Iterator[tuple[str, str]]:
        """The line counts must be equal, but for blank lines at the end."""
        shared, further, is_uneven = 0, [0, 0], False
        for source, target in zip_longest(self._texts[0].lines(), self._texts[1].lines()):
            if source is None or target is None:
                further[source is None] += 1
                is_uneven = is_uneven or bool((source or target or "").strip())
            else:
                shared += 1
                yield source, target
        if is_uneven:
            counts = (f"{text.name} has {shared + more:,}" for text, more in zip(self._texts, further, strict=True))
            raise PairrankError(f"unequal line counts: {' and '.join(counts)}")

    @contextmanager
    def side_writer(self, file: BinaryIO, side: int) -> Iterator[Write]:
        form = self._texts[side].form

        def write(batch: Sequence[Row], chosen: Mapping[int, Sequence[Any]]) -> None:
            file.write(form.encode("".join(batch[place].cells[side] + form.line_end for place in chosen)))

        file.write(form.encode(form.byte_order_mark))
        yield write


def holds_columns(text: TextStream) -> bool:
    lines = [line.strip() for line in text.first_lines(20) if line.strip()]
    return len(lines) > 1 and all("\t" in line for line in lines)
