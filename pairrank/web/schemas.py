"""What the API takes and gives."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from pairrank.corpus.limits import MAX_CHARACTERS

MAX_ITEMS = 10_000
Sentence = Annotated[str, Field(max_length=MAX_CHARACTERS)]
Sentences = Annotated[list[Sentence], Field(max_length=MAX_ITEMS, fail_fast=True)]
Place = Annotated[int, Field(description="A place in the list, from 0")]
Span = Annotated[tuple[int, int], Field(description="In code points of the composed (NFC) sentence")]


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)
    langs: str | None = Field(None, max_length=50, description="The server's, if left out", examples=["en-de"])


class RankRequest(Request):
    query: Sentence = Field(pattern=r"\S", examples=["The dog sleeps."])
    candidates: Sentences = Field(min_length=1, examples=[["Die Katze isst.", "Der Hund schläft."]])
    top: int | None = Field(None, ge=1, le=MAX_ITEMS, description="All, if left out")


class ScoreRequest(Request):
    sources: Sentences = Field(examples=[["It costs 5 euros."]])
    targets: Sentences = Field(examples=[["Es kostet 7 Euro."]])
    explain: bool = False
    below: float = Field(0.3, ge=0, le=1, description="With explain: a pair that scores below this has a reason")


class SearchRequest(Request):
    query: str = Field(pattern=r"\S", max_length=100 * MAX_CHARACTERS, examples=["Where does the dog sleep?"])
    documents: list[str] | None = Field(
        None, max_length=MAX_ITEMS, fail_fast=True, examples=[["Der Hund schläft im Korb."]]
    )
    collection: str | None = Field(None, description="From /files/collection. With neither, the server's documents")
    top: int = Field(10, ge=1, le=500)
    nodes: Literal["clusters", "categories"] | None = None


class Match(BaseModel):
    candidate: Place
    score: float


class Ranked(BaseModel):
    matches: list[Match]


class Link(BaseModel):
    source: str
    target: str
    source_span: Span
    target_span: Span
    strength: float


class Mark(BaseModel):
    side: Literal["source", "target"]
    span: Span
    kind: Literal["unmatched", "number", "negation"]


class Explanation(BaseModel):
    reasons: list[str]
    links: list[Link]
    marks: list[Mark]


class Scored(BaseModel):
    scores: list[float]
    explanations: list[Explanation] | None = None


class Hit(BaseModel):
    document: Place
    id: str = Field(description="The document's own, or its line")
    score: float
    text: str = Field(description="Up to its first 2,000 characters")
    category: str | None = None
    affinities: list[float] | None = Field(default=None, description="One for each node")


class Found(BaseModel):
    hits: list[Hit]
    nodes: list[str] | None = None


class Collection(BaseModel):
    id: str
    documents: int
    has_categories: bool


class About(BaseModel):
    langs: str | None
    threshold: float
    file_megabytes: int
    collection: Collection | None


class Review(BaseModel):
    lines: list[int]
    sources: list[str]
    targets: list[str]
    scores: list[float]
    faults: dict[int, str] = Field(description="What is wrong with each malformed row, by its place")
    tied: list[int] = Field(description="Rows that are kept only together with the one before, as plural forms are")
