"""The commands on users' own formats, and what they leave behind when they are stopped."""

import errno
import io
import json
import os
import resource
import signal
import subprocess
import sys
import time
from xml.etree import ElementTree

import openpyxl
import polib
import pytest
import pytrec_eval

import documents
import pairrank
from pairrank.cli import main
from support import SOURCES, TARGETS, rows, write

GOOD = list(zip(SOURCES, TARGETS, strict=True))
MIXED = [GOOD[0], (SOURCES[1], TARGETS[9]), GOOD[2], (SOURCES[3], "")]


@pytest.mark.parametrize("name", documents.ALL)
def test_each_format_scores_alike_and_is_filtered_into_its_own(run, tmp_path, default_ranker, name):
    (tmp_path / name).write_bytes(documents.content(name, MIXED))
    scores = [f"{score:.6f}" for score in default_ranker.for_languages("en-de").score(*zip(*MIXED, strict=True))]
    assert run(f"score {name} --score-only").split() == [row[-1] for row in rows(run(f"score {name}"))[-4:]] == scores
    assert run(f"filter {name} --out kept.{name}.zst --rejected rest.{name}").split()[:4] == [
        "2",
        "kept",
        "2",
        "rejected",
    ]
    for output, pairs in ((f"kept.{name}.zst", MIXED[::2]), (f"rest.{name}", MIXED[1::2])):
        assert list(zip(*pairrank.read_pairs(output, None, pairrank.Reading("en-de")), strict=True)) == pairs
    assert rows(run(f"rank --lists {name}"))[1][4:] == list(GOOD[0])
    assert json.loads(run(f"evaluate {name}"))["queries"] == 3


def test_a_tmx_keeps_its_tags_and_a_rejected_unit_says_why(run, tmp_path):
    units = [documents.tu(f'<bpt i="1">&lt;b></bpt>{source}', f"<hi>{target}</hi>") for source, target in MIXED]
    write(tmp_path / "a.tmx", [documents.tmx_of(units)])
    run("filter a.tmx --out kept.tmx --rejected rest.tmx")
    assert (tmp_path / "kept.tmx").read_text() == documents.tmx_of(units[::2]) + "\n"
    notes = [(prop.get("type"), prop.text) for prop in ElementTree.parse("rest.tmx").iter("prop")]
    assert notes[2:] == [("x-pairrank-score", "0.000000"), ("x-pairrank-reasons", "target is empty")]


def test_a_plural_entry_goes_with_its_worst_form(run, tmp_path):
    entry = f'msgid "{SOURCES[0]}"\nmsgid_plural "{SOURCES[1]}"\nmsgstr[0] "{TARGETS[0]}"\nmsgstr[1] "%s"\n'
    write(tmp_path / "a.po", [entry % TARGETS[1], entry % TARGETS[9]])
    assert "1   another plural form is rejected" in run("filter a.po --out kept.po --rejected rest.po")
    assert [[own.msgstr_plural[1] for own in polib.pofile(name)] for name in ("kept.po", "rest.po")] == [
        [TARGETS[1]],
        [TARGETS[9]],
    ]


def test_formulas_stay_text_in_the_spreadsheets_that_we_write(run, tmp_path):
    (tmp_path / "a.csv").write_bytes(documents.content("a.csv", [("=1+1", "@SUM(A1)")]))
    run("filter a.csv --out kept.csv --threshold 0")
    assert (tmp_path / "kept.csv").read_text().splitlines()[1] == "7,'@SUM(A1),'=1+1"
    run("score a.csv --out scored.xlsx")
    cells = openpyxl.load_workbook("scored.xlsx").active[2]
    assert [(cell.value, cell.data_type) for cell in cells[1:3]] == [("@SUM(A1)", "s"), ("=1+1", "s")]
    assert cells[3].data_type == "n"


def test_a_long_file_streams_in_order_past_a_malformed_row(run, tmp_path, default_ranker):
    lines = [f"{source}\t{target}" for source, target in GOOD] * 12
    lines[3000] = "no tab"
    write(tmp_path / "a.tsv", lines)
    expected = [f"{score:.6f}" for score in default_ranker.for_languages("en-de").score(SOURCES, TARGETS)] * 12
    expected[3000] = "0.000000"
    output, messages = run("score a.tsv", status=0)
    assert [row[2] for row in rows(output)] == expected
    assert messages == "a.tsv: 1 malformed row: line 3,001 has 1 column(s), where others have 2\n"
    assert "   1   malformed row" in run("filter a.tsv --out kept --rejected rest")
    assert "no tab\t\t0.000000\tmalformed row: line 3,001" in (tmp_path / "rest").read_text()


