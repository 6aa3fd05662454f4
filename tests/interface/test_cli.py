import gzip
import io
import json
import subprocess
import sys

import numpy as np
import pytest

from support import SOURCE_WORDS, SOURCES, TARGET_WORDS, TARGETS, rows, write, write_alignment_inputs, write_vectors


def test_rank_counts_lines_as_the_files_do(run, tmp_path):
    write(tmp_path / "queries", [SOURCES[1], "", SOURCES[0]])
    write(tmp_path / "candidates", ["", *TARGETS[:5]])
    header, *found = rows(run("rank queries candidates --top 2"))
    assert header == ["query_line", "rank", "candidate_line", "score", "query", "candidate"]
    assert [row[:2] for row in found] == [["1", "1"], ["1", "2"], ["3", "1"], ["3", "2"]]
    assert [[row[2], *row[4:]] for row in found[::2]] == [["3", SOURCES[1], TARGETS[1]], ["2", SOURCES[0], TARGETS[0]]]


def test_lists_rank_alike_from_tsv_and_json_lines(run, tmp_path):
    write(tmp_path / "a.tsv", [f"{SOURCES[2]}\t{target}" for target in TARGETS[:12]])
    write(tmp_path / "a.jsonl", [json.dumps({"source": SOURCES[2], "candidates": TARGETS[:12]})])
    found = rows(run("rank --lists a.tsv"))
    assert (len(found), found[1][:3]) == (13, ["1", "1", "3"])
    assert rows(run("rank --lists a.jsonl")) == found


def test_score_keeps_each_row_and_adds_a_column(run, default_ranker, monkeypatch):
    table = f"id\tde\ten\n7\t{TARGETS[0]}\t{SOURCES[0]}\n\n8\t{TARGETS[0]}\t{SOURCES[1]}\n"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(table.encode())))
    true, wrong = (
        f"{score:.6f}" for score in default_ranker.for_languages("en-de").score(SOURCES[:2], TARGETS[:1] * 2)
    )
    assert rows(run("score -")) == [
        ["id", "de", "en", "score"],
        ["7", TARGETS[0], SOURCES[0], true],
        ["", "", "", "0.000000"],
        ["8", TARGETS[0], SOURCES[1], wrong],
    ]
    assert run("score a.en a.de --score-only").split()[::300] == [true]


def test_explain_adds_the_reasons(run, tmp_path):
    write(tmp_path / "a.tsv", ["en\tde", f"{SOURCES[0]}\t{TARGETS[0]}", f"{SOURCES[0]}\t{SOURCES[0]}", "word\t"])
    explained = rows(run("score a.tsv --explain"))
    assert [row[:3] for row in explained] == rows(run("score a.tsv"))
    assert [row[3].partition(";")[0] for row in explained] == ["reasons", "", "untranslated copy", "target is empty"]


@pytest.mark.parametrize(
    ("name", "encoding", "end", "between"),
    [
        ("a.tsv", "utf-8", "\n", "\t"),
        ("a.tsv", "utf-16", "\r\n", "\t"),
        ("a.csv", "utf-8-sig", "\r\n", ";"),
        ("a.csv", "cp1252", "\n", ","),
    ],
)
def test_filter_keeps_the_files_form_and_puts_each_row_in_one_output(run, tmp_path, name, encoding, end, between):
    note = '"Größe, ""x"";\nmore"' if name == "a.csv" else 'Größe "x'
    good = [between.join([note, TARGETS[line], SOURCES[line]]) for line in range(3)]
    bad = [between.join([note, target, SOURCES[0]]) for target in (TARGETS[9], SOURCES[0])]
    header = between.join(["note", "DE", "EN"])
    (tmp_path / name).write_bytes((end.join(["Title", header, good[0], *bad, "", *good[1:]]) + end).encode(encoding))
    counts = run(f"filter {name} --out kept --rejected rest")
    assert (tmp_path / "kept").read_bytes() == (end.join(["Title", header, *good]) + end).encode(encoding)
    rest = (tmp_path / "rest").read_bytes().decode(encoding)
    assert rest.startswith(between.join([header, "score", "reasons"]) + end + bad[0] + between + "0.0")
    assert bad[1] + between + "0.0" in rest
    assert counts.split()[:4] == ["3", "kept", "3", "rejected"]
    assert {"1   untranslated copy", "1   source is empty"} < {*counts.splitlines()[2:]}


