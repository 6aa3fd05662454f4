import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from pairrank import PairrankError, Ranker
from support import parallel_text, write

STORED = Path(__file__).with_name("format_1")


def test_a_moved_model_scores_the_same(trained_ranker, tmp_path):
    trained_ranker.save(tmp_path / "here")
    trained_ranker.save(tmp_path / "here")
    loaded = Ranker.load(shutil.move(tmp_path / "here", tmp_path / "there"))
    assert np.array_equal(loaded.score(*parallel_text(50)), trained_ranker.score(*parallel_text(50)))
    assert loaded.validation["map"] == trained_ranker.validation["map"]
    assert {path.suffix for path in (tmp_path / "there").iterdir()} == {".json", ".npy"}


@pytest.mark.parametrize("name", ["network", "trees", "quadratic"])
def test_models_of_format_1_still_give_their_scores(name):
    expected = json.loads((STORED / "scores.json").read_text())
    found = Ranker.load(STORED / name).score(expected["sources"], expected["targets"])
    assert found.tolist() == pytest.approx(expected[name], abs=1e-4)


def test_a_model_of_format_2_still_gives_its_scores_and_reasons():
    expected = json.loads(STORED.with_name("format_2.json").read_text())
    found = Ranker.load(STORED.with_name("format_2")).explain(expected["sources"], expected["targets"])
    assert [own.score for own in found] == pytest.approx(expected["scores"], abs=1e-4)
    assert [list(map(str, own.reasons)) for own in found] == expected["reasons"]


def test_saving_never_destroys_other_files(trained_ranker, tmp_path):
    trained_ranker.save(tmp_path)
    notes = write(tmp_path / "notes.txt", ["mine"])
    with pytest.raises(PairrankError, match=r"notes\.txt, which would be lost"):
        trained_ranker.save(tmp_path)
    assert notes.read_text() == "mine\n"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("manifest.json", '{"format_version": 99}', "upgrade pairrank"),
        ("manifest.json", "{", "damaged"),
        ("manifest.json", '{"format_version": 1, "model": {"kind": "Popen"}}', "damaged"),
        ("classifier.weights.0.npy", "", "damaged"),
    ],
)
def test_a_model_that_cannot_be_read_says_why(trained_ranker, tmp_path, name, content, message):
    trained_ranker.save(tmp_path)
    (tmp_path / name).write_text(content)
    with pytest.raises(PairrankError, match=message):
        Ranker.load(tmp_path)