def test_unequal_counts_are_found_before_a_long_file_is_scored(run, tmp_path):
    write(tmp_path / "a.en", SOURCES * 40)
    write(tmp_path / "a.de", TARGETS * 41)
    assert run("score a.en a.de", status=1) == (
        "",
        "pairrank: error: unequal line counts: a.en has 12,000 and a.de has 12,300\n",
    )


def test_json_lines_hold_what_the_tsv_does(run, tmp_path):
    for command in ("rank a.en a.de --top 2", "mine a.en a.de"):
        header, *table = rows(run(command))
        records = [json.loads(line) for line in run(f"{command} --format jsonl").splitlines()]
        shown = [
            {key: f"{own:.6f}" if key == "score" else str(own) for key, own in record.items()} for record in records
        ]
        assert shown == [dict(zip(header, row, strict=True)) for row in table] != []
    write(tmp_path / "a.tsv", ["id\ten\tde", "7\t=a\u2028b\t"])
    assert [json.loads(line) for line in run("score a.tsv --format jsonl --explain").splitlines()] == [
        {"line": 2, "source": "=a\u2028b", "target": "", "score": 0, "reasons": "target is empty"}
        | {"row": {"id": "7", "en": "=a\u2028b", "de": ""}}
    ]


def test_trec_eval_reads_a_run_in_its_printed_order(run, tmp_path):
    write(tmp_path / "twice", TARGETS[:20] * 2)
    ranked = pytrec_eval.parse_run(io.StringIO(run("rank a.en twice --format trec")))
    judged = pytrec_eval.RelevanceEvaluator({str(line): {str(line): 1} for line in range(1, 21)}, {"recip_rank"})
    assert [own["recip_rank"] for own in judged.evaluate(ranked).values()] == [1] * 20


@pytest.mark.parametrize("command", ["score a b", "filter a b --out c", "rank a b", "mine a b", "evaluate a b"])
def test_swapped_languages_are_named(shipped_model, tmp_path, monkeypatch, capsys, command):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "a", ["Der Hund schläft unter dem Tisch.", "Wir gehen morgen schwimmen."])
    write(tmp_path / "b", ["The dog sleeps under the table.", "We are going swimming tomorrow."])
    assert main([*command.split(), "--langs", "en-de"]) == 1
    assert "a and b: the languages are swapped" in capsys.readouterr().err
    assert main([*command.split(), "--langs", "de-en"]) == 0


def test_an_output_may_not_be_the_file_behind_standard_input(run, tmp_path, monkeypatch):
    with write(tmp_path / "a.tsv", ["a\tb"]).open() as file:
        monkeypatch.setattr(sys, "stdin", file)
        assert "a.tsv is named twice" in run("score - --out a.tsv", status=1)[1]


@pytest.fixture
def start(run, tmp_path, tiny_model):
    write(tmp_path / "a.tsv", [f"{source}\t{target}" for source, target in GOOD] * 100)

    def start(command, **options):
        words = [sys.executable, "-m", "pairrank", *command.split(), "--langs", "en-de", "--model", tiny_model]
        return subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)

    return start


def test_piping_into_head_ends_quietly(start):
    with start("score a.tsv") as process:
        assert process.stdout.readline().startswith(SOURCES[0].encode())
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_a_kill_leaves_the_old_output(start, tmp_path, stop):
    write(tmp_path / "kept", ["old"])
    with start("filter - --out kept") as process:
        process.stdin.write((tmp_path / "a.tsv").read_bytes())
        while not any(draft.stat().st_size for draft in tmp_path.glob(".kept*/kept")):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(stop)
        assert process.wait() != 0
    assert (tmp_path / "kept").read_text() == "old\n"
    assert stop == signal.SIGKILL or not list(tmp_path.glob(".kept*"))


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_a_full_disk_leaves_no_output(start, tmp_path):
    before = {*tmp_path.iterdir()}
    with start("filter a.tsv --out kept --rejected rest") as process:
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))
        assert process.stderr.read().decode().endswith(f"{os.strerror(errno.EFBIG)}\n")
        assert process.wait() == 1
    assert {*tmp_path.iterdir()} == before
