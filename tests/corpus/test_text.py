import gzip
import lzma

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pairrank import PairrankError
from pairrank.corpus.languages import parse_languages
from pairrank.corpus.text import read_lines
from pairrank.corpus.tsv import cell

SAMPLES = {
    "de": ("cp1252", ["Grüße aus Köln", "Das Maß ist voll – „wirklich“."]),
    "fr": ("cp1252", ["Où est l’été ?"]),
    "it": ("cp1252", ["È così"]),
    "pl": ("cp1250", ["Zażółć gęślą jaźń", "Dzień dobry"]),
    "ru": ("cp1251", ["Добрый день", "Это проверка"]),
    "el": ("cp1253", ["Καλημέρα σας"]),
    "ja": ("cp932", ["今日は良い天気です。"]),
    "zh": ("gb18030", ["今天天气很好。"]),
}


@pytest.mark.parametrize("language", SAMPLES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_files_read_alike_however_they_were_saved(tmp_path, language, encoding, ending):
    page, lines = SAMPLES[language]
    (tmp_path / "text").write_bytes((ending.join(lines) + ending).encode(page if encoding == "windows" else encoding))
    assert read_lines(tmp_path / "text", [language]) == lines


@given(
    st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\n\ufeff")), max_size=5),
    st.sampled_from(list(SAMPLES)),
)
def test_utf8_is_read_as_utf8_however_messy(tmp_path_factory, lines, language):
    path = tmp_path_factory.getbasetemp() / "messy"
    path.write_bytes("\n".join(["a", *lines, "z"]).encode())
    assert read_lines(path, [language]) == ["a", *lines, "z"]


def test_only_line_feeds_end_lines(tmp_path):
    (tmp_path / "text.gz").write_bytes(gzip.compress("one\u2028still\x0bone\n\nthree".encode()))
    assert read_lines(tmp_path / "text.gz") == ["one\u2028still\x0bone", "", "three"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("shift", range(4))
def test_a_large_file_may_show_its_encoding_late_and_across_parts(tmp_path, encoding, shift):
    lines = ["x" * (2**20 - 2 - shift), "€€€ Grüße", "y" * 2**21, "für"]
    (tmp_path / "text").write_bytes("\n".join(lines).encode(encoding))
    assert read_lines(tmp_path / "text", ["de"]) == lines


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("text", b" \n\n", "is empty"),
        ("text", b"<!DOCTYPE html><p>Not found", "web page"),
        ("text", b"PK\x03\x04\x14\x00\x00\x00\x08\x00abc", "not a text file"),
        ("text.gz", gzip.compress(b"sentence\n" * 100)[:-12], "cut off"),
        ("text", lzma.compress(b"sentence\n" * 100)[:-12], "cut off"),
        ("text.gz", gzip.compress(b"<html><body>404"), "web page"),
        ("text", b"fine\n" + b"x" * 16_000_001, "line 2 is past the limit of 16,000,000"),
    ],
    ids=["empty", "page", "zip", "cut", "cut xz", "packed page", "endless line"],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(PairrankError, match=message):
        read_lines(tmp_path / name)


@pytest.mark.parametrize("langs", ["en-de", "EN-DE", "en_US-de_DE", "en-GB:de", "eng-deu", "en,de", ("en", "de")])
def test_languages_as_people_write_them(langs):
    assert parse_languages(langs) == ("en", "de")


@pytest.mark.parametrize(("langs", "message"), [("en-xx", "unknown language 'xx'"), ("en", "not two languages")])
def test_bad_languages(langs, message):
    with pytest.raises(PairrankError, match=message):
        parse_languages(langs)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("=1+1", "'=1+1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("-2+cmd|'x'!A0", "'-2+cmd|'x'!A0"),
        ("- Yes.", "- Yes."),
        ("a\tb", "a b"),
    ],
)
def test_printed_text_stays_text(text, shown):
    assert cell(text) == shown
