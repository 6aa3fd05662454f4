import pytest

from pairrank import PairrankError, Reading
from pairrank.corpus.pairs import read_dictionary, read_lists, read_pairs
from support import write

LANGUAGES = ("en", "de")
READING = Reading("en-de")
PAIRS = [("Yes, please.", "Ja, bitte."), ('He said "no".', 'Er sagte "nein".')]


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("a.tsv", ["Yes, please.\tJa, bitte.", 'He said "no".\tEr sagte "nein".']),
        (
            "a.tsv",
            ["Export", "", "DE\tid\tEN", "Ja, bitte.\t1\tYes, please.", "", 'Er sagte "nein".\t2\tHe said "no".'],
        ),
        ("a.csv", ["source,target", '"Yes, please.","Ja, bitte."', '"He said ""no"".","Er sagte ""nein""."']),
        ("a.txt", ["Yes, please.\tJa, bitte.", '"He said ""no""."\t"Er sagte ""nein""."']),
        ("a.txt", ["en;de", "Yes, please.;Ja, bitte.", 'He said "no".;Er sagte "nein".']),
        ("a.txt", ["German,English", '"Ja, bitte.","Yes, please."', 'Er sagte "nein".,He said "no".']),
        ("a.csv", ["sep=;", "Yes, please.;Ja, bitte.", 'He said "no".;Er sagte "nein".']),
        ("a.tsv", ["deu\ten_US", "Ja, bitte.\tYes, please.", 'Er sagte "nein".\tHe said "no".']),
        ("a.txt", ["Yes, please.;Ja, bitte.", 'He said "no".;Er sagte "nein".']),
        ("a.CSV", ["Yes, please.;Ja, bitte.", ";", '"He said ""no"".";"Er sagte ""nein""."']),
    ],
)
def test_tables_as_people_save_them(tmp_path, name, lines):
    pairs = read_pairs(write(tmp_path / name, lines), None, READING)
    assert [pair for pair in zip(*pairs, strict=True) if any(pair)] == PAIRS


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["only one column", "here too"], "one column"),
        (['""\t""', '""\t""'], "only empty rows"),
        (["a b\tc d", "alone", "also alone"], "line 2 has 1 column"),
        (["One, two.", "Three, four."], "one column"),
        (["Title", "en\tfr", "a b\tc d"], "no columns 'en' and 'de', but en, fr"),
        (["17\tYes, please.\tJa, bitte."], "column 1 holds no sentences"),
        (["", "x" * 10_001 + "\tb"], "line 2 has 10,001 characters"),
    ],
)
def test_an_ambiguous_table_is_refused(tmp_path, lines, message):
    with pytest.raises(PairrankError, match=message):
        read_pairs(write(tmp_path / "a.tsv", lines), None, READING)


def test_quotation_marks_that_can_be_text_stay(tmp_path):
    pairs = read_pairs(write(tmp_path / "a.tsv", ['"Yes."\t"Ja."', "No.\tNein."]), None, READING)
    assert pairs[0] == ['"Yes."', "No."]


def test_two_files_must_have_equal_line_counts_but_for_blank_ones_at_the_end(tmp_path):
    sources = write(tmp_path / "a", ["one", "two"])
    assert read_pairs(sources, write(tmp_path / "b", ["eins", "zwei", ""]), READING)[1] == ["eins", "zwei"]
    with pytest.raises(PairrankError, match=r"unequal line counts: .* has 2 and .* has 1"):
        read_pairs(sources, write(tmp_path / "b", ["eins"]), READING)


def test_rows_with_one_source_form_one_list(tmp_path):
    lists = read_lists(write(tmp_path / "a.tsv", ["a b\tx", "c d\ty", "a b\tz"]), READING)
    assert [(own.line, own.candidates, own.candidate_lines) for own in lists] == [
        (1, ["x", "z"], [1, 3]),
        (2, ["y"], [2]),
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"source": "a"', "line 2 is not a whole JSON object"),
        ('{"source": "a"}', "needs a text"),
        ('{"source": "a", "candidates": [1]}', "not text"),
    ],
)
def test_bad_json_lists_name_their_line(tmp_path, line, message):
    with pytest.raises(PairrankError, match=message):
        read_lists(write(tmp_path / "a.jsonl", ['{"source": "a", "candidates": ["b"]}', line]), READING)


@pytest.mark.parametrize(
    "lines",
    [
        ["dog Hund", "", "cat  katze "],
        ["dog;Hund", "cat, Katze"],
        ['"dog"\t"Hund"', '"cat"\t"Katze"'],
        ["en\tde", "Dog\thund", "cat\tKatze"],
    ],
)
def test_dictionaries_take_any_usual_separator(tmp_path, lines):
    assert read_dictionary(write(tmp_path / "a.txt", lines), LANGUAGES) == [("dog", "hund"), ("cat", "katze")]
