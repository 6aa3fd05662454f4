"""The routes. Each makes one call of the Ranker."""

import threading
from collections import OrderedDict
from collections.abc import Collection as Names
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

from fastapi import FastAPI, Form, HTTPException, Request, Response, UploadFile
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline

from pairrank.corpus.documents import read_documents
from pairrank.corpus.errors import PairrankError
from pairrank.corpus.formats.rows import Reading, parse_columns
from pairrank.corpus.languages import Languages
from pairrank.corpus.limits import THRESHOLD
from pairrank.ranking.explanations import Explanation
from pairrank.ranking.index import DocumentIndex
from pairrank.ranking.nodes import category_nodes, cluster_nodes
from pairrank.ranking.ranker import Ranker
from pairrank.web import schemas, uploads
from pairrank.web.guard import FILE_MEGABYTES, JSON_MEGABYTES, Guard

_PAGE = Path(__file__).with_name("page")
_OWN_COLLECTION = "server"
_COLLECTIONS_KEPT = 2
_SHOWN_CHARACTERS = 2000

Field = Annotated[str, Form(max_length=200)]


def create_app(ranker: Ranker, documents: DocumentIndex | None = None, names: Names[str] = ()) -> FastAPI:
    """The API and the page. `documents` are searched by default, and `names` are further ones of this server."""
    limits = f"Limits: {JSON_MEGABYTES} MB of JSON, {schemas.MAX_ITEMS:,} texts a list, {FILE_MEGABYTES} MB a file."
    app: FastAPI = FastAPIOffline(title="pairrank", version=version("pairrank"), description=limits, redoc_url=None)
    app.add_middleware(Guard, names=names)
    app.add_exception_handler(PairrankError, _refused)
    app.add_exception_handler(RequestValidationError, _refused)
    app.mount("/page", StaticFiles(directory=_PAGE))
    own_pair = ranker.languages or ranker.asked_for
    own_langs = own_pair and str(Languages(*own_pair[:: -1 if ranker.backwards else 1]))
    collections, lock = OrderedDict[str, DocumentIndex](), threading.Lock()

    def ranker_for(langs: str | None) -> Ranker:
        return ranker.for_languages(langs) if langs else ranker

    def reading(langs: str, columns: str, sheet: str) -> Reading:
        if not (langs or own_langs):
            raise PairrankError("langs: name the file's languages, such as en-de")
        return Reading(langs or own_langs or "", columns=parse_columns(columns) if columns else None, sheet=sheet)

    @app.get("/", include_in_schema=False)
    def page() -> FileResponse:
        return FileResponse(_PAGE / "index.html")

    @app.get("/about")
    def about() -> schemas.About:
        """The server's languages, limit and documents."""
        collection = _described(_OWN_COLLECTION, documents) if documents else None
        return schemas.About(langs=own_langs, threshold=THRESHOLD, file_megabytes=FILE_MEGABYTES, collection=collection)

    @app.post("/rank")
    def rank(request: schemas.RankRequest) -> schemas.Ranked:
        """Rank a query's own candidates, as `pairrank rank --lists` does."""
        (matches,) = ranker_for(request.langs).rank_lists([request.query], [request.candidates], request.top)
        return schemas.Ranked(matches=[schemas.Match(candidate=place, score=score) for place, score in matches])

    @app.post("/score", response_model_exclude_none=True)
    def score(request: schemas.ScoreRequest) -> schemas.Scored:
        """For each pair, the probability that it is a translation."""
        own, sides = ranker_for(request.langs), (request.sources, request.targets)
        if not request.explain:
            return schemas.Scored(scores=own.score(*sides).tolist())
        explained = own.explain(*sides, request.below)
        return schemas.Scored(scores=[one.score for one in explained], explanations=list(map(_shown, explained)))

    @app.post("/search", response_model_exclude_none=True)
    def search(request: schemas.SearchRequest) -> schemas.Found:
        """Rank documents for a query. With `nodes`, also group the hits."""
        own = ranker_for(request.langs)
        if request.documents is not None:
            index: DocumentIndex | None = own.index_documents(request.documents)
        else:
            index = (
                documents
                if request.collection in (None, _OWN_COLLECTION)
                else collections.get(request.collection or "")
            )
        if index is None:
            raise HTTPException(404, "there is no such collection: send documents, or a file to /files/collection")
        return _found(own, index, request)

    @app.post("/files/collection")
    def collection(file: UploadFile, langs: Field = "") -> schemas.Collection:
        """Index a file of documents for /search. The server keeps the last two."""
        languages = reading(langs, "", "").languages
        with uploads.received(file) as (path, digest):
            index = ranker_for(langs).index_documents(read_documents(path, languages.target))
        with lock:
            collections[key := f"{digest}-{languages.target}"] = index
            collections.move_to_end(key)
            while len(collections) > _COLLECTIONS_KEPT:
                collections.popitem(last=False)
        return _described(key, index)

    @app.post("/files/review")
    def review(file: UploadFile, langs: Field = "", columns: Field = "", sheet: Field = "") -> schemas.Review:
        """The rows of a file of pairs, in any format, with their scores."""
        with uploads.received(file) as (path, _):
            return uploads.review(ranker_for(langs), path, reading(langs, columns, sheet))

    @app.post("/files/kept")
    def kept(
        file: UploadFile, keep: Annotated[str, Form()], langs: Field = "", columns: Field = "", sheet: Field = ""
    ) -> Response:
        """The file in its own format, with the rows for which `keep` has a 1."""
        with uploads.received(file) as (path, _):
            content = uploads.kept_rows(path, reading(langs, columns, sheet), keep.encode("utf-8", "replace"))
        return Response(content, headers={"content-disposition": "attachment"}, media_type="application/octet-stream")

    return app


