import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import pairrank
from pairrank.ranking.shortlist import InvertedIndex, Pool
from support import SOURCES, TARGETS, parallel_text, write

CANDIDATES = ["", *TARGETS[:50], f"  {TARGETS[3]} ", "é \udcff"]


@pytest.fixture(scope="module")
def large():
    return parallel_text(21_000, seed=60)


def test_pruning_keeps_what_exhaustive_search_finds(default_ranker, large):
    queries, candidates = (default_ranker.featurizer.prepare(*own) for own in ((large[0][:400], 0), (large[1], 1)))
    pruned, whole = (
        Pool(queries, InvertedIndex(candidates, own)).shortlist(slice(0, 400), 16) for own in (False, True)
    )
    found, best = ((own == np.arange(400)[:, None]).any(axis=1).sum() for own in (pruned, whole))
    assert found >= 0.99 * best > 380
    assert (pruned[:, 0] == whole[:, 0]).mean() > 0.9
    assert not np.array_equal(pruned, whole)


@pytest.mark.parametrize("top", [1, 30, 200])
def test_in_a_large_pool_a_query_ranks_as_it_would_alone(default_ranker, large, top):
    index, queries = default_ranker.index(large[1]), [*large[0][:5], "zzz", "?", " ".join(large[0][:100]), ""]
    together = default_ranker.rank(queries, index, top)
    assert together == [default_ranker.rank([query], index, top)[0] for query in queries]
    assert [len({match.candidate for match in own}) for own in together] == [top] * 8 + [0]
    assert [own[0].candidate for own in together[:5]] == [0, 1, 2, 3, 4]


def test_a_saved_index_ranks_as_its_texts_do_with_any_model(default_ranker, trained_ranker, tmp_path):
    default_ranker.index(CANDIDATES).save(tmp_path / "index")
    index = pairrank.Index.load(tmp_path / "index")
    assert list(index.texts) == CANDIDATES
    for ranker in (default_ranker, trained_ranker):
        assert ranker.rank(SOURCES[:9], index, 60) == ranker.rank(SOURCES[:9], CANDIDATES, 60)


def test_an_index_of_format_1_opens(trained_ranker):
    index = pairrank.Index.load(Path(__file__).with_name("index_1"))
    assert list(index.texts) == CANDIDATES
    assert trained_ranker.rank(SOURCES[:9], index) == trained_ranker.rank(SOURCES[:9], CANDIDATES)


def test_the_commands_take_an_index_for_its_file(run, tiny_model):
    run("index a.de --out saved --langs de")
    run("index a.de --out saved")
    # A new process has not met the candidates' letters.
    command = [sys.executable, "-m", "pairrank", "rank", "a.en", "saved", "--langs", "en-de", "--model", tiny_model]
    assert subprocess.check_output(command, text=True) == run("rank a.en a.de")
    assert run("mine a.en saved") == run("mine a.en a.de")
    assert "text in 'de', not in 'fr'" in run("rank a.en saved --langs en-fr", status=1)[1]
    assert "would be lost" in run("index a.de --out .", status=1)[1]


def test_a_newer_or_damaged_index_is_refused(default_ranker, tmp_path):
    default_ranker.index(CANDIDATES).save(tmp_path)
    np.save(tmp_path / "tokens.npy", np.zeros(3, np.int32))
    with pytest.raises(pairrank.PairrankError, match="is damaged"):
        pairrank.Index.load(tmp_path)
    write(tmp_path / "index.json", [json.dumps({"format_version": 99})])
    with pytest.raises(pairrank.PairrankError, match="index format 99"):
        pairrank.Index.load(tmp_path)