def test_filter_keeps_two_files_aligned_and_follows_the_threshold(run, tmp_path, default_ranker):
    scores = default_ranker.for_languages("en-de").score(SOURCES, TARGETS)
    threshold = float(np.median(scores))
    run(f"filter a.en a.de --out b.en --out-targets b.de.gz --rejected rest --threshold {threshold}")
    kept = [(SOURCES[line], TARGETS[line]) for line in np.flatnonzero(scores >= threshold)]
    targets = gzip.decompress((tmp_path / "b.de.gz").read_bytes()).decode().splitlines()
    assert list(zip((tmp_path / "b.en").read_text().splitlines(), targets, strict=True)) == kept
    rest = rows((tmp_path / "rest").read_text())
    assert sorted([*kept, *((row[0], row[1]) for row in rest)]) == sorted(zip(SOURCES, TARGETS, strict=True))
    assert all(row[3] for row in rest)


def test_a_filter_that_fails_leaves_older_outputs_as_they_were(run, tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError("No space left on device")

    monkeypatch.setattr("pairrank.sifting._cells", full_disk)
    before = {write(tmp_path / name, ["old"]) for name in ("kept", "rest")} | {*tmp_path.iterdir()}
    run("filter a.en a.de --out kept --rejected rest --threshold 1", status=1)
    assert {*tmp_path.iterdir()} == before
    assert (tmp_path / "kept").read_text() == (tmp_path / "rest").read_text() == "old\n"


def test_mine_counts_lines_as_the_files_do(run, tmp_path):
    write(tmp_path / "left", ["", *SOURCES[:20]])
    write(tmp_path / "right", TARGETS[17:40])
    header, *found = rows(run("mine left right"))
    assert header == ["source_line", "target_line", "score", "source", "target"]
    assert sorted(row[:2] + row[3:] for row in found) == [
        [str(line + 2), str(line - 16), SOURCES[line], TARGETS[line]] for line in (17, 18, 19)
    ]


def test_align_train_and_evaluate(run, tmp_path):
    write_alignment_inputs(tmp_path)
    aligned = run("align source.vec target.vec --method bootstrap --dictionary seed.txt --test test.txt --out aligned")
    assert json.loads(aligned)["p_at_1"] == 1
    printed = run("train a.en a.de --vectors aligned --out model")
    assert "the default model has" in printed
    assert "threshold  precision  recall\n     0.10" in printed
    assert json.loads(run("evaluate a.de a.en --model model --langs de-en"))["map"] > 0.99


def test_align_fails_if_vecmap_does_not_converge(run, tmp_path):
    for name, words, matrix in zip(
        "ab", (SOURCE_WORDS, TARGET_WORDS), np.random.default_rng(0).random((2, 60, 16)), strict=True
    ):
        write_vectors(tmp_path / f"{name}.vec", words[:60], matrix)
    output, messages = run("align a.vec b.vec --method vecmap --out aligned", status=1)
    assert json.loads(output)["converged"] is False
    assert "did not converge" in messages.splitlines()[-1]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("score a.en short", "unequal line counts"),
        ("rank a.en missing", "cannot read missing: No such file"),
        ("rank empty a.de", "empty is empty"),
        ("rank a.en a.de --langs en-zz", "unknown language 'zz'"),
        ("filter a.en a.de --out a.de", "a.de is named twice"),
        ("filter a.en a.de --out kept --rejected ./kept", "kept is named twice"),
        ("filter a.en a.de --out nowhere/kept", "no such folder"),
        ("filter a.en --out kept --out-targets more", "needs two line-aligned"),
        ("rank a.en", "give either"),
        ("rank - -", "only one input"),
        ("evaluate a.en a.de --model nowhere", "nowhere does not exist"),
        ("train a.en a.de --out .", "would be lost"),
        ("train a.en a.de --out model --vectors nowhere", "'pairrank align' wrote"),
        ("align broken.vec broken.vec --method procrustes --out aligned", "broken.vec: line 2"),
    ],
)
def test_bad_input_gives_one_line_that_names_the_cause(run, tmp_path, command, cause):
    for name, lines in (("short", TARGETS[:3]), ("empty", []), ("broken.vec", ["a 1 2", "b 1"])):
        write(tmp_path / name, lines)
    output, messages = run(command, status=1)
    assert (output, len(messages.splitlines())) == ("", 1)
    assert cause in messages


def test_ranking_imports_no_heavy_library(run, tiny_model):
    command = [sys.executable, "-X", "importtime", "-m", "pairrank", "rank", "a.en", "a.de", "--langs", "en-de"]
    for _ in range(2):  # the first may compile
        imports = subprocess.run([*command, "--model", tiny_model], capture_output=True, text=True, check=True).stderr
    imported = {line.split()[-1] for line in imports.splitlines()}
    assert "numpy" in imported
    assert imported.isdisjoint(
        {
            "scipy.linalg",
            "pyarrow",
            "openpyxl",
            "distributed",
            "torch",
            "spacy",
            "gensim",
            "sklearn",
            "xgboost",
            "transformers",
            "huggingface_hub",
        }
    )
