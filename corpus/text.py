"""From files to lines."""

import importlib
import io
import math
import sys
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from pairrank.corpus.errors import PairrankError

STANDARD_INPUT = "-"
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}

# What Windows saves each language in when it is not Unicode; Windows-1252 for the rest. Code pages read as one
# another without error, so offering only the language's own is what makes the choice safe.
_CODE_PAGES = {
    "cp1250": "bs cs hr hu pl ro sk sl sq",
    "cp1251": "be bg kk ky mk mn ru sr tg tt uk",
    "cp1253": "el",
    "cp1254": "az tr",
    "cp1255": "he yi",
    "cp1256": "ar fa ur",
    "cp1257": "et lt lv",
    "cp1258": "vi",
    "cp932": "ja",
    "cp949": "ko",
    "gb18030": "zh",
    "iso8859_11": "th",
}
# The library takes UTF-16 and UTF-32 only with a byte order mark. Without one, any bytes would pass as them.
_UNICODE = ("utf_8", "utf_16", "utf_32")


class TextForm(NamedTuple):
    """How a file was saved, so that another can be written like it."""

    encoding: str = "utf-8"
    byte_order_mark: str = ""
    line_end: str = "\n"


def display_name(path: str | Path) -> str:
    return "standard input" if str(path) == STANDARD_INPUT else str(path)


@contextmanager
def open_bytes(path: str | Path) -> Iterator[BinaryIO]:
    """A file, decompressed as its suffix says, or standard input for `-`."""
    if str(path) == STANDARD_INPUT:
        yield sys.stdin.buffer
        return
    compression = COMPRESSIONS.get(Path(path).suffix.lower())
    library = importlib.import_module(compression) if compression else io
    try:
        with library.open(path, "rb") as file:
            yield file
    except OSError as error:
        raise PairrankError(f"cannot read {path}: {error.strerror or error}") from error
    except (EOFError, zlib.error, getattr(library, "LZMAError", EOFError)) as error:
        raise PairrankError(f"{path} is cut off or damaged: {error}") from error


def read_text(path: str | Path, languages: Sequence[str] = (), encoding: str | None = None) -> str:
    """The whole text, in Unicode or a code page of `languages`, unless `encoding` names it."""
    return read_text_and_form(path, languages, encoding)[0]


def read_text_and_form(path: str | Path, languages: Sequence[str], encoding: str | None) -> tuple[str, TextForm]:
    with open_bytes(path) as file:
        data = file.read()
    text, encoding = _decode(data, display_name(path), languages, encoding)
    # UTF-16 and its like write their own mark.
    mark = "\ufeff" if text.startswith("\ufeff") or (data.startswith(BOM_UTF8) and not "".encode(encoding)) else ""
    form = TextForm(encoding, mark, "\r\n" if text.endswith("\r", 0, max(text.find("\n"), 0)) else "\n")
    text = text.removeprefix("\ufeff")
    if not text or text.isspace():
        raise PairrankError(f"{display_name(path)} is empty")
    if text[:200].lstrip().lower().startswith(("<!doctype html", "<html", "<?xml")):
        raise PairrankError(f"{display_name(path)} is a web page or XML, not plain text")
    if "\0" in text[:1000]:
        raise PairrankError(f"{display_name(path)} is not a text file; if it is UTF-16, add --encoding utf-16-le")
    return text, form


def split_lines(text: str) -> list[str]:
    """Only a line feed ends a line, or a carriage return in a file that has no line feed."""
    ending = "\n" if "\n" in text else "\r"
    return text.replace("\r\n", "\n").removesuffix(ending).split(ending)


def read_lines(path: str | Path, languages: Sequence[str] = (), encoding: str | None = None) -> list[str]:
    return split_lines(read_text(path, languages, encoding))


def stream_lines(path: str | Path) -> Iterator[str]:
    """The lines of a UTF-8 file that is too large to hold."""
    with open_bytes(path) as file:
        for number, line in enumerate(file, 1):
            try:
                yield line.decode("utf-8-sig").rstrip("\r\n")
            except UnicodeDecodeError as error:
                raise PairrankError(f"{path}: line {number} is not UTF-8 text") from error


def write_lines(path: Path, lines: Sequence[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="\n")


def _decode(data: bytes, name: str, languages: Sequence[str], encoding: str | None) -> tuple[str, str]:
    if encoding:
        try:
            return data.decode(encoding), encoding
        except (UnicodeError, LookupError) as error:
            raise PairrankError(f"cannot read {name} as {encoding}: {error}") from error
    from charset_normalizer import from_bytes

    pages = [page for page, users in _CODE_PAGES.items() if not set(languages).isdisjoint(users.split())]
    offered = [*_UNICODE, *(pages or ["cp1252"])]
    # Crawled text is messy, so no amount of mess rules an encoding out or outweighs valid UTF-8.
    readings = from_bytes(data, threshold=math.inf, cp_isolation=offered, preemptive_behaviour=False)
    best = min(readings, key=lambda reading: "utf_8" not in reading.could_be_from_charset, default=None)
    if best is None:
        raise PairrankError(f"cannot tell the encoding of {name}: if it is text, name it with --encoding")
    if set(_UNICODE).isdisjoint(best.could_be_from_charset):
        _refuse_damaged_utf8(data, name)
    return str(best), best.encoding


def _refuse_damaged_utf8(data: bytes, name: str) -> None:
    """One stray byte must not turn all of a file's accents into a code page's nonsense."""
    text = data.decode("utf-8", "replace")
    if 4 * text.count("\ufffd") < len(text) - len(text.encode("ascii", "ignore")):
        line = text.count("\n", 0, text.find("\ufffd")) + 1
        raise PairrankError(f"{name} is UTF-8 but for line {line}: mend that line, or name an --encoding")
