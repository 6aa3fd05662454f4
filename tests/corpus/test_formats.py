import bz2
import csv
import gzip
import io
import lzma
import sys
from contextlib import suppress

import openpyxl
import polib
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import documents
from pairrank import PairrankError, Reading, read_pairs
from pairrank.corpus.formats.opening import open_pairs
from pairrank.corpus.formats.writing import open_writer
from support import write

zstd = pytest.importorskip("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")

READING = Reading("en-de")
PAIRS = [("Yes, please; <now> & then.", "Ja, bitte; für 5 €."), ('"No", he said.', 'Er sagte "nein".'), ("Tea", "Tee")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("formats")


def saved(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def pairs_of(path, reading=READING):
    return list(zip(*read_pairs(path, None, reading), strict=True))


def rows_of(path):
    with open_pairs(path, None, READING) as pairs:
        return [row for batch in pairs.batches() for row in batch]


def rewritten(path, keeps=lambda _: True, headings=()):
    out = io.BytesIO()
    with open_pairs(path, None, READING) as pairs, open_writer(pairs, out, pairs.format, headings) as writer:
        for batch in pairs.batches():
            added = (0.25, 'no match: "a -- b", <é> 中')[: len(headings)]
            writer(batch, {place: added for place, row in enumerate(batch) if keeps(row)})
    return out.getvalue()


@pytest.mark.parametrize("name", documents.ALL)
@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress, zstd.compress])
def test_each_format_is_read_compressed_and_from_a_pipe(folder, monkeypatch, name, pack):
    data = pack(documents.content(name, PAIRS))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert pairs_of(saved(folder, name, data)) == pairs_of("-") == PAIRS


