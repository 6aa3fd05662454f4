from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

import pairrank
from pairrank.cli import main
from pairrank.corpus.languages import Languages
from pairrank.ranking.cross_encoder import CrossEncoder
from pairrank.ranking.reranker import Reranker, cosine_judge
from support import parallel_text, write

pytestmark = pytest.mark.usefixtures("float32")

SOURCES, TARGETS = parallel_text(40)
# To word matching, two words that change places hardly matter.
TWINS = [" ".join([words[1], words[0], *words[2:]]) for words in map(str.split, TARGETS[:5])]


class Judge:
    """It is sure of the twins, and notes what it is asked."""

    def __init__(self):
        self.asked = []

    def __call__(self, sources, targets):
        self.asked += zip(sources, targets, strict=True)
        return np.array([20.0 if target in TWINS else 0.0 for target in targets])


@pytest.fixture(scope="module")
def cross_encoder(tiny_transformer, tmp_path_factory):
    folder, encoder = tmp_path_factory.mktemp("cross") / "model", CrossEncoder.untrained(tiny_transformer, 20, 0)
    encoder.model.config.languages = "en-de"
    encoder.save(folder)
    return folder


def test_only_queries_in_doubt_reach_the_judge_which_can_overrule(default_ranker):
    judge, candidates = Judge(), [*TARGETS, *TWINS]
    cheap = default_ranker.rank(SOURCES, candidates, 1)
    ranked = replace(default_ranker, reranker=Reranker(judge)).rank(SOURCES, candidates, 1)
    assert [own[0].candidate for own in ranked] == [*range(40, 45), *range(5, 40)]
    asked = {source for source, _ in judge.asked}
    assert set(SOURCES[:5]) <= asked
    assert len(asked) < 10
    assert all(ranked[line] == cheap[line] for line, source in enumerate(SOURCES) if source not in asked)


def test_a_weak_query_is_searched_past_the_shortlist():
    def cheaply(queries, _, size):
        return np.tile(np.arange(size), (len(queries), 1)), np.array(
            [-np.arange(size) / 10 + int(own) for own in queries]
        )

    reranker = Reranker(lambda _, targets: np.array([20.0 * (target == "25") for target in targets]))
    chosen, log_odds = reranker.search(cheaply, ["9", "0"], list(map(str, range(2000))), 3)
    assert chosen.tolist() == [[0, 1, 2], [25, 0, 1]]
    assert np.all(np.diff(log_odds) < 0)


def test_a_cross_encoder_reads_only_a_few_of_many_equal_candidates(cross_encoder):
    judge = Judge()
    replace(Reranker.load(cross_encoder), judge=judge).revise(SOURCES[:1], [TARGETS], [np.zeros(len(TARGETS))])
    assert {target for _, target in judge.asked} == set(TARGETS[:6])


def test_lists_are_reranked_too(default_ranker):
    judge = Judge()
    lists = [[TARGETS[0], "", TARGETS[9], TWINS[0], TWINS[0]], [], [TARGETS[2], TARGETS[2], TARGETS[9]], [""]]
    ranked = replace(default_ranker, reranker=Reranker(judge)).rank_lists(SOURCES[:4], lists)
    assert [[match.candidate for match in own] for own in ranked] == [[3, 4, 0, 2, 1], [], [0, 1, 2], [0]]
    assert sorted(judge.asked) == sorted([(SOURCES[0], TARGETS[0]), (SOURCES[0], TWINS[0])])


@given(st.lists(st.lists(st.floats(-15, 15) | st.just(-np.inf), max_size=30), max_size=5))
def test_a_query_is_revised_as_it_would_be_alone_and_a_blank_stays_last(rows):
    reranker = Reranker(lambda _, targets: np.array([float(target) % 7 for target in targets]))
    lists, together = [list(map(str, range(len(row)))) for row in rows], list(map(np.array, rows))
    reranker.revise(["query"] * len(rows), lists, together)
    for row, texts, revised in zip(rows, lists, together, strict=True):
        reranker.revise(["query"], [texts], [alone := np.array(row)])
        assert revised.tolist() == alone.tolist()
        assert np.isinf(revised).tolist() == np.isinf(row).tolist()


def test_an_encoder_whose_cosines_are_all_high_judges_as_one_with_a_wide_range():
    def encode(texts, shared):
        vectors = np.array([np.random.default_rng(list(text.encode())).standard_normal(8) for text in texts])
        own = vectors / np.linalg.norm(vectors, axis=1, keepdims=True) * np.sqrt(1 - shared)
        return np.hstack([own, np.full((len(texts), 1), np.sqrt(shared))])

    wide, narrow = cosine_judge(lambda texts: encode(texts, 0)), cosine_judge(lambda texts: encode(texts, 0.8))
    assert narrow(SOURCES, TARGETS) == pytest.approx(wide(SOURCES, TARGETS))
    assert wide(["same"], ["same"])[0] > 0 > wide(SOURCES, TARGETS).mean()


def test_a_saved_cross_encoder_scores_as_the_library_does_pair_by_pair(cross_encoder):
    model = transformers.AutoModelForSequenceClassification.from_pretrained(cross_encoder)
    tokenizer = transformers.AutoTokenizer.from_pretrained(cross_encoder)
    with torch.no_grad():
        expected = [
            model(**tokenizer(*pair, truncation=True, max_length=20, return_tensors="pt")).logits.item()
            for pair in zip(SOURCES, TARGETS, strict=True)
        ]
    assert Reranker.load(cross_encoder).judge(SOURCES, TARGETS) == pytest.approx(expected, abs=1e-5)
    backwards = Reranker.load(cross_encoder, Languages("de", "en"))
    assert backwards.judge(TARGETS, SOURCES) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("kind", ["tiny_transformer", "cross_encoder"])
def test_the_command_takes_either_kind(kind, request, default_ranker, tmp_path, capsys):
    model = str(request.getfixturevalue(kind))
    files = [str(write(tmp_path / name, lines)) for name, lines in (("q", SOURCES), ("c", [*TARGETS, *TWINS]))]
    printed = []
    for options in ([], ["--rerank", model]):
        capsys.readouterr()
        assert main(["rank", *files, "--langs", "en-de", "--top", "1", *options]) == 0
        output, messages = capsys.readouterr()
        printed.append([row.split("\t") for row in output.splitlines()[1:]])
        assert messages == ""
    changed = [line for line, (cheap, revised) in enumerate(zip(*printed, strict=True)) if cheap != revised]
    assert changed[:5] == [0, 1, 2, 3, 4]
    assert len(changed) < 10


def test_a_reranker_is_not_saved_with_the_model(default_ranker, tmp_path):
    replace(default_ranker, reranker=Reranker(Judge())).save(tmp_path / "model")
    assert pairrank.Ranker.load(tmp_path / "model").reranker is None


def test_what_is_no_transformer_gets_one_line(default_ranker, tiny_model, tiny_transformer, tmp_path):
    for name in (tmp_path / "gone", tmp_path, tiny_model):
        with pytest.raises(pairrank.PairrankError, match=r"^cannot open the transformer [^\n]*$"):
            pairrank.Ranker.load(rerank=name)
    two_labels = CrossEncoder.untrained(tiny_transformer, 20, 0)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(tiny_transformer, num_labels=2)
    replace(two_labels, model=model).save(tmp_path / "two")
    with pytest.raises(pairrank.PairrankError, match="gives 2 scores for a pair"):
        pairrank.Ranker.load(rerank=tmp_path / "two")
