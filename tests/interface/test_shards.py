"""Shards, in one process and on a real Dask scheduler with workers on loopback."""

import gzip
import os
import signal
from contextlib import suppress
from pathlib import Path

import distributed
import pytest

import documents
from support import SOURCES, TARGETS, parallel_text, rows, write

PAIRS = [(source, TARGETS[line - (line % 5 == 0)]) for line, source in enumerate(SOURCES)]


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as own:
        yield own.scheduler_address


@pytest.fixture
def run(run, tmp_path, tiny_model, monkeypatch):
    monkeypatch.setattr("pairrank.cluster.DEFAULT_MODEL", tiny_model)
    lines = [f"{source}\t{target}" for source, target in PAIRS]
    write(tmp_path / "all.tsv", ["en\tde", *lines])
    for part, start in ((1, 0), (2, 100), (10, 200)):
        write(tmp_path / "shards" / f"part-{part}.tsv", ["en\tde", *lines[start : start + 100]])
    write(tmp_path / "shards" / "_SUCCESS", ["done"])
    write(tmp_path / "shards" / "part-3.tsv", [])
    return run


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("part*")}


def test_shards_score_as_one_file_does(run, cluster):
    whole = run("score all.tsv --explain")
    assert run("score shards --explain") == run(f"score shards/*.tsv --explain --cluster {cluster}") == whole
    assert run("score all.tsv --explain --cluster local") == whole
    assert not [path for path in Path(os.environ["PAIRRANK_CACHE"], "runs").iterdir() if path.is_dir()]


def test_shards_are_filtered_alike_on_a_cluster_and_a_rerun_skips_the_finished(run, tmp_path, cluster):
    (tmp_path / "shards" / "part-11.tmx.gz").write_bytes(gzip.compress(documents.content("a.tmx", PAIRS[:9])))
    counts, command = (
        run("filter shards --out kept --rejected rest"),
        f"filter shards --out b --rejected c --cluster {cluster}",
    )
    assert run(command) == counts
    assert (contents("b"), contents("c"), len(contents("b"))) == (contents("kept"), contents("rest"), 4)
    assert run(command, status=0) == (counts, "Skipping 4 finished shards of 4\n")
    (tmp_path / "c" / "part-2.tsv").unlink()
    write(tmp_path / "shards" / "part-1.tsv", ["a\tb"])
    assert run(command, status=0)[1] == "Skipping 2 finished shards of 4\n"
    assert (contents("b")["part-1.tsv"], contents("c")["part-2.tsv"]) == (b"", contents("rest")["part-2.tsv"])
    assert run(f"{command} --threshold 0.9", status=0)[1] == ""


def test_a_bad_shard_does_not_stop_the_others(run, tmp_path, cluster):
    write(tmp_path / "shards" / "part-0.tsv", ["<html>"])
    messages = run(f"score shards --out scored --cluster {cluster}", status=1)[1]
    assert "part-0.tsv is a web page" in messages
    assert "1 of 4 shards failed" in messages
    assert sorted(contents("scored")) == ["part-1.tsv", "part-10.tsv", "part-2.tsv"]


def test_a_killed_worker_loses_nothing(run, tmp_path, cluster):
    def die_once(_):
        """The first worker dies just before a file would take its place."""
        with suppress(FileExistsError):
            (tmp_path / "died").touch(exist_ok=False)
            os.kill(os.getpid(), signal.SIGKILL)

    with distributed.Client(cluster, set_as_default=False) as client:
        client.run(lambda: setattr(os, "fsync", die_once))
    counts = run(f"filter shards --out b --cluster {cluster}")
    assert (tmp_path / "died").exists()
    assert (counts, contents("b")) == (run("filter shards --out kept"), contents("kept"))
    assert sorted(path.name for path in (tmp_path / "b").glob(".*")) == [".pairrank"]


def test_line_aligned_shards_pair_up_by_name(run, tmp_path):
    for part in range(2):
        for language, side in (("en", SOURCES), ("de", TARGETS)):
            write(tmp_path / "both" / f"part{part}.{language}", side[150 * part : 150 * (part + 1)])
    assert run("score both") == run("score both/*.en both/*.de") == run("score a.en a.de")
    run("filter both --out kept --out-targets kept --rejected rest --threshold 0")
    assert contents("kept") == contents("both")
    assert sorted(contents("rest")) == ["part0.en.tsv", "part1.en.tsv"]


@pytest.mark.parametrize("adapt", ["", "--adapt"])
def test_mining_on_a_cluster_equals_one_process(run, tmp_path, cluster, adapt):
    sources, targets = parallel_text(1500, seed=41)
    write(tmp_path / "a.en", sources[:1200])
    write(tmp_path / "a.de", targets[300:])
    for part in range(2):
        write(tmp_path / "left" / f"{part}.en", sources[600 * part : 600 * (part + 1)])
    own = write(tmp_path / "work" / "model" / "notes", ["the user's"])
    whole, command = rows(run(f"mine a.en a.de {adapt}")), f"mine left a.de {adapt} --cluster {cluster} --work work"
    header, *found = rows(output := run(command))
    assert header == [*whole[0], "source_file", "target_file"]
    assert [[str(int(row[0]) + 600 * (row[5] == "left/1.en")), *row[1:5]] for row in found] == whole[1:]
    again, messages = run(command, status=0)
    assert (again, "Skipping 3 finished blocks of 3" in messages) == (output, True)
    assert own.exists()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("filter shards --out shards", "shards holds the shards"),
        ("filter shards --out kept.tsv", "kept.tsv must be a folder"),
        ("filter shards --out kept --rejected kept", "is named twice"),
        ("score none/*", "there are no files in none/*"),
        ("score shards a.de", "unequal shard counts"),
        ("score shards/part-1.tsv shards/part-2.tsv", "put the pattern in quotes"),
        ("score - --cluster local", "cannot read standard input"),
        ("score shards --cluster no://where", "cannot reach a Dask scheduler"),
    ],
)
def test_bad_shards_are_refused(run, command, cause):
    assert cause in run(command, status=1)[1]
