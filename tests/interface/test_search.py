"""Documents, the classic methods as models, and runs."""

import json
from pathlib import Path

import numpy as np
import pytest
import pytrec_eval
from hypothesis import given
from hypothesis import strategies as st

import pairrank
from pairrank.corpus.ideographs import SOUND_LETTERS, with_ideograph_runs
from pairrank.corpus.passages import passages_of
from pairrank.corpus.tokens import tokenize
from support import DICTIONARY, SOURCES, TARGETS, parallel_text, rows, write

ENGLISH, GERMAN = ([" ".join(side[start : start + 6]) for start in range(0, 300, 6)] for side in (SOURCES, TARGETS))


def firsts(hits):
    return [own[0].candidate for own in hits]


@given(st.lists(st.sampled_from(["a", " ", ". ", "。", "\n\n", "x" * 700, "word " * 150])).map("".join))
def test_passages_are_short_and_join_up_to_the_text(text):
    assert "".join(passages_of(text)) == text
    assert max(len(own.rstrip(" \n。")) for own in passages_of(text)) <= 602


@given(st.lists(st.text("特斯拉狗猫a ", max_size=9), max_size=4))
def test_runs_of_ideographs_are_all_the_short_ones_and_the_names(texts):
    for plain, found in zip(tokenize(texts).strings(), with_ideograph_runs(tokenize(texts)).strings(), strict=True):
        runs = ["".join(plain[at : at + size]) for size in range(2, 7) for at in range(len(plain) - size + 1)]
        wanted = [run for run in runs if "a" not in run and (len(run) < 4 or SOUND_LETTERS.issuperset(run))]
        assert sorted(found) == sorted(plain + wanted)


