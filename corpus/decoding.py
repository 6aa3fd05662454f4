"""Which encoding a file has."""

import codecs
import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from pairrank.corpus.errors import PairrankError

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
_MARKED = ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
# Python's own would write a mark before each batch.
_WITHOUT_MARK = {"utf-8-sig": "utf-8", "utf-16": "utf-16-le", "utf-32": "utf-32-le"}
_DECLARED = re.compile(rb"""(?:\A\s*<\?xml[^>]*encoding=["']|\n"Content-Type:[^\n]*charset=)([\w-]+)""")


@dataclass
class TextForm:
    """How a file was saved, so that another can be written like it. The `encoding` is open while all is ASCII."""

    encoding: str | None = None
    byte_order_mark: str = ""
    line_end: str = "\n"

    @property
    def errors(self) -> str:
        """Bytes that are no text are read as lone surrogates, and written back as they were."""
        return "surrogatepass" if (self.encoding or "").startswith(("utf-16", "utf-32")) else "surrogateescape"

    def encode(self, text: str) -> bytes:
        return text.encode(self.encoding or "utf-8", self.errors)

    def writable(self, text: str) -> str:
        """Text of our own, less what this encoding lacks."""
        return text.encode(self.encoding or "ascii", "replace").decode(self.encoding or "ascii")


def opening_form(opening: bytes, encoding: str | None) -> TextForm:
    """What a byte order mark says, or else the user."""
    for name in _MARKED:
        if opening.startswith("\ufeff".encode(name)):
            return TextForm(name, "\ufeff")
    try:
        "".encode(encoding or "utf-8")
    except LookupError as error:
        raise PairrankError(f"unknown encoding '{encoding}'") from error
    name = codecs.lookup(encoding).name if encoding else ""
    return TextForm(_WITHOUT_MARK.get(name, name) or None)


def code_pages(opening: bytes, languages: Sequence[str]) -> list[str]:
    """What the file may be if it is not UTF-8: what its XML or PO header declares, or its languages' own."""
    if declared := _DECLARED.search(opening[:20_000]):
        with suppress(LookupError):
            if not (name := codecs.lookup(declared[1].decode()).name).startswith(("utf", "ascii")):
                "".encode(name)
                return [name]
    return [page for page, users in _CODE_PAGES.items() if not set(languages).isdisjoint(users.split())] or ["cp1252"]


def detect_encoding(sample: bytes, pages: Sequence[str], name: str) -> str:
    # A few stray bytes must not turn all of a file's accents into a code page's nonsense.
    text = sample.decode("utf-8", "surrogateescape")
    if 2 * len(re.findall("[\udc80-\udcff]", text)) <= len(text) - len(text.encode("ascii", "ignore")):
        return "utf-8"
    from charset_normalizer import from_bytes

    # Crawled text is messy, so no amount of mess rules an encoding out. The sample may end within a character.
    whole = sample[: sample.rfind(b"\n") + 1] if sample.rfind(b"\n") > 1 << 16 else sample
    best = from_bytes(whole, threshold=math.inf, cp_isolation=list(pages), preemptive_behaviour=False).best()
    if best is None:
        raise PairrankError(f"cannot tell the encoding of {name}: if it is text, name it with --encoding")
    return best.encoding
