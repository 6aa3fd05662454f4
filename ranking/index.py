"""Candidates and documents that are made ready once for many queries."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pairrank.corpus.documents import Documents
from pairrank.corpus.errors import PairrankError
from pairrank.corpus.passages import passages_of
from pairrank.ranking import index_files
from pairrank.ranking.prepared import PreparedTexts


@dataclass(frozen=True, eq=False)
class Index:
    """For `rank`. `texts` are all lines, and `candidates` the distinct ones that are not blank.

    Candidate `c` stands at the places `lines[line_starts[c]:line_starts[c + 1]]`.
    """

    texts: Sequence[str]
    candidates: PreparedTexts
    lines: np.ndarray
    line_starts: np.ndarray
    language: str | None

    @classmethod
    def of(cls, texts: Sequence[str], language: str | None) -> "Index":
        places: dict[str, int] = {"": 0}
        place_of = np.array([places.setdefault(text.strip(), len(places)) for text in texts], np.int64)
        starts = np.bincount(place_of, minlength=1).cumsum()
        return cls(texts, PreparedTexts(list(places)[1:]), place_of.argsort(kind="stable"), starts, language)

    @classmethod
    def load(cls, folder: str | Path) -> "Index":
        with index_files.opening(folder) as files:
            if files.kind != "sentences":
                raise PairrankError(f"{folder} is an index of documents, for 'pairrank search'")
            lines, starts = files.arrays["lines"], files.arrays["line_starts"]
            candidates = files.prepared(files.texts("text", lines[starts[:-1]]))
            return cls(files.texts("text"), candidates, lines, starts, files.language)

    def save(self, folder: str | Path) -> None:
        """An older index there is replaced once this one is whole; anything else is refused."""
        arrays = {"lines": self.lines, "line_starts": self.line_starts}
        index_files.save(folder, "sentences", self.language, self.candidates, {"text": self.texts}, **arrays)

    def lines_of(self, candidates: Sequence[int], most: int) -> list[tuple[int, int]]:
        """The first `most` lines at which these stand, each after its candidate's place among them."""
        found: list[tuple[int, int]] = []
        for place, candidate in enumerate(candidates):
            first, end = self.line_starts.item(candidate), self.line_starts.item(candidate + 1)
            for line in range(first, min(end, first + most - len(found))):
                found.append((place, self.lines.item(line)))
        return found


@dataclass(frozen=True, eq=False)
class DocumentIndex:
    """For `search`. Document `d` is cut into `passages[starts[d]:starts[d + 1]]`."""

    documents: Documents
    passages: PreparedTexts
    starts: np.ndarray
    language: str | None

    @classmethod
    def of(cls, documents: Documents, language: str | None) -> "DocumentIndex":
        cut = list(map(passages_of, documents.texts))
        passages = PreparedTexts([passage for own in cut for passage in own])
        return cls(documents, passages, np.cumsum([0, *map(len, cut)]), language)

    @classmethod
    def load(cls, folder: str | Path) -> "DocumentIndex":
        """An index of sentences opens too, with each as a document."""
        with index_files.opening(folder) as files:
            if files.kind == "sentences":
                return cls.of(Documents.of(files.texts("text")), files.language)
            own = files.arrays
            texts = index_files.StoredTexts(own["text"], own["text_starts"][own["starts"]])
            ids, labels = (files.texts(name) if name in own else None for name in ("ids", "labels"))
            documents = Documents(texts, own["lines"].tolist(), ids, labels)
            return cls(documents, files.prepared(files.texts("text")), own["starts"], files.language)

    def save(self, folder: str | Path) -> None:
        texts = {"text": self.passages, "ids": self.documents.ids, "labels": self.documents.labels}
        arrays = {"starts": self.starts, "lines": np.array(self.documents.lines, np.int64)}
        index_files.save(folder, "documents", self.language, self.passages, texts, **arrays)
