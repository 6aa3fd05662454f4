"""An index on disk: `index.json`, with its texts, their tokens and its other arrays as NumPy files.

It holds nothing that was fitted, so it serves any model. The names of its files and fields are the format: a change
needs a new FORMAT_VERSION and a migration.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from pairrank.corpus.characters import meet
from pairrank.corpus.errors import PairrankError
from pairrank.corpus.storage import check_replaceable, reading_manifest, replacing_folder
from pairrank.corpus.tokens import Tokens
from pairrank.corpus.words import Words
from pairrank.ranking.prepared import PreparedTexts

FORMAT_VERSION = 1
MANIFEST = "index.json"


class StoredTexts(Sequence[str]):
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


class IndexFiles:
    def __init__(self, folder: Path, manifest: dict[str, Any]) -> None:
        self.kind, self.language, self._tokenizer = manifest["kind"], manifest["language"], manifest["tokenizer"]
        self.arrays = {name: np.asarray(np.load(folder / f"{name}.npy", mmap_mode="c")) for name in manifest["lengths"]}
        if {name: len(array) for name, array in self.arrays.items()} != manifest["lengths"]:
            raise ValueError("its files are from different indexes")

    def texts(self, name: str, places: np.ndarray | None = None) -> StoredTexts:
        return StoredTexts(self.arrays[name], self.arrays[f"{name}_starts"], places)

    def prepared(self, texts: Sequence[str]) -> PreparedTexts:
        own = self.arrays
        meet(own["letters"])
        tokens = Tokens(Words(own["letters"], own["word_starts"]), own["tokens"], own["token_starts"])
        return PreparedTexts(texts, {self._tokenizer: tokens})


def is_index(path: str | Path) -> bool:
    return bool(_own_files(Path(path)))


def check_destination(folder: Path) -> None:
    check_replaceable(folder, _own_files)


def check_language(held: str | None, wanted: str | None) -> None:
    if held and wanted and held != wanted:
        raise PairrankError(f"the index holds text in '{held}', not in '{wanted}'")


@contextmanager
def opening(folder: str | Path) -> Iterator[IndexFiles]:
    """Its arrays are read from disk as they are needed."""
    if not Path(folder, MANIFEST).is_file():
        raise PairrankError(f"{folder} has no {MANIFEST}, so it is not an index: make one with 'pairrank index'")
    with reading_manifest(Path(folder, MANIFEST), "index", FORMAT_VERSION) as manifest:
        yield IndexFiles(Path(folder), manifest)


def save(
    folder: str | Path,
    kind: str,
    language: str | None,
    prepared: PreparedTexts,
    texts: Mapping[str, Sequence[str] | None],
    **arrays: np.ndarray,
) -> None:
    tokenizer, tokens = prepared.any_tokens()
    arrays |= {"letters": tokens.words.letters, "word_starts": tokens.words.starts}
    arrays |= {"tokens": tokens.ids, "token_starts": tokens.starts}
    for name, own in texts.items():
        if own is not None:
            encoded = [text.encode("utf-8", "surrogatepass") for text in own]
            arrays[name] = np.frombuffer(b"".join(encoded), np.uint8)
            arrays[f"{name}_starts"] = np.cumsum([0, *map(len, encoded)])
    manifest = {
        "format": "pairrank index",
        "format_version": FORMAT_VERSION,
        "kind": kind,
        "language": language,
        "tokenizer": tokenizer,
        "lengths": {name: len(array) for name, array in arrays.items()},
    }
    with replacing_folder(Path(folder), _own_files) as draft:
        for name, array in arrays.items():
            np.save(draft / f"{name}.npy", array)
        (draft / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")


def _own_files(folder: Path) -> set[str]:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        is_ours = manifest["format"] == "pairrank index"
        return {MANIFEST, *(f"{name}.npy" for name in manifest.get("lengths", ()))} if is_ours else set()
    except (OSError, ValueError, KeyError, TypeError):
        return set()
