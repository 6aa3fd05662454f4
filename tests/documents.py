"""Pairs as files of each format, written without pairrank."""

import csv
import io
import json
from xml.sax.saxutils import escape

import openpyxl
import polib
import pyarrow as pa
import pyarrow.parquet as pq


def tsv(pairs):
    return "".join(f"{source}\t{target}\n" for source, target in pairs)


def comma_separated(pairs, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("id", "de", "en"), *((7, de, en) for en, de in pairs)])
    return text.getvalue()


def jsonl(pairs):
    records = ({"id": 7, "translation": {"de": target, "en": source}} for source, target in pairs)
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def tmx_of(units, doctype='<!DOCTYPE tmx SYSTEM "tmx14.dtd">'):
    body = "".join(f"\n  {unit}" for unit in units)
    return f'<?xml version="1.0"?>\n{doctype}\n<tmx version="1.4"><header srclang="en"/><body>{body}\n</body></tmx>\n'


def tu(source, target):
    return (
        f'<tu tuid="7"><tuv lang="DE-AT"><seg>{target}</seg></tuv><tuv xml:lang="fr"><seg>Non</seg></tuv>'
        f'<tuv xml:lang="eng"><seg>{source}</seg></tuv></tu>'
    )


def tmx(pairs):
    return tmx_of(tu(*map(_escaped, pair)) for pair in pairs)


def xliff_1(pairs):
    units = (
        f'<trans-unit id="7"><source>{_escaped(source)}</source><target>{_escaped(target)}</target>'
        "<alt-trans><source>No</source><target>Nein</target></alt-trans></trans-unit>\n"
        for source, target in pairs
    )
    return (
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">'
        f'<file source-language="en-GB" target-language="de"><body>\n{"".join(units)}</body></file></xliff>'
    )


def xliff_2(pairs):
    segments = (
        f"<x:segment><x:source>{_escaped(target)}</x:source><x:target>{_escaped(source)}</x:target></x:segment>"
        for source, target in pairs
    )
    return (
        '<x:xliff xmlns:x="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="de" trgLang="en">'
        f'<x:file id="f"><x:unit id="u">{"".join(segments)}</x:unit></x:file></x:xliff>'
    )


def po(pairs):
    entries = (
        f'\n#: app.py:7\nmsgid ""\n"{polib.escape(source)}"\nmsgstr "{polib.escape(target)}"\n'
        for source, target in pairs
    )
    return '# A comment\nmsgid ""\nmsgstr "Language: de\\n"\n' + "".join(entries) + '\n#~ msgid "a"\n#~ msgstr "b"\n'


def xlsx(pairs):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Texts")
    for row in [["Export"], [], ["id", "DE", "EN"], *([7, target, source] for source, target in pairs)]:
        sheet.append(row)
    book.save(file)
    return file.getvalue()


def parquet(pairs):
    file = io.BytesIO()
    table = pa.table({"score": [7] * len(pairs), "translation": [{"de": de, "en": en} for en, de in pairs]})
    pq.write_table(table, file)
    return file.getvalue()


TEXTS = {
    "a.tsv": tsv,
    "a.csv": comma_separated,
    "a.jsonl": jsonl,
    "a.tmx": tmx,
    "a.xlf": xliff_1,
    "b.xlf": xliff_2,
    "a.po": po,
}
ALL = {**TEXTS, "a.xlsx": xlsx, "a.parquet": parquet}


def content(name, pairs):
    made = ALL[name](pairs)
    return made if isinstance(made, bytes) else made.encode()


def _escaped(text):
    return escape(text, {"\r": "&#13;"})
