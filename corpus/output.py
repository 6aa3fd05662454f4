"""Output files that appear whole or not at all."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from pairrank.corpus.compression import STANDARD_INPUT, compressing
from pairrank.corpus.errors import PairrankError

_DRAFT = ".pairrank-draft"


def check_outputs(outputs: Iterable[str | Path | None], inputs: Sequence[str | Path | None]) -> None:
    """Fail before the work, if a file could not be written or would take the place of another."""
    taken = {_identity(Path(name)) for name in inputs if name and str(name) != STANDARD_INPUT}
    if STANDARD_INPUT in map(str, inputs):
        with suppress(OSError):  # it may come from a file, as with `< pairs.tsv`
            taken.add(_identity_of(os.fstat(sys.stdin.fileno())))
    for path in (Path(name) for name in outputs if name):
        if str(path) == STANDARD_INPUT:
            raise PairrankError("an output must be a file, not -")
        if path.is_dir() or not path.parent.is_dir():
            raise PairrankError(f"cannot write {path}: {'it is a folder' if path.is_dir() else 'no such folder'}")
        if _identity(path) in taken and (path.is_file() or not path.exists()):
            raise PairrankError(f"{path} is named twice, and would be overwritten: give each output its own file")
        taken.add(_identity(path))


def _identity(path: Path) -> object:
    return _identity_of(path.stat()) if path.exists() else path.resolve()


def _identity_of(status: os.stat_result) -> object:
    return status.st_dev, status.st_ino


@contextmanager
def writing(names: Sequence[str | Path]) -> Iterator[list[BinaryIO]]:
    """Files that are compressed as their suffixes say, and take their places only once all of them are whole."""
    moves: list[tuple[Path, Path]] = []
    with ExitStack() as drafts:
        with ExitStack() as opened:
            files = []
            for name in names:
                draft = path = Path(name)
                if path.is_file() or not path.exists():  # and so no pipe, or device such as /dev/null
                    path = path.resolve()
                    scratch = drafts.enter_context(tempfile.TemporaryDirectory(_DRAFT, f".{path.name}.", path.parent))
                    moves.append((draft := Path(scratch, path.name), path))
                files.append(opened.enter_context(compressing(opened.enter_context(draft.open("wb")), name)))
            yield files
        for draft, path in moves:
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            if path.exists():
                draft.chmod(path.stat().st_mode)
        for draft, path in moves:
            draft.replace(path)


def clear_drafts(outputs: Iterable[Path]) -> None:
    """Remove what killed writers left of these files."""
    paths = {path.resolve() for path in outputs}
    for draft in (draft for folder in {path.parent for path in paths} for draft in folder.glob(f".*{_DRAFT}")):
        if draft.with_name(draft.name[1:].rsplit(".", 2)[0]) in paths:
            shutil.rmtree(draft, ignore_errors=True)
