"""Bytes from files and pipes, compressed or not."""

import importlib
import io
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from pairrank.corpus.errors import PairrankError

STANDARD_INPUT = "-"
_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
_BY_SUFFIX = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zst": _ZSTD, ".zstd": _ZSTD}
_BY_OPENING = {
    rb"\x1f\x8b": "gzip",
    rb"BZh[1-9](1AY&SY|\x17rE8P)": "bz2",
    rb"\xfd7zXZ\0": "lzma",
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": _ZSTD,
}


class CutOffError(PairrankError):
    """An archive that cannot be read to its end."""


def display_name(path: str | Path) -> str:
    return "standard input" if str(path) == STANDARD_INPUT else str(path)


def without_compression(path: str | Path) -> Path:
    """`a.tsv` for `a.tsv.gz`."""
    path = Path(path)
    return path.with_suffix("") if path.suffix.lower() in _BY_SUFFIX else path


@contextmanager
def open_bytes(path: str | Path) -> "Iterator[io.BufferedReader[Any]]":
    """A file, or standard input for `-`, decompressed as its first bytes say."""
    with ExitStack() as files:
        try:
            raw = sys.stdin.buffer if str(path) == STANDARD_INPUT else files.enter_context(Path(path).open("rb"))
        except OSError as error:
            raise PairrankError(f"cannot read {path}: {error.strerror or error}") from error
        file = io.BufferedReader(_Checked(raw, display_name(path)), 1 << 16)
        for opening, library in _BY_OPENING.items():
            if re.match(opening, file.peek(10)):
                unpacked = files.enter_context(importlib.import_module(library).open(file, "rb"))
                file = io.BufferedReader(_Checked(unpacked, display_name(path)), 1 << 16)
                break
        yield file


@contextmanager
def compressing(file: BinaryIO, name: str | Path) -> Iterator[BinaryIO]:
    """`file`, behind the compression that the suffix of `name` asks for. The same data gives the same bytes."""
    library = _BY_SUFFIX.get(Path(name).suffix.lower())
    if library is None:
        yield file
        return
    module = importlib.import_module(library)
    with module.GzipFile("", "wb", 6, file, mtime=0) if library == "gzip" else module.open(file, "wb") as packed:
        yield packed


class _Checked(io.RawIOBase):
    """Names the file in the errors of reading it, of which each library has its own."""

    def __init__(self, file: Any, name: str) -> None:
        self._file, self._name = file, name

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._file.read1(len(buffer))
        except PairrankError:
            raise
        except Exception as error:
            if getattr(error, "errno", None):
                raise PairrankError(f"cannot read {self._name}: {error}") from error
            raise CutOffError(f"{self._name} is cut off or damaged: {error}") from error
        buffer[: len(data)] = data
        return len(data)
