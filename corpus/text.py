"""From files to lines, a part at a time."""

import codecs
import io
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from pairrank.corpus.compression import CutOffError, display_name, open_bytes
from pairrank.corpus.decoding import code_pages, detect_encoding, opening_form
from pairrank.corpus.errors import PairrankError
from pairrank.corpus.limits import MAX_LINE

_PART = 1 << 20


class EmptyFileError(PairrankError):
    """A file with nothing but space in it."""


class TextStream:
    """A file's text, in Unicode or a code page of `languages` unless `encoding` names it. It is read once.

    Only a line feed ends a line, or a carriage return in a file whose `head` has no line feed.
    """

    def __init__(
        self, file: "io.BufferedReader[Any]", name: str, languages: Sequence[str], encoding: str | None
    ) -> None:
        self.name, self._file, self._line_feeds = name, file, 0
        self._has_ended = False
        opening = self._read()
        while len(opening) < MAX_LINE and not (self._has_ended or b"\n" in opening or b"\r" in opening):
            opening += self._read()  # the format shows in a whole first line
        self.form, self._pages = opening_form(opening, encoding), code_pages(opening, languages)
        if opening[:1000].count(0) > 1 + len(opening[:1000]) // 50 and not self.form.encoding:
            raise PairrankError(f"{name} is not a text file; if it is UTF-16, add --encoding utf-16-le")
        self._parts = self._decoded(opening)
        self.head, self._is_whole = next(self._parts).removeprefix("\ufeff"), self._has_ended
        self._ending = "\r" if "\r" in self.head and "\n" not in self.head else "\n"
        if self.head.endswith("\r", 0, max(self.head.find("\n"), 0)):
            self.form.line_end = "\r\n"
        if self._is_whole and not self.head.strip():
            raise EmptyFileError(f"{name} is empty")
        if self.head[:2000].lstrip().lower().startswith(("<!doctype html", "<html")):
            raise PairrankError(f"{name} is a web page from line 1, not data: its download may have failed")

    def parts(self) -> Iterator[str]:
        return chain([self.head], self._parts)

    def first_lines(self, count: int) -> list[str]:
        """Up to `count` of `lines`, without using them up."""
        lines = self.head.split(self._ending, count)
        self._check_length(len(lines[0]), 1)
        return lines[:-1] if len(lines) > count or (len(lines) > 1 and not (self._is_whole and lines[-1])) else lines

    def lines(self) -> Iterator[str]:
        """They keep the carriage return of a Windows line end."""
        rest, count = "", 0
        for part in self.parts():
            *lines, last = part.split(self._ending)
            self._check_length(len(rest) + len(lines[0] if lines else last), count + 1)
            if lines:
                lines[0], rest = rest + lines[0], ""
            rest, count = rest + last, count + len(lines)
            yield from lines
        if rest:
            yield rest

    def _check_length(self, length: int, line: int) -> None:
        if length > MAX_LINE:
            raise PairrankError(f"{self.name}: line {line:,} is past the limit of {MAX_LINE:,} characters")

    def _read(self) -> bytes:
        data = bytearray()
        try:
            while len(data) < _PART and (more := self._file.read1(1 << 16)):
                data += more
                self._line_feeds += more.count(b"\n")
        except CutOffError as error:
            raise CutOffError(f"{error} (at line {self._line_feeds + 1:,})") from error
        self._has_ended = len(data) < _PART
        return bytes(data)

    def _decoded(self, data: bytes) -> Iterator[str]:
        while not self.form.encoding and data.isascii():
            yield data.decode()
            if not (data := self._read()):
                return
        # What follows completes a character that the part's end cuts in two.
        self.form.encoding = self.form.encoding or detect_encoding(data + self._file.peek(), self._pages, self.name)
        decoder = codecs.getincrementaldecoder(self.form.encoding)(self.form.errors)
        try:
            while data:
                yield decoder.decode(data)
                data = self._read()
            yield decoder.decode(b"", final=True)
        except UnicodeError as error:
            raise PairrankError(f"cannot read {self.name} as {self.form.encoding}: {error}") from error


def is_empty(path: Path) -> bool:
    with open_bytes(path) as file:
        return len(opening := file.read(100)) < 100 and not opening.strip(b"\xef\xbb\xbf \r\n")


def read_lines(path: str | Path, languages: Sequence[str] = (), encoding: str | None = None) -> list[str]:
    with open_bytes(path) as file:
        return [line.removesuffix("\r") for line in TextStream(file, display_name(path), languages, encoding).lines()]


def stream_lines(path: str | Path) -> Iterator[str]:
    """The lines of a file that must be UTF-8 throughout."""
    with open_bytes(path) as file:
        for number, line in enumerate(file, 1):
            try:
                yield line.decode("utf-8-sig").rstrip("\r\n")
            except UnicodeDecodeError as error:
                raise PairrankError(f"{path}: line {number} is not UTF-8 text") from error


def write_lines(path: Path, lines: Sequence[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="\n")
