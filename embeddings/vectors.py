"""Monolingual word vectors: reading, training and writing them."""

import logging
import struct
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np

from pairrank.corpus.compression import open_bytes
from pairrank.corpus.errors import PairrankError, import_extra
from pairrank.corpus.progress import progress
from pairrank.corpus.spacy_pipelines import load_pipeline, pipeline_components
from pairrank.corpus.text import stream_lines
from pairrank.corpus.tokens import tokenize

log = logging.getLogger(__name__)

_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")


@dataclass(eq=False)
class Vectors:
    """One row for each of `words`, the most frequent first. `aliases` are rarer words that share a row."""

    words: list[str]
    matrix: np.ndarray
    aliases: dict[str, int] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def rows(self) -> dict[str, int]:
        """Lower-cased word to row. Dictionaries are in lower case, so the most frequent casing answers."""
        rows: dict[str, int] = {}
        for word, row in chain(zip(self.words, range(len(self)), strict=True), self.aliases.items()):
            rows.setdefault(word.lower(), row)
        return rows

    def save(self, path: Path) -> None:
        text = "\n".join([*self.words, *self.aliases]).encode()
        aliases = np.array(list(self.aliases.values()), np.int32)
        np.savez(path, text=np.frombuffer(text, np.uint8), matrix=self.matrix, aliases=aliases)

    @classmethod
    def load(cls, path: Path) -> "Vectors":
        with np.load(path) as stored:
            words, matrix = stored["text"].tobytes().decode().split("\n"), stored["matrix"]
            aliases = dict(zip(words[len(matrix) :], stored["aliases"].tolist(), strict=True))
        return cls(words[: len(matrix)], matrix, aliases)


def read_vectors(name: str | Path, max_words: int | None = None) -> Vectors:
    """From `spacy:NAME`, a `.vec` text file, or a word2vec or fastText binary; files may be compressed."""
    if str(name).startswith("spacy:"):
        return _read_spacy(str(name).removeprefix("spacy:"), max_words)
    path = Path(name)
    if ".bin" in [suffix.lower() for suffix in path.suffixes[-2:]]:
        return _read_binary(path, max_words)
    return _read_text(path, max_words)


def train_vectors(sentences: Sequence[str], seed: int, dimensions: int = 100) -> Vectors:
    """Skip-gram vectors. One worker, since more would give other vectors on every run."""
    gensim = import_extra("gensim", "vectors")
    tokens = [[word.lower() for word in words] for words in tokenize(sentences).strings()]
    size = sum(map(len, tokens))
    epochs = int(np.clip(8_000_000 // max(size, 1), 3, 60))
    log.info("Training word vectors on %d words of text, %d times over", size, epochs)
    model = gensim.models.Word2Vec(
        tokens, vector_size=dimensions, sg=1, min_count=2 if size > 20_000 else 1, epochs=epochs, seed=seed, workers=1
    )
    return Vectors(list(model.wv.index_to_key), model.wv.vectors)


def write_vec(vectors: Vectors, path: Path) -> None:
    row_format = " ".join(["%s", *["%.5f"] * vectors.matrix.shape[1]]) + "\n"
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(f"{len(vectors)} {vectors.matrix.shape[1]}\n")
        for word, row in zip(progress(vectors.words, f"writing {path.name}"), vectors.matrix, strict=True):
            file.write(row_format % (word, *row.tolist()))


def _read_text(path: Path, max_words: int | None) -> Vectors:
    rows: dict[str, np.ndarray] = {}
    width = 0
    for number, line in enumerate(progress(stream_lines(path), f"reading {path.name}", unit=" words"), 1):
        # Only an ASCII space separates: a word may hold U+00A0 and the like.
        fields = line.rstrip(" \t").replace("\t", " ").split(" ")
        if fields == [""]:
            continue
        if not width and len(fields) == 2 and all(field.isdecimal() for field in fields):
            width = int(fields[1])  # the count before it is often stale
            continue
        width = width or len(fields) - 1
        if not width or len(fields) <= width or _is_number_run(fields[1:-width]):
            raise PairrankError(f"{path}: line {number} has {len(fields) - 1} values, not {width or 'a word and more'}")
        try:
            row = np.array(fields[-width:], np.float32)
        except ValueError as error:
            raise PairrankError(f"{path}: line {number} is not a word and {width} numbers ({error})") from error
        if not np.isfinite(row).all():
            raise PairrankError(f"{path}: line {number} holds a value that is not finite")
        rows.setdefault(" ".join(fields[:-width]), row)
        if len(rows) == max_words:
            break
    if not rows:
        raise PairrankError(f"{path} holds no vectors")
    return Vectors(list(rows), np.array(list(rows.values())))


def _is_number_run(fields: list[str]) -> bool:
    """Tells a row with too many values from one of GloVe's few words that hold spaces."""
    return bool(fields) and fields[-1].lstrip("-").replace(".", "", 1).replace("e-", "", 1).isdecimal()


def _read_binary(path: Path, max_words: int | None) -> Vectors:
    models = import_extra("gensim", "vectors").models
    with open_bytes(path) as file:
        is_fasttext = file.read(4) == _FASTTEXT_MAGIC
    try:
        if is_fasttext:
            keyed = models.fasttext.load_facebook_vectors(str(path))
        else:
            keyed = models.KeyedVectors.load_word2vec_format(
                str(path), binary=True, limit=max_words, unicode_errors="replace"
            )
    except (ValueError, EOFError, AssertionError, struct.error) as error:
        raise PairrankError(f"{path} is not a whole word2vec or fastText binary: {error}") from error
    # gensim leaves None at the end for each repeated word.
    words = [word for word in keyed.index_to_key[:max_words] if word is not None]
    return Vectors(words, np.array(keyed.vectors[: len(words)]))


def _read_spacy(name: str, max_words: int | None) -> Vectors:
    """The rows of some tables are shuffled, but their keys are listed by falling frequency: take that order."""
    vocabulary = load_pipeline(name, without=pipeline_components(name)).vocab
    if not vocabulary.vectors.key2row:
        raise PairrankError(f"the spaCy pipeline {name} has no table of word vectors: use an _md or _lg one")
    places: dict[int, int] = {}
    words: list[str] = []
    aliases: dict[str, int] = {}
    seen = set()
    for key, row in vocabulary.vectors.key2row.items():
        word = vocabulary.strings[key].lower()
        if word in seen or not word.isalpha():
            continue
        seen.add(word)
        if row in places:
            aliases[word] = places[row]
        elif len(words) != max_words:
            places[row] = len(words)
            words.append(word)
    return Vectors(words, np.array(vocabulary.vectors.data[list(places)]), aliases)
