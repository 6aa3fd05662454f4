"""The real `dvc.yaml`, on two small pairs: one downloaded like Europarl, and a user's own with nothing but text."""

import ast
import io
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
from ruamel.yaml import YAML

import pairrank
from pairrank.pipeline import (
    compare,
    fetch,
    gather_tests,
    mine,
    rank_cheaply,
    report_comparison,
    report_near_misses,
    show,
    spoil,
    train_on_noise,
)
from pairrank.pipeline.choose import choose
from pairrank.pipeline.run import Run
from support import parallel_text, write, write_alignment_inputs, write_tagger

ROOT = Path(__file__).parents[2]
FOLDERS = ("corpus", "embeddings", "features", "ranking", "evaluation", "training", "pipeline")


def dvc(*words):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "PAIRRANK_THREADS": "1", "DVC_SITE_CACHE_DIR": str(Path.cwd() / "site")}
    return subprocess.run(["dvc", *words], env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout


def stages_run():
    return re.findall(r"Running stage '(.*)'", dvc("repro"))


def europarl_archive():
    """As released: with empty lines and repeats."""
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        for language, lines in zip(("en", "de"), parallel_text(500), strict=True):
            text = "\n".join([*lines, "", *lines[:50]]).encode()
            member = tarfile.TarInfo(f"europarl-v7.de-en.{language}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text))
    return content.getvalue()


@pytest.fixture
def params(tmp_path, monkeypatch, server):
    monkeypatch.chdir(tmp_path)
    for name in (*FOLDERS, "classics", ".dvc"):
        shutil.copytree(ROOT / name, name, ignore=shutil.ignore_patterns("__pycache__", "cache", "tmp"))
    for name in ("dvc.yaml", ".gitignore", ".dvcignore"):
        shutil.copy(ROOT / name, name)
    write(tmp_path / ".dvc" / "config.local", ["[core]", "no_scm = true"])
    source, target, seeds, test = write_alignment_inputs(tmp_path / "given")
    server.files.update(
        {"/de-en.tgz": europarl_archive(), "/en-de.seed": seeds.read_bytes(), "/en-de.test": test.read_bytes()}
    )
    own = write(tmp_path / "own.tsv", map("\t".join, zip(*parallel_text(300, seed=1), strict=True)))
    params = YAML(typ="safe").load(ROOT / "params.yaml") | {"dataset": "europarl", "data": None}
    params |= {"compare": [], "transformers": []}
    params["datasets"]["europarl"] = {
        "corpus": server.url + "/{target}-{source}.tgz",
        "dictionary": server.url + "/{source}-{target}.seed",
        "test_dictionary": server.url + "/{source}-{target}.test",
    }
    params["pairs"] = {
        "en-de": {"vectors": [str(source), str(target)], "taggers": [write_tagger(tmp_path / "tagger", "en")] * 2},
        "en-fi": {"corpus": own.name},
    }
    params["align"]["vecmap_tries"] = 1
    params["select"] = {"lists": 60, "most_features": 2}
    params["classifiers"] = {kind: own | {"grid": {}} for kind, own in params["classifiers"].items()}
    YAML().dump(params, Path("params.yaml"))
    return params


def test_the_whole_pipeline(params, server, tmp_path, capsys, default_ranker, tiny_transformer):
    assert stages_run()[-1] == "report"
    assert sorted(server.asked) == sorted(server.files)
    metrics = json.loads(Path("reports/europarl/metrics.json").read_text())
    assert min(metrics["en-de"][feature_set]["map"] for feature_set in ("study", "full")) > 0.95
    assert metrics["en-fi"]["full"]["map"] > 0.2  # chance is 0.08
    assert sum(len(path.read_text().splitlines()) for path in Path("outputs/europarl/splits/en-de").glob("*.en")) == 500
    report = Path("reports/europarl/README.md").read_text()
    assert (
        min(float(re.search(rf"{row} +\| ([\d.]+)", report)[1]) for row in ("Multi-view CCA", "pairrank search")) > 0.8
    )
    assert "en-fi.full.map" in dvc("metrics", "show")
    dvc("plots", "show")
    page = Path("dvc_plots/index.html").read_text()
    assert "logistic_regression" in page
    assert "en-fi: MLP (full)" in page
    show.main(Run.here())
    assert re.search(r"MLP \(study\).*0\.8459.*\n  1\. ", capsys.readouterr().out, re.DOTALL)
    moved = pairrank.Ranker.load(shutil.copytree("outputs/europarl/models/en-de", "moved"))
    assert pairrank.evaluate(moved, *parallel_text(50, seed=2))["map"] > 0.95

    assert stages_run() == []
    params["evaluate"]["shortlist"] = 20
    YAML().dump(params, Path("params.yaml"))
    assert set(stages_run()) - {"report"} == {"evaluate@en-de", "evaluate@en-fi", "search_documents"}
    check_the_transformer_stages(params, tiny_transformer)
    write(tmp_path / "own.tsv", ["now\tchanged"])
    assert "prepare@en-fi" in json.loads(dvc("status", "--json"))

    run = Run(params | {"pairs": {"en-de": {}}, "encoders": {"tiny": tiny_transformer}})
    run.params["near_misses"]["mined_shares"] = [0.7]
    for stage in (compare, report_comparison, gather_tests, spoil, mine, train_on_noise, report_near_misses):
        stage.main(run, "tiny")
    near_misses = json.loads(Path("reports/europarl/tiny/near_misses.json").read_text())
    assert near_misses["filtering"]["europarl de"]["auc"] > 0.8
    assert min(near_misses["mining_f1"].values()) > 0.9
    assert re.search(
        r"untranslated copy +\| 1\.000 \(0\.00\)", Path("reports/europarl/tiny/near_misses.md").read_text()
    )
    maps = json.loads(Path("reports/europarl/tiny/metrics.json").read_text())["en-de"]
    assert maps["Random"] < 0.5 < 0.95 < min(maps["pairrank, no model"], maps["pairrank, trained"])
    assert "p below 0.001" in Path("reports/europarl/tiny/README.md").read_text()


def check_the_transformer_stages(params, name):
    budget = params["transformer"]["budgets"]["cpu"]
    budget["schedule"]["steps"], budget["lists"]["queries"], budget["lists"]["candidates"] = 12, 40, 20
    params["transformers"], params["transformer"]["name"] = ["cpu"], name
    YAML().dump(params, Path("params.yaml"))
    dvc("repro", "rank_by_cross_encoder", "rank_untrained", "rank_by_layers")
    rank_cheaply.main(Run.here(), "cpu")  # in this process, where the tiny model stands in for the default one
    dvc("commit", "--force", "rank_cheaply")
    assert stages_run() == ["report_transformers@cpu"]
    report = Path("reports/europarl/transformers/cpu/README.md").read_text()
    assert "For 40 test queries a language, the true translation is shuffled in among the 19 wrong" in report
    assert "chance is a MAP of 0.180" in report
    maps = {row: float(value) for row, value in re.findall(r"\| (\S.*?) +\| (\d\.\d{3}) \(", report)}
    assert maps["Transformer, untrained"] < 0.4 < 0.9 < min(maps["MLP (full)"], maps["pairrank, no model"])
    assert "Transformer, layer 2 cosine, language mean removed" in maps
    assert re.search(r"Transformer, weighted .* 0\.9351 / –", report)
    assert re.search(r"Transformer, downsampled .*\| 12 +\| 132 ", report)
    assert "loss_weighted.csv" in dvc("plots", "show", "--json")
    assert not list(Path("outputs/europarl/checkpoints").rglob("*.pt"))
    reranking = pairrank.Ranker.load(rerank="outputs/europarl/cross_encoders/cpu/weighted", langs="en-de")
    assert pairrank.evaluate(reranking, *parallel_text(50, seed=2))["map"] > 0.95


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"vector": []}, "unknown setting 'vector'"),
        ({"taggers": "one"}, "list of two"),
        ({"corpus": "gone.tsv"}, "no such file"),
    ],
)
def test_a_bad_entry_is_named(params, entry, message):
    with pytest.raises(pairrank.PairrankError, match=message):
        fetch.main(Run(params | {"pairs": {"en-fr": entry}}), "en-fr")