def _found(ranker: Ranker, index: DocumentIndex, request: schemas.SearchRequest) -> schemas.Found:
    (matches,), own = ranker.search([request.query], index, request.top), index.documents
    texts = [own.texts[place] for place, _ in matches]
    hits = [
        schemas.Hit(
            document=place,
            id=str((own.ids or own.lines)[place]),
            score=score,
            text=text[:_SHOWN_CHARACTERS].encode("utf-8", "replace").decode(),
            category=own.labels[place] if own.labels else None,
        )
        for (place, score), text in zip(matches, texts, strict=True)
    ]
    if request.nodes is None:
        return schemas.Found(hits=hits)
    if request.nodes == "categories" and not own.labels:
        raise PairrankError("nodes: these documents have no categories")
    nodes = (
        cluster_nodes(ranker, texts)
        if request.nodes == "clusters"
        else category_nodes([hit.category or "" for hit in hits])
    )
    for hit, affinities in zip(hits, nodes.affinities.round(4).tolist(), strict=True):
        hit.affinities = affinities
    return schemas.Found(hits=hits, nodes=nodes.labels)


def _shown(explanation: Explanation) -> schemas.Explanation:
    return schemas.Explanation(
        reasons=list(map(str, explanation.reasons)),
        links=[schemas.Link(**link._asdict()) for link in explanation.links],
        marks=[schemas.Mark(**mark._asdict()) for mark in explanation.marks],
    )


def _described(key: str, index: DocumentIndex) -> schemas.Collection:
    return schemas.Collection(id=key, documents=len(index.documents.texts), has_categories=bool(index.documents.labels))


def _refused(_: Request, error: Exception) -> JSONResponse:
    """One line that names the cause. FastAPI's own answer repeats the input, which may be large or no text."""
    cause = str(error)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        place, detail = ".".join(map(str, first["loc"][1:])) or "the body", first["msg"]
        if first["type"] == "json_invalid":
            place, detail = "the body", f"not JSON, at character {place}: {first['ctx']['error']}"
        cause = f"{place}: {'must not be blank' if first['type'] == 'string_pattern_mismatch' else detail}"
    return JSONResponse({"detail": cause[:1000].encode("utf-8", "replace").decode()}, 422)
