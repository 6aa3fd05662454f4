import io
import json
import subprocess
import sys

import numpy as np
import pytest

from pairrank.cli import main
from support import SOURCE_WORDS, TARGET_WORDS, parallel_text, write, write_alignment_inputs, write_vectors

SOURCES, TARGETS = parallel_text(300, seed=40)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys, default_ranker):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "a.en", SOURCES)
    write(tmp_path / "a.de", TARGETS)

    def run(command, status=0):
        words = command.split()
        assert main(words if "--langs" in words else [*words, "--langs", "en-de"]) == status
        output, messages = capsys.readouterr()
        return (output, messages) if status else output

    return run


def rows(output):
    return [line.split("\t") for line in output.splitlines()]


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
    true, wrong = (f"{score:.6f}" for score in default_ranker.score(SOURCES[:2], TARGETS[:1] * 2))
    assert rows(run("score -")) == [
        ["id", "de", "en", "score"],
        ["7", TARGETS[0], SOURCES[0], true],
        ["", "", "", "0.000000"],
        ["8", TARGETS[0], SOURCES[1], wrong],
    ]
    assert run("score a.en a.de --score-only").split()[::300] == [true]


def test_align_train_and_evaluate(run, tmp_path):
    write_alignment_inputs(tmp_path)
    aligned = run("align source.vec target.vec --method bootstrap --dictionary seed.txt --test test.txt --out aligned")
    assert json.loads(aligned)["p_at_1"] == 1
    assert "the default model has" in run("train a.en a.de --vectors aligned --out model")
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
        {"scipy.linalg", "torch", "spacy", "gensim", "sklearn", "xgboost", "transformers", "huggingface_hub"}
    )
