"""The stages of `make classics`, on small invented corpora."""

import json
import re
from pathlib import Path

import numpy as np
from ruamel.yaml import YAML

from pairrank.pipeline import classic, report_classic, translate
from pairrank.pipeline.run import Run, read_json
from support import DICTIONARY, parallel_text, write

ROOT = Path(__file__).parents[2]


def write_corpora(data):
    english, other = parallel_text(1600, seed=80)
    sides = {"en": english, "de": other, "fr": other, "zh": other, "es": english}
    for language, side in sides.items():
        for split, part in (("train", side[:1200]), ("test", side[1200:])):
            write(data / "hansard" / f"{split}.{language}", part)
        for folder in ("dgt", "europarl/en-fr"):
            write(data / folder / f"all.{language}", side)
            write(data / folder / "all.doc", [line // 8 for line in range(1600)])
        verses = (f"{line // 40}\tB{line // 40}\t{line // 10}\t1\t{text}" for line, text in enumerate(side))
        write(data / "bible" / f"{language}.tsv", ["book_no\tbook\tchapter\tverse\ttext", *verses])
        paragraphs = (f"{at}\t{' '.join(side[at * 4 : at * 4 + 4])}" for at in range(30))
        write(data / "xquad" / f"{language}.paragraphs.tsv", ["pid\ttext", *paragraphs])
        for seed, split in enumerate(("train", "test")):
            words = np.random.default_rng(seed).integers(10, size=(60, 6)) * 3 + np.arange(60)[:, None] % 3
            texts = (" ".join(DICTIONARY[word][side is other] for word in own) for own in words)
            lines = (f"{at}\t{at % 3}\t{text}" for at, text in enumerate(texts))
            write(data / "topics" / f"{language}.{split}.tsv", ["index_id\tcategory\ttext", *lines])
    write(data / "xquad" / "en.questions.tsv", ["pid\tquestion", *(f"{at // 4}\t{english[at]}" for at in range(120))])
    write(data / "dictionaries" / "en-de.train.tsv", map("\t".join, DICTIONARY))
    return dict(zip(english, other, strict=True))


def test_each_experiment_finds_what_is_there_and_reports_it(tmp_path, monkeypatch, default_ranker):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PAIRRANK_THREADS", "1")
    translations, run = write_corpora(tmp_path / "data"), Run({"seed": 0})
    settings = YAML(typ="safe").load(ROOT / "classics" / "params.yaml") | {"corpora": "data"}
    settings["lsi"] |= {"train": 100, "test": 50, "dimensions": [2, 100]}
    settings["mds"] = {"draws": 2, "sought": 5, "anchors": 30} | {
        own: [2, 30] for own in ("dimensions", "books", "chapters", "parts")
    }
    settings["cca"] |= {
        "languages": ["en", "de"],
        "dimensions": [2, 200],
        "ridges": [1],
        "examples": [DICTIONARY[3][0]],
    }
    settings["topics"] |= {"languages": ["en", "de"], "draws": 1, "dimensions": [2, 50, 1000]}
    settings["documents"] = {"languages": ["de"], "queries": 20, "speeches": 50}
    settings["translator"] = str(write(tmp_path / "own", ["none yet"]))
    write(tmp_path / "classics" / "params.yaml", [json.dumps(settings)])
    translate.main(run)
    write(tmp_path / "own", map(translations.get, Path("outputs/classics/translations.en").read_text().splitlines()))
    translate.main(run)
    results = {}
    for name in YAML(typ="safe").load(ROOT / "classics" / "dvc.yaml")["stages"]["report"]["foreach"]:
        classic.main(run, name)
        report_classic.main(run, name)
        results[name], folder = read_json(Path(f"outputs/classics/{name}.json")), Path("reports/classics", name)
        pictures = re.findall(r"\]\((\w+\.png)\)", (folder / "README.md").read_text())
        assert sorted(pictures) == sorted(path.name for path in folder.glob("*.png"))
    figures = results["lsi"]["figures"]
    assert figures["No LSI, English to French"] < 0.7 < 0.95 < figures["CL-LSI, English to French"]
    assert (figures["MT-LSI, French to translated English"], results["lsi"]["chosen"]) == (1, 100)
    few, many = results["mds"]["curves"]["books"]["Chinese map"]["MDS, metric, cross-lingual"]
    assert few < many > 0.8
    assert min(*results["cca"]["maps"].values(), results["cca"]["lexicon"]["de"][1]) > 0.85
    assert results["cca"]["examples"] == {DICTIONARY[3][0]: {"de": [DICTIONARY[3][1]]}}
    narrow, _, wide = results["topics"]["rows"]["LRI, k = 2"]
    assert narrow[0] < 0.8 < 0.95 < wide[0]
    assert min(own[2]["map"] for own in results["documents"].values()) > 0.9
