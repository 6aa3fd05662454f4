"""Write chosen rows of pairs in the form that they were read in."""

import csv
import importlib
import io
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.tables import Table
from pairrank.corpus.text import COMPRESSIONS, STANDARD_INPUT, TextForm
from pairrank.corpus.tsv import one_line


def check_outputs(outputs: Iterable[str | None], inputs: Iterable[str | None]) -> None:
    """Fail before the work, if a file could not be written or would take the place of another."""
    taken = [Path(name) for name in inputs if name and name != STANDARD_INPUT]
    for path in (Path(name) for name in outputs if name):
        if str(path) == STANDARD_INPUT:
            raise PairrankError("an output must be a file, not -: standard output gets the counts")
        if path.is_dir() or not path.parent.is_dir():
            raise PairrankError(f"cannot write {path}: {'it is a folder' if path.is_dir() else 'no such folder'}")
        for other in taken:
            if path.resolve() == other.resolve() or (path.exists() and other.exists() and path.samefile(other)):
                raise PairrankError(f"{path} is named twice, and would be overwritten: give each output its own file")
        taken.append(path)


@contextmanager
def writing(name: str, form: TextForm) -> Iterator[TextIO]:
    """A text file that is compressed as its suffix says, and takes its place only once it is whole."""
    path = Path(name)
    compression = COMPRESSIONS.get(path.suffix.lower())
    library = importlib.import_module(compression) if compression else io
    options = {"encoding": form.encoding, "newline": ""}
    if path.exists() and not path.is_file():  # a pipe, or a device such as /dev/null
        with library.open(path, "wt", **options) as file:
            yield file
        return
    path = path.resolve()
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=f".{path.name}-") as scratch:
        with library.open(draft := Path(scratch, path.name), "wt", **options) as file:
            file.write(form.byte_order_mark)
            yield file
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)


def write_rows(file: TextIO, rows: Iterable[Sequence[str]], form: TextForm, table: Table | None = None) -> None:
    """As `table` had them, or else with tabs between the cells and no quoting."""
    if table and table.is_quoted:
        csv.writer(file, delimiter=table.delimiter, lineterminator=form.line_end).writerows(rows)
    else:
        file.writelines(
            "\t".join(row if table or len(row) == 1 else map(one_line, row)) + form.line_end for row in rows
        )
