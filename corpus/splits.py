"""Clean a parallel corpus and cut it into disjoint splits."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.limits import MAX_CHARACTERS
from pairrank.corpus.pairs import read_pairs
from pairrank.corpus.text import write_lines

Corpus = tuple[list[str], list[str]]

SPLITS = ("train", "valid", "test")
_FEWEST_IN_A_SPLIT = 20


def distinct_pairs(pairs: Iterable[tuple[str, str]]) -> Corpus:
    """Drop pairs with an empty or overlong side, or a side seen before: each sentence keeps one right answer."""
    sources: dict[str, None] = {}
    targets: dict[str, None] = {}
    for source, target in pairs:
        source, target = source.strip(), target.strip()
        fits = 0 < len(source) <= MAX_CHARACTERS and 0 < len(target) <= MAX_CHARACTERS
        if fits and source not in sources and target not in targets:
            sources[source] = targets[target] = None
    return list(sources), list(targets)


def take(corpus: Corpus, lines: Iterable[int]) -> Corpus:
    lines = list(lines)
    return [corpus[0][line] for line in lines], [corpus[1][line] for line in lines]


def cut_splits(corpus: Corpus, sizes: Mapping[str, int], seed: int) -> dict[str, Corpus]:
    """Random splits of up to `sizes`, from three fifths, a fifth and a fifth of the corpus.

    A hash of the source picks the split. Corpora often share their English side, and this way no language's
    test holds a sentence from another's train.
    """
    digests = b"".join(hashlib.blake2b(f"{seed} {source}".encode(), digest_size=8).digest() for source in corpus[0])
    draws = np.frombuffer(digests, "<u8")
    order = np.argsort(draws)
    shares = np.array([0, 0, 0, 1, 2])[draws[order] % np.uint64(5)]
    splits = {split: take(corpus, order[shares == place][: sizes[split]]) for place, split in enumerate(SPLITS)}
    if min(len(sources) for sources, _ in splits.values()) < _FEWEST_IN_A_SPLIT:
        raise PairrankError(f"{len(draws)} distinct pairs are too few: each split needs {_FEWEST_IN_A_SPLIT}")
    return splits


def read_split(folder: Path, split: str, languages: Sequence[str]) -> Corpus:
    """From `train.en` and `train.de`, say, or from their `.gz`."""
    plain = [folder / f"{split}.{language}" for language in languages]
    source, target = (path if path.exists() or not Path(f"{path}.gz").exists() else f"{path}.gz" for path in plain)
    pairs = read_pairs(source, target, languages)
    return pairs.sources, pairs.targets


def write_split(folder: Path, split: str, languages: Sequence[str], corpus: Corpus) -> None:
    for language, lines in zip(languages, corpus, strict=True):
        write_lines(folder / f"{split}.{language}", [line.replace("\n", " ") for line in lines])
