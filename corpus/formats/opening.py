"""The one reader of pairs: it tells a file's format from its content, or else from its name."""

import io
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from pairrank.corpus.compression import display_name, open_bytes, without_compression
from pairrank.corpus.errors import PairrankError
from pairrank.corpus.formats.aligned import Aligned
from pairrank.corpus.formats.delimited import Delimited
from pairrank.corpus.formats.json_lines import JsonLines, json_object
from pairrank.corpus.formats.rows import PairFile, Reading
from pairrank.corpus.text import TextStream

_SUFFIXES = {
    "tsv": ".tsv .tab",
    "csv": ".csv",
    "xlsx": ".xlsx",
    "jsonl": ".jsonl .ndjson .json",
    "parquet": ".parquet",
    "tmx": ".tmx",
    "xliff": ".xlf .xliff .sdlxliff .mqxliff .mxliff",
    "po": ".po",
}
_BINARY = {b"PK\x03\x04": "xlsx", b"PAR1": "parquet"}
_XML_ROOT = re.compile(
    r"\s*+(?:(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*+(?:\[.*?\]\s*)?>)\s*)*+<([\w.-]+:)?([\w.-]+)[\s>/]", re.DOTALL
)
_PO_OPENING = re.compile(r'(?:\s|#[^\r\n]*+)*+msg(?:id|ctxt) +"')


def format_named(path: str | Path) -> str | None:
    suffix = without_compression(path).suffix.lower()
    return next((name for name, suffixes in _SUFFIXES.items() if suffix in suffixes.split()), None)


@contextmanager
def open_pairs(path: str | Path, targets_path: str | Path | None, reading: Reading) -> Iterator[PairFile]:
    """One file of pairs in any format, or two line-aligned files. `-` is standard input."""
    with ExitStack() as files:
        if targets_path is None:
            yield pairs_in(*files.enter_context(open_input(path, reading)), display_name(path), reading)
            return
        if reading.columns:
            raise PairrankError("--columns needs one file of pairs, not two files")
        sides = zip((path, targets_path), reading.languages, strict=True)
        yield Aligned(*(files.enter_context(open_lines(*side, reading.encoding)) for side in sides))


@contextmanager
def open_lines(path: str | Path, language: str, encoding: str | None) -> Iterator[TextStream]:
    """A file that must hold one sentence a line."""
    with open_input(path, Reading((language, language), encoding), by_name=False) as (kind, text):
        if kind != "tsv" or not isinstance(text, TextStream):
            raise PairrankError(f"{display_name(path)} is {kind}, not a text with one sentence a line")
        yield text


@contextmanager
def open_input(path: str | Path, reading: Reading, by_name: bool = True) -> Iterator[tuple[str, TextStream | BinaryIO]]:
    """The format, and the text or the bytes."""
    with open_bytes(path) as file:
        if binary := _BINARY.get(file.peek(4)[:4]):
            with _seekable(path, file) as whole:
                yield binary, whole
        else:
            text = TextStream(file, display_name(path), reading.languages, reading.encoding)
            yield _text_format(text, format_named(path) if by_name else None), text


def pairs_in(kind: str, content: TextStream | BinaryIO, name: str, reading: Reading) -> PairFile:
    # Each format's library is imported only for a file that needs it.
    if not isinstance(content, TextStream):
        if kind == "parquet":
            from pairrank.corpus.formats.parquet import Parquet

            return Parquet(content, name, reading)
        from pairrank.corpus.formats.workbook import Workbook

        return Workbook(content, name, reading)
    if kind in ("tsv", "csv"):
        return Delimited(content, reading, kind == "csv")
    if kind == "jsonl":
        return JsonLines(content, reading)
    if reading.columns:
        raise PairrankError(f"{name} is {kind}, which has no --columns: --langs chooses its sides")
    if root := _XML_ROOT.match(content.head):
        from pairrank.corpus.formats.bitext_xml import Tmx, Xliff

        return (Tmx if kind == "tmx" else Xliff)(content, reading, root[1] or "")
    from pairrank.corpus.formats.po import Po

    return Po(content, reading)


def _text_format(text: TextStream, named: str | None) -> str:
    root = _XML_ROOT.match(text.head)
    if root and root[2] in ("tmx", "xliff"):
        return root[2]
    if text.head.lstrip()[:9].startswith(("<?xml", "<!DOCTYPE")) or (root and root[2].lower() in ("html", "head")):
        raise PairrankError(f"{text.name} is a web page or XML from line 1, but neither TMX nor XLIFF")
    if _PO_OPENING.match(text.head):
        return "po"
    if named == "jsonl" or json_object(text.head.lstrip().partition("\n")[0]):
        return "jsonl"
    if named in ("xlsx", "parquet", "tmx", "xliff", "po"):
        raise PairrankError(f"{text.name} is not {named}: line 1 is {text.first_lines(1)[0][:60]!r}")
    return named or "tsv"


@contextmanager
def _seekable(path: str | Path, file: io.BufferedReader) -> Iterator[BinaryIO]:
    """Workbooks and Parquet are read from their end, so a pipe or an archive is first copied to a temporary file."""
    if Path(path).is_file():
        with Path(path).open("rb") as plain:
            if plain.peek(4)[:4] in _BINARY:
                yield plain
                return
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(file, copy)
        yield copy
