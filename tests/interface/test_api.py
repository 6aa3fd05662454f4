import gzip
import re

import pytest
from fastapi.testclient import TestClient
from hypothesis import given
from hypothesis import strategies as st

import documents
import pairrank
from pairrank.web.app import create_app
from support import SOURCES, TARGETS

PAIRS = [(SOURCES[0], TARGETS[0]), (SOURCES[1], TARGETS[9]), (SOURCES[2], TARGETS[2])]
RANK = {"query": SOURCES[1], "candidates": TARGETS[:5]}


@pytest.fixture(scope="module")
def ranker(tiny_model):
    return pairrank.Ranker.load(tiny_model, "en-de")


@pytest.fixture(scope="module")
def client(ranker):
    with TestClient(create_app(ranker, ranker.index_documents(TARGETS)), "http://127.0.0.1:8000") as own:
        yield own


def test_the_api_gives_what_python_does(client, ranker):
    assert client.post("/rank", json=RANK | {"top": 2}).json() == {
        "matches": [own._asdict() for own in ranker.rank_lists([SOURCES[1]], [TARGETS[:5]], 2)[0]]
    }
    scored = client.post("/score", json={"sources": TARGETS[:3], "targets": SOURCES[:3], "langs": "de-en"}).json()
    assert scored == {"scores": ranker.for_languages("de-en").score(TARGETS[:3], SOURCES[:3]).tolist()}
    for given_documents in ({}, {"documents": TARGETS}):
        hits = client.post("/search", json={"query": SOURCES[4], **given_documents}).json()["hits"]
        assert [(hit["document"], hit["score"]) for hit in hits] == ranker.search(SOURCES[4:5], TARGETS)[0]


def test_the_page_and_the_docs_name_nothing_outside(client):
    for path in ("/", "/docs"):
        answer = client.get(path)
        assert "default-src 'self'" in answer.headers["content-security-policy"]
        for address in re.findall(r'(?:src|href)="([^"]+)"', answer.text):
            assert address == "data:," or ("//" not in address and client.get(f"/{address.lstrip('/')}").is_success)
    assert {"/rank", "/score", "/search"} < client.get("/openapi.json").json()["paths"].keys()


@pytest.mark.parametrize(
    ("request_parts", "status", "cause"),
    [
        ({"json": RANK, "headers": {"origin": "http://other.example"}}, 403, "no other site"),
        ({"json": RANK, "headers": {"origin": "http://127.0.0.1:9"}}, 403, "no other site"),
        ({"json": RANK, "headers": {"origin": "null"}}, 403, "no other site"),
        ({"json": RANK, "headers": {"sec-fetch-site": "cross-site"}}, 403, "no other site"),
        ({"json": RANK, "headers": {"host": "other.example", "origin": "http://other.example"}}, 403, "Host"),
        ({"data": {"query": "a"}}, 415, "must be JSON"),
        ({"content": b'{"query": '}, 422, "not JSON, at character 10"),
        ({"content": b"[]"}, 422, "the body: Input should be"),
        ({"content": b"[" * 100_000}, 400, "parsing the body"),
        ({"content": b'{"query": "\\ud800", "candidates": ["a"]}'}, 422, "query: "),
        ({"content": b" " * (11 << 20)}, 413, "limit of 10 MB"),
        ({"content": iter([b" " * (11 << 20)])}, 413, "limit of 10 MB"),
        ({"json": {"query": "a"}}, 422, "candidates: Field required"),
        ({"json": RANK | {"query": " "}}, 422, "query: must not be blank"),
        ({"json": RANK | {"candidates": ["a", 1]}}, 422, "candidates.1: Input should be a valid string"),
        ({"json": RANK | {"candidates": ["a"] * 10_001}}, 422, "at most 10000 items"),
        ({"json": RANK | {"query": "a" * 10_001}}, 422, "at most 10000 characters"),
        ({"json": RANK | {"tops": 1}}, 422, "tops: Extra inputs"),
        ({"json": RANK | {"langs": "en-zz"}}, 422, "unknown language 'zz'"),
    ],
)
def test_a_bad_request_gets_a_4xx_that_names_the_cause(client, request_parts, status, cause):
    headers = {"headers": {"content-type": "application/json"}} if "content" in request_parts else {}
    answer = client.post("/rank", **headers | request_parts)
    assert (answer.status_code, cause in answer.json()["detail"]) == (status, True), answer.text


VALUES = st.none() | st.integers(-1, 3) | st.text(max_size=5) | st.lists(st.text(max_size=5), max_size=4)
FIELDS = {
    "/rank": "query candidates top langs",
    "/score": "sources targets explain",
    "/search": "query documents nodes",
}


@given(st.sampled_from(list(FIELDS)), st.data())
def test_no_request_breaks_the_server(client, path, data):
    values = VALUES | st.sampled_from([True, "clusters", "categories", TARGETS[:4]])
    body = data.draw(st.dictionaries(st.sampled_from(FIELDS[path].split()), values, min_size=2))
    assert client.post(path, json=body).status_code in (200, 422)


@pytest.mark.parametrize("name", documents.ALL)
def test_a_reviewed_file_comes_back_in_its_format(client, ranker, tmp_path, name):
    files = {"file": (f"../{name}.gz", gzip.compress(documents.content(name, PAIRS)))}
    review = client.post("/files/review", files=files).json()
    assert list(zip(review["sources"], review["targets"], strict=True)) == PAIRS
    assert review["scores"] == pytest.approx(ranker.score(*zip(*PAIRS, strict=True)), abs=1e-6)
    (tmp_path / name).write_bytes(client.post("/files/kept", files=files, data={"keep": "011"}).content)
    assert list(zip(*pairrank.read_pairs(tmp_path / name, None, pairrank.Reading("en-de")), strict=True)) == PAIRS[1:]
    assert "each of the 3 rows" in client.post("/files/kept", files=files, data={"keep": "01"}).json()["detail"]


def test_a_bad_file_is_named_without_the_servers_folders(client, monkeypatch):
    answer = client.post("/files/review", files={"file": ("a.tsv", b"<html>")})
    assert (answer.status_code, answer.json()["detail"][:19]) == (422, "a.tsv is a web page")
    monkeypatch.setattr("pairrank.web.uploads.FILE_MEGABYTES", 1)
    assert client.post("/files/review", files={"file": ("a.gz", gzip.compress(bytes(3 << 20)))}).status_code == 413


def test_clusters_part_two_topics_and_are_named_by_their_words(shipped_model):
    texts = [
        *(f"Der Fußballverein gewann das Spiel in {town} mit einem Tor." for town in ("Köln", "Mainz", "Essen", "Ulm")),
        *(f"Die Partei gewann die Wahl zum Parlament in {land}." for land in ("Polen", "Italien", "Irland", "Malta")),
    ]
    client = TestClient(create_app(shipped_model("en-de")), "http://localhost")
    found = client.post("/search", json={"query": "Who won?", "documents": texts, "nodes": "clusters"}).json()
    nodes = {hit["document"]: found["nodes"][hit["affinities"][1] > 0.5] for hit in found["hits"]}
    assert ["Fußballverein" in nodes[place] for place in range(8)] == [True] * 4 + [False] * 4
    assert client.post("/search", json={"query": "Who won?"}).status_code == 404
