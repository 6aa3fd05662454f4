"""Parquet. A row's number stands for its line."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.formats.columns import Table
from pairrank.corpus.formats.rows import Reading, Row, Write, free_name

_ROWS_AT_ONCE = 4096


class Parquet(Table):
    format = "parquet"

    def __init__(self, file: BinaryIO, name: str, reading: Reading) -> None:
        super().__init__(name)
        with self._reading():
            self._file = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
            self._schema = self._file.schema_arrow
        self.lay_out([self._schema.empty_table().flatten().column_names], reading, has_header=True)

    def rows(self) -> Iterator[Row]:
        number = 0
        with self._reading():
            for part in self._file.iter_batches(_ROWS_AT_ONCE, use_threads=False):
                columns = [_values(column) for column in pa.Table.from_batches([part]).flatten().columns]
                for place, cells in enumerate(zip(*columns, strict=True)):
                    number += 1
                    yield self.row(number, cells, (part, place))

    @contextmanager
    def writer(self, file: BinaryIO, headings: Sequence[str]) -> Iterator[Write]:
        kinds = (pa.float64(), pa.string())
        added = [
            pa.field(free_name(name, self._schema.names), kind) for name, kind in zip(headings, kinds, strict=False)
        ]
        schema = pa.schema([*self._schema, *added], self._schema.metadata)

        def write(batch: Sequence[Row], chosen: Mapping[int, Sequence[Any]]) -> None:
            parts = []
            for _, group in groupby(chosen, lambda place: id(batch[place].record[0])):
                places = list(group)
                part = batch[places[0]].record[0].take([batch[place].record[1] for place in places])
                more = [[chosen[place][column] for place in places] for column in range(len(added))]
                parts.append(pa.record_batch([*part.columns, *more], schema=schema))
            if parts:
                out.write_table(pa.Table.from_batches(parts))

        with pq.ParquetWriter(file, schema) as out:
            yield write

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (pa.ArrowException, OSError, UnicodeError) as error:
            raise PairrankError(f"{self.name} is a cut-off or damaged Parquet file: {error}") from error


def _values(column: Any) -> list[Any]:
    """Some writers store text as bytes. Times go as text, since Python's own lack nanoseconds."""
    if pa.types.is_binary(column.type) or pa.types.is_large_binary(column.type):
        return [(value or b"").decode("utf-8", "surrogateescape") for value in column.to_pylist()]
    return (column.cast(pa.string()) if pa.types.is_temporal(column.type) else column).to_pylist()