def test_a_few_words_a_sentence_and_a_whole_document_find_their_document(default_ranker, trained_ranker):
    for ranker in (default_ranker, trained_ranker):
        assert firsts(ranker.search(ENGLISH, GERMAN)) == list(range(50))
        assert np.mean(np.array(firsts(ranker.search(SOURCES, GERMAN))) == np.arange(300) // 6) > 0.97
        assert firsts(ranker.reversed().search(GERMAN, ENGLISH)) == list(range(50))
    assert firsts(trained_ranker.search([SOURCES[100].rsplit(" ", 3)[0]], GERMAN)) == [16]


def test_the_end_of_a_long_document_counts_and_a_query_stands_alone(trained_ranker):
    documents = [" ".join(TARGETS[:200] * 5), "", " ".join([*TARGETS[:200] * 5, TARGETS[250]])]
    queries = [SOURCES[250], "", " ".join(SOURCES * 3)]
    hits = trained_ranker.search(queries, documents)
    assert [[hit.candidate for hit in own] for own in hits] == [[2, 0], [], [2, 0]]
    assert hits == [trained_ranker.search([query], documents)[0] for query in queries]
    assert all(0 < hit.score <= 1 for own in hits for hit in own)


def test_chinese_is_found_by_its_words_and_by_the_sound_of_a_name(shipped_model):
    documents = ["特斯拉生于一八五六年。", "哈里森生于一八五六年。", "学生们在图书馆里读书。", "今天的天气很冷。"]
    queries = ["When was Harrison born?", "When was Tesla born?", "Who is in the library?"]
    assert firsts(shipped_model("en-zh").search(queries, documents)) == [1, 0, 2]


def test_ids_are_kept_from_tables_folders_and_indexes(run, tmp_path):
    write(tmp_path / "q.tsv", ["Export", "pid\tQuery ID\tQuestion", f"x\tq1\t{SOURCES[7]}", "", f"x\tq2\t{ENGLISH[2]}"])
    write(tmp_path / "d.jsonl", [json.dumps({"_id": f"d {at}", "text": text}) for at, text in enumerate(GERMAN[:3])])
    write(tmp_path / "d.tsv", [f"d{at}\t{text}" for at, text in enumerate(GERMAN[:3])])
    for name, text in zip(("a/1.txt", "a/2.txt", "b/_3.txt", "empty"), [*GERMAN[:3], ""], strict=True):
        write(tmp_path / "folder" / name, text.split(" "))
    for name, ids in (("d.jsonl", ["d 1", "d 2"]), ("d.tsv", ["d1", "d2"]), ("folder", ["a/2.txt", "b/_3.txt"])):
        header, *found = rows(output := run(f"search q.tsv {name} --top 1"))
        assert header[5:] == ["candidate", "query_id", "candidate_id"]
        assert [[*row[:3], *row[6:]] for row in found] == [["3", "1", "2", "q1", ids[0]], ["5", "1", "3", "q2", ids[1]]]
        run(f"index {name} --documents --out saved")
        assert run("search q.tsv saved --top 1") == output
    assert run("search q.tsv d.jsonl --top 1 --format trec").split()[:4] == ["q1", "Q0", "d%201", "1"]
    assert rows(run("search a.en a.de --top 1"))[0] == rows(run("rank a.en a.de"))[0]
    assert "an index of documents" in run("rank a.en saved", status=1)[1]
    write(tmp_path / "d.tsv", ["d1\ta b", "d1\tc d"])
    assert "has the id 'd1' 2 times" in run("search q.tsv d.tsv", status=1)[1]


def test_blank_documents_change_no_score(trained_ranker):
    plain, padded = (trained_ranker.search(SOURCES[:5], own, 3) for own in (GERMAN, [*GERMAN, "", " "]))
    assert plain == padded


@pytest.mark.parametrize("header", ["Doc ID\tcategory", "id\tnote\tremarks"])
def test_a_table_without_a_column_of_text_is_refused(tmp_path, header):
    with pytest.raises(pairrank.PairrankError, match="no column named text"):
        pairrank.read_documents(write(tmp_path / "a", [header, header.replace("Doc ID", "1")]), "en")


@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_a_table_may_hold_a_very_long_document(tmp_path, name):
    text = "A line, of many.\n" * 70_000
    lines = ["id,text", f'a,"{text}"', "b,short"]
    if name == "a.txt":
        lines = [json.dumps({"id": own, "text": body}) for own, body in (("a", text), ("b", "short"))]
    documents = pairrank.read_documents(write(tmp_path / name, lines), "en")
    assert (documents.ids, documents.texts == [text, "short"]) == (["a", "b"], True)


def test_stored_documents_and_spaces_of_their_first_formats_open(trained_ranker):
    stored = Path(__file__).parents[1] / "ranking"
    index = pairrank.DocumentIndex.load(stored / "documents_1")
    assert [list(own) for own in vars(index.documents).values()] == [
        GERMAN[:3],
        [2, 3, 5],
        ["a", "b", "c"],
        list("xyx"),
    ]
    assert trained_ranker.search(ENGLISH[:3], index) == trained_ranker.search(ENGLISH[:3], GERMAN[:3])
    expected = json.loads((stored / "format_3.json").read_text())
    for method in ("cl-lsi", "mds", "cca"):
        scores = pairrank.Ranker.load(stored / "format_3" / method).score(SOURCES[:4], [*TARGETS[:2]] * 2)
        assert scores.tolist() == pytest.approx(expected[method], abs=1e-4)
    assert pairrank.TopicClassifier.load(stored / "format_3" / "topics").predict(SOURCES[:6]) == expected["topics"]


@given(
    st.dictionaries(
        st.sampled_from("qrs"),
        st.dictionaries(st.sampled_from("abcdefghijklmn"), st.integers(0, 4), min_size=1),
        min_size=3,
    ),
    st.dictionaries(
        st.sampled_from("qrs"),
        st.dictionaries(st.sampled_from("abcdefghijklmn"), st.integers(1, 3), min_size=1),
        min_size=1,
    ),
)
def test_a_runs_figures_are_trec_evals(scores, qrels):
    names = {
        "map": "map",
        "mrr": "recip_rank",
        "ndcg_at_10": "ndcg_cut_10",
        "p_at_10": "P_10",
        "recall_at_10": "recall_10",
    }
    run = {query: {document: float(score) for document, score in own.items()} for query, own in scores.items()}
    found, theirs = (
        pairrank.evaluate_run(run, qrels),
        pytrec_eval.RelevanceEvaluator(qrels, {*names.values()}).evaluate(run),
    )
    for name, their_name in names.items():
        assert found[name] == pytest.approx(np.mean([own[their_name] for own in theirs.values()]), abs=1e-4)


def test_evaluate_reads_a_run_and_judgements(run, tmp_path):
    write(tmp_path / "run", ["q Q0 a 1 0.9 x", "q Q0 b 2 0.8 x", "q Q0 c 3 0.7 x"])
    for lines in (
        ["q 0 a 1", "q 0 b 0", "q 0 c 1", "r 0 a 1"],
        ["query-id,corpus-id,score", "q,a,1", "q,c,1", "r,a,1"],
    ):
        write(tmp_path / "qrels", lines)
        figures = json.loads(run("evaluate run --qrels qrels"))
        assert (figures["map"], figures["queries_not_in_run"]) == (round((1 + 2 / 3) / 4, 4), 1)
    assert "a.en: line 1 is not of the form" in run("evaluate a.en --qrels qrels", status=1)[1]
    write(tmp_path / "qrels", ["other 0 a 1"])
    assert "none of the queries" in run("evaluate run --qrels qrels", status=1)[1]


@pytest.mark.parametrize("method", ["cl-lsi", "mds", "cca"])
def test_a_classic_method_is_a_model_like_any_other(run, tmp_path, method):
    for name, side in zip(("b.en", "b.de"), parallel_text(800, seed=70), strict=True):
        write(tmp_path / name, side)
    assert "Validation MAP" in run(f"train b.en b.de --method {method} --dimensions 150 --out model")
    for sides in ("a.en a.de --langs en-de", "a.de a.en --langs de-en"):
        assert json.loads(run(f"evaluate {sides} --model model"))["map"] > 0.9
    assert rows(run("rank a.en a.de --model model --top 1"))[3][:3] == ["3", "1", "3"]
    ranker = pairrank.Ranker.load("model")
    assert firsts(ranker.search(ENGLISH, ["", *GERMAN])) == list(range(1, 51))
    assert ranker.rank(SOURCES, TARGETS)[5] == ranker.rank(SOURCES[5:6], TARGETS)[0]
    true, wrong, blank = ranker.score(SOURCES[:3], [TARGETS[0], TARGETS[9], ""])
    assert true > 0.5 > wrong > blank == 0
    assert "is for en, de, not for en-fr" in run("rank a.en a.de --model model --langs en-fr", status=1)[1]


def test_cca_of_three_languages_serves_every_two_and_translates_a_word(run, tmp_path):
    sources, targets = parallel_text(1500, seed=71)
    for name, side in (("b.en", sources), ("b.de", targets), ("b.fr", [own[::-1] for own in targets])):
        write(tmp_path / name, side)
    run("train b.en b.de b.fr --method cca --langs en,de,fr --out model")
    ranker, (word, translation) = pairrank.Ranker.load("model", "fr-en"), DICTIONARY[5]
    assert pairrank.evaluate(ranker, [own[::-1] for own in TARGETS], SOURCES)["map"] > 0.95
    assert ranker.space.translations(word, "en") == {"de": [translation], "fr": [translation[::-1]]}
    assert ranker.space.translations("unknown", "de") == {"en": [], "fr": []}
    assert "one language for each of the 3" in run("train b.en b.de b.fr --method cca --out model", status=1)[1]
    assert "300 in fr" in run("train b.en b.de a.de --method cca --langs en-de-fr --out model", status=1)[1]


@pytest.mark.parametrize(("method", "topics"), [("lri", 3), ("lri", 2), ("vectors", 3)])
def test_one_classifier_labels_several_languages(run, tmp_path, method, topics):
    def labelled(side, seed):
        random = np.random.default_rng(seed)
        words = [
            [DICTIONARY[word][side] for word in random.integers(10, size=6) * topics + at % topics] for at in range(60)
        ]
        return [f"{'=abc'[at % topics]}\t{' '.join(own)}" for at, own in enumerate(words)]

    write(tmp_path / "b.en", ["Category\ttext", *labelled(0, 1)])
    write(tmp_path / "b.de", labelled(1, 2))
    write(tmp_path / "new", test := [*labelled(0, 3), *labelled(1, 4)])
    run(f"classify b.en b.de --method {method} --out topics")
    output, messages = run("classify new --model topics --langs de", status=0)
    assert [row[1].lstrip("'") for row in rows(output)[1:]] == [line[0] for line in test]
    assert "micro-F1 1.000, macro-F1 1.000" in messages
    assert "a.en has no labels" in run("classify a.en --out topics --langs en", status=1)[1]
    assert "does not hold a ranker" in run("rank a.en a.de --model topics", status=1)[1]