@pytest.mark.parametrize("name", documents.TEXTS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_text_format_is_read_and_written_back_as_it_was_saved(folder, name, encoding, end):
    def saved_as(pairs):
        return documents.TEXTS[name](pairs).replace("\r\n", "\n").replace("\n", end)

    path = saved(folder, name, saved_as(PAIRS).encode(encoding))
    assert rewritten(path, lambda row: row.source != PAIRS[1][0]) == saved_as(PAIRS[::2]).encode(encoding)
    assert pairs_of(saved(folder, name, saved_as(PAIRS).rstrip().encode(encoding))) == PAIRS


@pytest.mark.parametrize("name", documents.ALL)
def test_added_scores_and_reasons_leave_the_pairs_as_they_are(folder, name):
    path = saved(folder, name, documents.content(name, PAIRS))
    annotated = rewritten(path, lambda row: row.source != "Tea", ("score", "reasons"))
    assert pairs_of(saved(folder, name, annotated)) == PAIRS[:2]
    assert b"0.25" in annotated or all(row.cells[-2] == 0.25 for row in rows_of(folder / name))


@pytest.mark.parametrize("name", documents.TEXTS)
@pytest.mark.parametrize("mark", ["\r", "\u2028", "\x85", "\f"])
def test_other_breaks_within_a_sentence_shift_nothing(folder, name, mark):
    path = saved(folder, name, documents.content(name, [(f"one{mark}two", f"eins{mark}zwei"), *PAIRS]))
    first, *others = pairs_of(path)
    assert ([side.split() for side in first], others) == ([["one", "two"], ["eins", "zwei"]], PAIRS)


CELLS = st.text(st.sampled_from('ab ,;|"\n\r\t\u2028é'), max_size=8).filter(lambda text: "\r\n" not in text)


@given(st.lists(st.tuples(CELLS, CELLS), max_size=6), st.sampled_from(",;"))
def test_csv_is_read_as_the_csv_module_wrote_it(folder, pairs, delimiter):
    pairs = [*PAIRS, *pairs]
    path = saved(folder, "a.csv", documents.comma_separated(pairs, delimiter))
    assert pairs_of(path) == pairs
    assert rewritten(path) == path.read_bytes()


@given(st.lists(st.tuples(*[st.text('ab" ', max_size=5)] * 2), max_size=6))
def test_a_quotation_mark_in_tsv_is_text(folder, pairs):
    pairs = [*PAIRS, *pairs]
    assert pairs_of(saved(folder, "a.tsv", documents.tsv(pairs))) == pairs


def test_a_spreadsheets_tsv_may_quote_a_line_break(folder):
    pairs, text = [("one\ntwo", "eins"), ("three", 'drei\n"vier"'), ("Tea", "Tee")], io.StringIO()
    csv.writer(text, delimiter="\t").writerows(pairs)
    assert [row[:3] for row in rows_of(saved(folder, "a.tsv", text.getvalue()))] == [
        (line, *pair) for line, pair in zip((1, 3, 5), pairs, strict=True)
    ]


@given(st.lists(st.tuples(*[st.text('ab" \\\n\t#', min_size=1, max_size=90)] * 2), min_size=1, max_size=5))
def test_po_is_read_as_polib_reads_it(folder, pairs):
    catalogue = polib.POFile()
    catalogue.extend(polib.POEntry(msgid=source, msgstr=target, comment="x") for source, target in pairs)
    path = saved(folder, "a.po", str(catalogue))
    assert pairs_of(path) == [(entry.msgid, entry.msgstr) for entry in polib.pofile(str(path))]


@pytest.mark.parametrize("name", documents.ALL)
@settings(max_examples=150)
@given(
    st.lists(
        st.tuples(
            st.floats(0, 1),
            st.integers(0, 40),
            st.sampled_from([b"", b"<", b'"', b"\n", b"&", b"</tu>", b"<tu>", b"<unit/>", b"<!--", b"\xff", b"msgid "]),
        ),
        min_size=1,
        max_size=3,
    )
)
def test_a_damaged_file_is_refused_or_loses_no_text(folder, name, edits):
    data = documents.content(name, PAIRS * 2)
    for share, length, inserted in edits:
        start = int(share * len(data))
        data = data[:start] + inserted + data[start + length :]
    with suppress(PairrankError):
        again = rewritten(saved(folder, name, data))
        rewritten(folder / name, headings=("score", "reasons"))
        assert name not in documents.TEXTS or b"".join(again.split()) == b"".join(data.split())


@pytest.mark.parametrize(
    ("name", "old", "new", "fault"),
    [
        ("a.tsv", b"Tea\t", b"Tea", "has 1 column"),
        ("a.tsv", b"Tea", b"T\ta", "has 3 column"),
        ("a.tsv", b"Tea", b"T\xffa", "has bytes that are not text"),
        ("a.tsv", b"Tea", b"T" * 10_001, "has 10,001 characters"),
        ("a.csv", b"Tee,", b'"Tee', "has 2 column"),
        ("a.jsonl", b'"Tea"}}', b'"Te', "is not a whole JSON object"),
        ("a.jsonl", b'"Tea"', b"[" * 100_000, "is not a whole JSON object"),
        ("a.jsonl", b'"en": "Tea"', b'"it": "Te"', "has no text 'translation.en'"),
        ("a.tmx", b"Tea", b"T & a", "is not well-formed"),
        ("a.tmx", b"Tea", b"T\xffa", "is not well-formed"),
        ("a.tmx", b"Tea", b"<b>a", "is not well-formed XML: mismatched tag"),
        ("a.tmx", b"Tea", b"<!-- a", "is not well-formed"),
        ("a.tmx", b"Tea</seg></tuv></tu>", b"Tea</seg></tuv>", "is not well-formed XML: it is not closed"),
        ("a.xlf", b"Tea", b"&#1;", "is not well-formed"),
        ("a.po", b'"Tee"', b'"Tee', "begins an entry that is not well-formed"),
        ("a.po", b'msgstr "Tee"', b"", "begins an entry that is not well-formed"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_one_malformed_row_is_blank_and_counted(folder, caplog, monkeypatch, name, old, new, fault):
    monkeypatch.setattr("pairrank.corpus.progress.log.propagate", True)
    whole = documents.content(name, [*PAIRS, *PAIRS[:2]])
    path = saved(folder, name, whole.replace(old, new))
    assert pairs_of(path) == [*PAIRS[:2], ("", ""), *PAIRS[:2]]
    line = whole[: whole.index(b"Tea")].count(b"\n") + (name != "a.po")
    assert f"{name}: 1 malformed row: line {line} {fault}" in caplog.text
    assert rewritten(path, lambda row: not row.fault) == documents.content(name, PAIRS[:2] * 2)


def test_units_survive_the_ends_of_the_parts_that_are_read(folder, monkeypatch):
    units = [documents.tu(f"{'word ' * (number % 90)}{'&' * (number % 50 == 7)}", number) for number in range(3000)]
    monkeypatch.setattr("pairrank.corpus.text._PART", 1)
    path = saved(folder, "a.tmx", documents.tmx_of(units))
    assert [(row.line, row.target) for row in rows_of(path)] == [
        (at + 4, str(at) * (at % 50 != 7)) for at in range(3000)
    ]
    assert rewritten(path) == path.read_bytes()


def test_tmx_markup_is_no_text_and_regions_choose_among_variants(folder):
    marked = 'A <bpt i="1">&lt;b></bpt>big<ept i="1">&lt;/b></ept> <hi>cat</hi><ph>x<sub>y</sub></ph>&nbsp;&co;'
    variants = (f'<tuv xml:lang="{tag}"><seg>{tag}</seg></tuv>' for tag in ("de-CH", "de-DE", "en-US", "en-GB"))
    units = [
        documents.tu(marked, "<![CDATA[</tu>]]>"),
        '<tu><tuv xml:lang="en"/></tu>',
        "<tu/>",
        f"<tu>{''.join(variants)}</tu>",
    ]
    path = saved(folder, "a.tmx", documents.tmx_of(units, '<!DOCTYPE tmx [<!ENTITY co "Ltd">]>'))
    assert pairs_of(path) == [("A big cat\xa0Ltd", "</tu>"), ("", ""), ("", ""), ("en-US", "de-CH")]
    assert pairs_of(path, Reading("en_GB:de-DE"))[3] == ("en-GB", "de-DE")
    assert pairs_of(path, Reading("en-GB:en-US"))[3] == ("en-GB", "en-US")
    assert rewritten(path) == path.read_bytes()


def test_xliff_segments_are_rows_and_what_is_not_to_be_translated_stays(folder):
    marks = [
        '<mrk mtype="seg" mid="1">{}</mrk> <mrk mtype="seg" mid="2"><g id="1">{}</g></mrk>'.format(*own)
        for own in ("ab", "xy")
    ]
    units = (
        '<group translate="no"><trans-unit id="0"><source>Logo</source></trans-unit></group>'
        f'<trans-unit id="1"><source>a b</source><seg-source>{marks[0]}</seg-source>'
        f"<target>{marks[1]}</target></trans-unit>"
    )
    path = saved(folder, "a.xlf", whole := documents.xliff_1([]).replace("<body>", f"<body>{units}"))
    assert pairs_of(path) == [("a", "x"), ("b", "y")]
    assert rewritten(path, lambda row: row.source == "b").decode() == whole.replace(
        '<mrk mtype="seg" mid="1">x</mrk>', ""
    )


def test_a_workbook_gives_results_of_formulas_and_keeps_text_as_text(folder):
    pairs = [("=SUM(A1) is a formula", "a_x000D_b"), ("", ""), ("007", "+1")]
    path = saved(folder, "a.xlsx", documents.xlsx(pairs))
    assert pairs_of(path) == [("=SUM(A1) is a formula", "a\rb"), *pairs[1:]]
    sheet = openpyxl.load_workbook(io.BytesIO(rewritten(path)))["Texts"]
    assert [(cell.value, cell.data_type) for cell in sheet[4]] == [(7, "n"), ("a_x000D_b", "s"), (pairs[0][0], "s")]


def test_a_workbook_with_several_tables_needs_a_sheet(folder):
    book = openpyxl.load_workbook(io.BytesIO(documents.xlsx(PAIRS)))
    book.copy_worksheet(book["Texts"])["B4"] = "Anders"
    book.save(folder / "two.xlsx")
    with pytest.raises(PairrankError, match="the sheets Sheet, Texts, Texts Copy: choose one with --sheet"):
        pairs_of(folder / "two.xlsx")
    assert pairs_of(folder / "two.xlsx", Reading("en-de", sheet="texts copy"))[0][1] == "Anders"


def test_a_missing_json_value_is_blank(folder):
    assert pairs_of(saved(folder, "a.jsonl", '{"en": NaN, "de": "a"}\n{"en": 5, "de": null}')) == [("", "a"), ("5", "")]


def test_columns_are_chosen_by_number_or_by_name(tmp_path):
    lines = [f"http://a/1\thttp://b/1\t{source}\t{target}\t0.9" for source, target in PAIRS]
    assert pairs_of(write(tmp_path / "a", lines), Reading("en-de", columns=("3", "4"))) == PAIRS
    named = write(tmp_path / "a", ["u\tv\tLeft\tRight\tw", *lines])
    assert pairs_of(named, Reading("en-de", columns=("left", "RIGHT"))) == PAIRS
    for columns, message in (
        (("3", "6"), "the columns 1 to 5"),
        (("left", "x"), "no columns 'left' and 'x', but u, v"),
    ):
        with pytest.raises(PairrankError, match=message):
            pairs_of(named, Reading("en-de", columns=columns))


TMX = documents.tmx(PAIRS)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tmx", TMX.replace("DE-AT", "it"), "has no 'de'; its languages are it, fr, eng"),
        ("a.tmx", TMX[:-40], "line 6 begins a unit that is cut off"),
        ("a.tmx", TMX[:-9], "line 7 is cut off"),
        ("a.tmx", TMX.replace("<header", "<header &"), "line 3 is not well-formed"),
        ("a.tmx", documents.tmx_of([documents.tu("<hi>" * 9999, "")]), "line 4 nests elements past the limit of 200"),
        (
            "a.tmx",
            documents.tmx_of([], '<!DOCTYPE tmx [<!ENTITY e SYSTEM "a.tsv">]>'),
            "line 2 declares the entity 'e'",
        ),
        ("a.tmx", documents.tmx_of([], '<!DOCTYPE tmx [<!ENTITY a "x"><!ENTITY b "&a;&a;">]>'), "the entity 'b'"),
        ("a.tmx", '<?xml version="1.0"?><Error>Access denied</Error>', "neither TMX nor XLIFF"),
        ("a.tsv", "x" * 17_000_000, "line 1 is past the limit of 16,000,000"),
        ("a.tmx", "404: Not Found", "is not tmx: line 1 is '404: Not Found'"),
        ("a.tsv", "<!-- proxy -->\n<html><body>Error\tpage", "web page"),
        ("a.xlf", documents.xliff_1(PAIRS).replace('"de"', '"pl"'), "has the languages en-GB and pl, not en-de"),
        ("a.po", documents.po(PAIRS).replace(": de", ": pl"), "has the languages pl, not en-de"),
        ("a.jsonl", '{"a": "x", "b": "y", "c": "z"}', "but a, b, c: choose two with --columns"),
        ("a.xlsx", documents.xlsx(PAIRS)[:-30], "not a whole xlsx workbook"),
        ("a.parquet", documents.parquet(PAIRS)[:-30], "cut-off or damaged Parquet"),
        ("a.tsv.zst", zstd.compress(documents.content("a.tsv", PAIRS))[:-3], "cut off or damaged"),
        ("a.tsv.gz", gzip.compress(documents.content("a.tsv", PAIRS))[:-3], r"cut off or damaged.*line 4"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_is_refused_with_its_name_and_the_cause(folder, name, content, message):
    with pytest.raises(PairrankError, match=f"{name}.*{message}"):
        pairs_of(saved(folder, name, content))


def test_an_endless_unit_is_refused(folder, monkeypatch):
    monkeypatch.setattr("pairrank.corpus.formats.xml_scanner.MAX_XML_BYTES", 1 << 20)
    with pytest.raises(PairrankError, match="past the limit of 1 MB"):
        pairs_of(saved(folder, "a.tmx", documents.tmx([("x" * (3 << 20), "")])))
