"""Candidates that are made ready once for many queries, and their saved form.

A saved index holds the texts and their tokens, and nothing that was fitted, so it serves any model. The names in
`_ARRAYS` and `index.json` are its format: a change needs a new FORMAT_VERSION and a migration.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from pairrank.corpus.characters import meet
from pairrank.corpus.errors import PairrankError
from pairrank.corpus.storage import check_replaceable, replacing_folder
from pairrank.corpus.tokens import Tokens
from pairrank.corpus.words import Words
from pairrank.ranking.prepared import PreparedTexts

FORMAT_VERSION = 1
MANIFEST = "index.json"
_ARRAYS = ("text", "text_starts", "lines", "line_starts", "letters", "word_starts", "ids", "starts")


@dataclass(frozen=True, eq=False)
class Index:
    """`texts` are all lines, and `candidates` the distinct ones that are not blank.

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
        """Open a saved index. Its arrays are read from disk as they are needed."""
        folder = Path(folder)
        if not is_index(folder):
            raise PairrankError(f"{folder} has no {MANIFEST}, so it is not an index: make one with 'pairrank index'")
        try:
            manifest = json.loads((folder / MANIFEST).read_bytes())
            if manifest["format_version"] > FORMAT_VERSION:
                raise PairrankError(
                    f"{folder} has index format {manifest['format_version']}, and this pairrank reads up to "
                    f"{FORMAT_VERSION}: upgrade pairrank"
                )
            own = {name: np.asarray(np.load(folder / f"{name}.npy", mmap_mode="c")) for name in _ARRAYS}
            if {name: len(array) for name, array in own.items()} != manifest["lengths"]:
                raise ValueError("its files are from different indexes")
            texts = _StoredTexts(own["text"], own["text_starts"])
            meet(own["letters"])
            tokens = Tokens(Words(own["letters"], own["word_starts"]), own["ids"], own["starts"])
            firsts = _StoredTexts(own["text"], own["text_starts"], own["lines"][own["line_starts"][:-1]])
            candidates = PreparedTexts(firsts, {manifest["tokenizer"]: tokens})
            return cls(texts, candidates, own["lines"], own["line_starts"], manifest["language"])
        except PairrankError:
            raise
        except (OSError, ValueError, KeyError, TypeError, EOFError) as error:
            raise PairrankError(f"the index in {folder} is damaged: {type(error).__name__}: {error}") from error

    def check_language(self, language: str | None) -> None:
        if language and self.language and language != self.language:
            raise PairrankError(f"the index holds candidates in '{self.language}', not in '{language}'")

    def lines_of(self, candidates: Sequence[int], most: int) -> list[tuple[int, int]]:
        """The first `most` lines at which these stand, each after its candidate's place among them."""
        found: list[tuple[int, int]] = []
        for place, candidate in enumerate(candidates):
            first, end = self.line_starts.item(candidate), self.line_starts.item(candidate + 1)
            for line in range(first, min(end, first + most - len(found))):
                found.append((place, self.lines.item(line)))
        return found

    def save(self, folder: str | Path) -> None:
        """Write the index. An older index there is replaced once this one is whole; anything else is refused."""
        tokenizer, tokens = self.candidates.any_tokens()
        encoded = [text.encode("utf-8", "surrogatepass") for text in self.texts]
        text = np.frombuffer(b"".join(encoded), np.uint8), np.cumsum([0, *map(len, encoded)])
        parts = (
            *text,
            self.lines,
            self.line_starts,
            tokens.words.letters,
            tokens.words.starts,
            tokens.ids,
            tokens.starts,
        )
        arrays = dict(zip(_ARRAYS, parts, strict=True))
        manifest = {
            "format": "pairrank index",
            "format_version": FORMAT_VERSION,
            "language": self.language,
            "tokenizer": tokenizer,
            "lengths": {name: len(array) for name, array in arrays.items()},
        }
        with replacing_folder(Path(folder), _own_files) as draft:
            for name, array in arrays.items():
                np.save(draft / f"{name}.npy", array)
            (draft / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")


def is_index(path: str | Path) -> bool:
    return Path(path, MANIFEST).is_file()


def check_destination(folder: Path) -> None:
    check_replaceable(folder, _own_files)


def _own_files(folder: Path) -> set[str]:
    is_ours = is_index(folder) and b'"pairrank index"' in (folder / MANIFEST).read_bytes()
    return {MANIFEST, *(f"{name}.npy" for name in _ARRAYS)} if is_ours else set()


class _StoredTexts(Sequence[str]):
    """Texts that are decoded when asked for: all of them, or those at `places` without their outer spaces."""

    def __init__(self, text: np.ndarray, starts: np.ndarray, places: np.ndarray | None = None) -> None:
        self._text, self._starts, self._places = text.data, starts, places

    def __len__(self) -> int:
        return len(self._starts) - 1 if self._places is None else len(self._places)

    def __getitem__(self, place: Any) -> Any:
        own = range(len(self))[place]
        if isinstance(own, range):
            return [self[item] for item in own]
        line = own if self._places is None else self._places.item(own)
        text = str(self._text[self._starts.item(line) : self._starts.item(line + 1)], "utf-8", "surrogatepass")
        return text if self._places is None else text.strip()
