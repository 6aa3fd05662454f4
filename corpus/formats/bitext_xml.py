"""TMX and XLIFF. A unit's sides are chosen by their languages, never by their order."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from xml.etree.ElementTree import Element
from xml.sax.saxutils import escape

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.formats.rows import Reading, Row
from pairrank.corpus.formats.units import UnitFile, remarks
from pairrank.corpus.formats.xml_scanner import XmlScanner, XmlUnit, from_utf8
from pairrank.corpus.languages import choose_sides, is_backwards
from pairrank.corpus.text import TextStream

# These hold the original document's markup, not text.
_CODES = {"bpt", "ept", "it", "ph", "ut"}
_START_TAG = re.compile(r"""<(?:[^>"']|"[^"]*"|'[^']*')*>""")
_CONTROLS = re.compile("[\x00-\x1f\ufffe\uffff]")


class _XmlFile(UnitFile):
    def __init__(self, text: TextStream, reading: Reading, prefix: str) -> None:
        super().__init__(text, reading)
        self._prefix = prefix


class Tmx(_XmlFile):
    format = "tmx"

    def rows(self) -> Iterator[Row]:
        scanner, seen = XmlScanner(self.text, self._prefix, {"tu"}, set()), {}

        @cache
        def sides_among(tags: tuple[str, ...]) -> Sequence[int | None]:
            seen.update(dict.fromkeys(tags))
            return choose_sides(tags, self.reading.langs) or _lone_sides(tags, self.reading)

        for unit in scanner.units():
            if unit.element is None:
                yield Row(unit.line, "", "", ("", ""), unit, unit.fault)
                continue
            variants = unit.element.findall("tuv")
            sides = sides_among(tuple([own.get("xml:lang") or own.get("lang") or "" for own in variants]))
            texts = ["" if side is None else _text(variants[side].find("seg")) for side in sides]
            yield Row(unit.line, texts[0], texts[1], texts, unit)
        self.tail = scanner.tail
        if seen and not choose_sides(list(seen), self.reading.langs):
            lone = _lone_sides(list(seen), self.reading)
            lacking = [code for code, side in zip(self.reading.languages, lone, strict=True) if side is None]
            raise PairrankError(f"{self.name} has no '{lacking[0]}'; its languages are {', '.join(filter(None, seen))}")

    def written(self, unit: XmlUnit, notes: Mapping[int, Mapping[str, str]]) -> str:
        raw = from_utf8(unit.raw)
        if not notes[0] or not (tag := _START_TAG.search(raw)) or tag[0].endswith("/>"):
            return raw
        name = f"{self._prefix}prop"
        added = (
            f'<{name} type="x-pairrank-{key}">{escape(_CONTROLS.sub(" ", own))}</{name}>'
            for key, own in notes[0].items()
        )
        return raw[: tag.end()] + "".join(added) + raw[tag.end() :]


class Xliff(_XmlFile):
    """Versions 1.2 and 2.0. Each segment is a row, and what is marked as not to be translated is none."""

    format = "xliff"

    def rows(self) -> Iterator[Row]:
        scanner, passed = XmlScanner(self.text, self._prefix, {"trans-unit", "unit"}, {"segment", "mrk"}), []
        for unit in scanner.units():
            segments = _segments(unit)
            if not segments and not unit.fault:
                passed += [unit.before, from_utf8(unit.raw)]
                continue
            unit.before, passed, own = "".join([*passed, unit.before]), [], unit.inherited
            tags = own.get("source-language") or own.get("srcLang"), own.get("target-language") or own.get("trgLang")
            step = -1 if is_backwards(tags, self.reading.langs, self.name) else 1
            for place, (source, target, _) in enumerate(segments or [(None, None, None)]):
                texts = [_text(source), _text(target)][::step]
                yield Row(unit.line, texts[0], texts[1], texts, unit, unit.fault, place > 0)
        self.tail = "".join([*passed, scanner.tail])

    def written(self, unit: XmlUnit, notes: Mapping[int, Mapping[str, str]]) -> str:
        raw, segments = unit.raw, _segments(unit) if len(unit.spans) > 2 else []
        others = [own for place, (_, _, own) in enumerate(segments) if place not in notes and own is not None]
        for start, end in sorted(map(unit.span, others), reverse=True):
            raw = raw[:start] + raw[end:]
        text = from_utf8(raw)
        indent = text[: text.index("<")]
        # A comment, since each version and tool has its own rules for where a note may stand.
        comments = (_CONTROLS.sub(" ", own).replace("--", "- - ") for own in remarks(notes))
        return "".join(f"{indent}<!-- {comment} -->" for comment in comments) + text


def _lone_sides(tags: Sequence[str], reading: Reading) -> list[int | None]:
    source, target = ((choose_sides([*tags, code], (code, code)) or [len(tags)])[0] for code in reading.languages)
    return [None if source == len(tags) else source, None if target in (source, len(tags)) else target]


def _segments(unit: XmlUnit) -> list[tuple[Element | None, Element | None, Element | None]]:
    """Each segment's source and target, and the element that goes if the segment does."""
    element = unit.element
    if element is None or element.get("translate", unit.inherited.get("translate")) == "no":
        return []
    if element.tag == "unit":
        return [(own.find("source"), own.find("target"), own) for own in element.findall("segment")]
    sources, targets = (
        {
            mark.get("mid"): mark
            for side in element.findall(tag)
            for mark in side.iter("mrk")
            if mark.get("mtype") == "seg"
        }
        for tag in ("seg-source", "target")
    )
    if sources and targets:
        return [(source, targets.get(number), targets.get(number)) for number, source in sources.items()]
    return [(element.find("source"), element.find("target"), None)]


def _text(element: Element | None) -> str:
    return "" if element is None else _inner_text(element).strip()


def _inner_text(element: Element) -> str:
    text = element.text or ""
    for child in element:
        is_text = child.tag not in _CODES and child.get("mtype") != "x-sdl-deleted"
        text += (_inner_text(child) if is_text else "") + (child.tail or "")
    return text
