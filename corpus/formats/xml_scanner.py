"""The units of an XML document, one at a time, each with its own text so that it can be written back unchanged.

Nothing outside the file is ever read. A unit that is not well-formed is passed on with its fault, and a fresh parser
takes up after it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html.entities import html5
from itertools import chain
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.limits import MAX_XML_BYTES, MAX_XML_DEPTH
from pairrank.corpus.text import TextStream

# XML forbids these, but translation tools leave them in sentences.
_CONTROLS = bytes.maketrans(bytes(set(range(32)) - set(b"\t\n\r")), b" " * 29)
_LONGEST_ENTITY = 100


@dataclass(slots=True)
class XmlUnit:
    """`raw` begins with the unit's indent. `spans` say where in it the unit and its parts start and close.

    `inherited` holds the attributes of the elements around it.
    """

    line: int
    inherited: dict[str, str]
    before: str = ""
    raw: bytes = b""
    element: Element | None = None
    spans: dict[Element, list[int]] = field(default_factory=dict)
    start: int = 0
    fault: str = ""

    def span(self, element: Element) -> tuple[int, int]:
        start, closing = (place - self.start for place in self.spans[element])
        return start, _past(self.raw, closing, element)


class XmlScanner:
    """`units` and `parts` are tags, which take the root's `prefix`. Positions count bytes of the text as UTF-8."""

    def __init__(self, text: TextStream, prefix: str, units: set[str], parts: set[str]) -> None:
        self._text, self._prefix = text, prefix
        self._units, self._spanned = ({prefix + tag for tag in tags} for tags in (units, units | parts))
        self._boundary = re.compile(rf"<(/)?(?:{'|'.join(map(re.escape, self._units))})(?(1)\s*>|[\s>])".encode())
        self._buffer, self._base, self._line = bytearray(), 0, 1
        self._outer: list[tuple[str, dict[str, str]]] = []
        self._entities: dict[str, str] = {}
        self._found: list[XmlUnit] = []
        self._unit: XmlUnit | None = None

    @property
    def tail(self) -> str:
        return from_utf8(self._buffer)

    def units(self) -> Iterator[XmlUnit]:
        fed = len(self._text.head[: self._text.head.find("<")].encode())  # expat wants the declaration first
        self._restart(fed)
        for part in chain(self._text.parts(), [None]):
            self._buffer += (part or "").encode("utf-8", "surrogatepass")
            while not (self._unit and self._unit.fault) or (fed := self._skip_unit(part is None)):
                data, fed = self._buffer[fed - self._base :], self._base + len(self._buffer)
                try:
                    self._parser.Parse(data.translate(_CONTROLS), part is None)
                    break
                except expat.ExpatError as error:
                    self._note_fault(str(error).partition(":")[0], part is None)
            yield from self._found
            self._found.clear()
            if len(self._buffer) > MAX_XML_BYTES:
                raise self._error(f"begins a unit or a header that is past the limit of {MAX_XML_BYTES >> 20} MB")

    def _restart(self, position: int) -> None:
        self._parser = parser = expat.ParserCreate("utf-8")
        parser.UseForeignDTD(True)  # so that &nbsp; and its like are skipped, and no error
        parser.buffer_text = True
        opening = "".join(f"<{tag}>" for tag, _ in self._outer).encode()
        parser.Parse(opening)
        self._shift, self._depth = position - len(opening), len(self._outer)
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.EntityDeclHandler, parser.SkippedEntityHandler = self._declare, self._skipped

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > MAX_XML_DEPTH:
            raise self._error(f"nests elements past the limit of {MAX_XML_DEPTH}", self._position())
        if tag in self._units:
            if self._unit:
                raise expat.ExpatError("it is not closed")
            self._open_unit(self._position())
            self._builder = TreeBuilder()
            self._parser.CharacterDataHandler = self._builder.data
        if not self._unit:
            self._outer.append((tag, (self._outer[-1][1] if self._outer else {}) | attributes))
            return
        element = self._builder.start(tag.removeprefix(self._prefix), attributes)
        if tag in self._spanned:
            self._unit.spans[element] = [self._position()]

    def _end(self, tag: str) -> None:
        self._depth -= 1
        if not self._unit:
            self._outer.pop()
            return
        element = self._builder.end(tag)
        if tag in self._spanned:
            self._unit.spans[element].append(closing := self._position())
            if tag in self._units:
                self._unit.element, self._parser.CharacterDataHandler = element, None
                self._close_unit(_past(self._buffer, closing - self._base, element))

    def _declare(self, name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if is_parameter or value is None or len(value) > _LONGEST_ENTITY or "<" in value or "&" in value:
            raise self._error(f"declares the entity '{name}', which is not short plain text", self._position())
        self._entities[name] = value

    def _skipped(self, name: str, _: bool) -> None:
        if self._unit:
            self._builder.data(self._entities.get(name) or html5.get(f"{name};", f"&{name};"))

    def _position(self) -> int:
        return self._parser.CurrentByteIndex + self._shift

    def _open_unit(self, position: int) -> None:
        self._take(before := self._buffer[: position - self._base].rstrip())
        line = self._line + self._buffer.count(b"\n", 0, position - self._base)
        self._unit = XmlUnit(line, self._outer[-1][1], from_utf8(before), start=self._base)

    def _close_unit(self, length: int) -> None:
        assert self._unit
        self._unit.raw = bytes(self._buffer[:length])
        self._take(self._unit.raw)
        self._found.append(self._unit)
        self._unit = None

    def _take(self, taken: bytes | bytearray) -> None:
        self._line, self._base = self._line + taken.count(b"\n"), self._base + len(taken)
        del self._buffer[: len(taken)]

    def _note_fault(self, cause: str, is_last: bool) -> None:
        position = max(self._position(), self._base)
        tag = self._buffer.rfind(b"<", 0, position - self._base + 1)
        opening = self._boundary.match(self._buffer, max(tag, 0))
        if not self._unit and self._outer and opening and not opening[1]:
            self._open_unit(self._base + tag)
        if not self._unit:
            raise self._error(f"{'is cut off' if is_last else 'is not well-formed XML'}: {cause}", position)
        self._unit.fault = f"is not well-formed XML: {cause}"

    def _skip_unit(self, is_last: bool) -> int:
        """End the faulty unit at its closing tag or at the next unit. Returns where to go on, or 0 to wait for more."""
        boundary = self._boundary.search(self._buffer, self._buffer.find(b"<") + 1)
        if not boundary:
            if is_last:
                raise self._error("begins a unit that is cut off", self._base + self._buffer.find(b"<"))
            return 0
        self._close_unit(boundary.end() if boundary[1] else len(self._buffer[: boundary.start()].rstrip()))
        self._restart(self._base)
        return self._base

    def _error(self, problem: str, position: int = 0) -> PairrankError:
        line = self._line + self._buffer.count(b"\n", 0, max(position - self._base, 0))
        return PairrankError(f"{self._text.name}: line {line:,} {problem}")


def from_utf8(data: bytes | bytearray) -> str:
    return data.decode("utf-8", "surrogatepass")


def _past(data: bytes | bytearray, closing: int, element: Element) -> int:
    """Where an element ends. expat closes it at its end tag, or just past it if it is an empty one."""
    is_empty = not len(element) and not element.text and data.endswith(b"/>", 0, closing)
    return closing if is_empty else data.index(b">", closing) + 1