def test_make_targets_change_only_the_params_that_they_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = write(tmp_path / "params.yaml", ["# Why", "dataset: a", "data: old", "compare: []", "seed: 3"])
    choose(["dataset=b", "data=", "compare=[labse]"])
    assert path.read_text().splitlines() == ["# Why", "dataset: b", "data:", "compare: [labse]", "seed: 3"]


def imported_files(path, found):
    for node in ast.walk(ast.parse((ROOT / path).read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("pairrank."):
            module = node.module.removeprefix("pairrank.").replace(".", "/")
            files = [f"{module}/{name.name}.py" for name in node.names] if module in FOLDERS else [f"{module}.py"]
            for file in set(files) - found:
                found.add(file)
                imported_files(file, found)
    return found


STAGES = [
    own for file in ("dvc.yaml", "classics/dvc.yaml") for own in YAML(typ="safe").load(ROOT / file)["stages"].items()
]


@pytest.mark.parametrize(("name", "stage"), STAGES)
def test_each_stage_lists_all_of_its_code(name, stage):
    stage = stage.get("do", stage)
    deps, script = stage["deps"], f"pipeline/{stage['cmd'].split()[1]}.py"
    files = imported_files(script, {script})
    if script == "pipeline/classic.py":
        files |= imported_files(experiment := f"evaluation/classics/{name}.py", {experiment})
    assert [file for file in files if file not in deps and file.split("/")[0] not in deps] == []
