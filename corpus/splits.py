"""Clean a parallel corpus and cut it into disjoint splits."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.formats.rows import Reading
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
    return _large_enough(splits)


def disjoint_splits(splits: Mapping[str, Corpus], sizes: Mapping[str, int]) -> dict[str, Corpus]:
    """Ready splits, cleaned and cut to `sizes`. A sentence that several hold stays in test, else in valid."""
    taken: list[set[str]] = [set(), set()]
    cleaned = {}
    for split in reversed(SPLITS):
        pairs = zip(*distinct_pairs(zip(*splits[split], strict=True)), strict=True)
        sources, targets = distinct_pairs(pair for pair in pairs if pair[0] not in taken[0] and pair[1] not in taken[1])
        cleaned[split] = sources[: sizes[split]], targets[: sizes[split]]
        for seen, side in zip(taken, cleaned[split], strict=True):
            seen.update(side)
    return _large_enough(cleaned)


def hold_out_words(
    dictionary: Sequence[tuple[str, str]], seed: int
) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    """A dictionary to fit on, and one of a fifth of the source words to test on."""
    words = list(dict.fromkeys(word for word, _ in dictionary))
    held = {words[place] for place in np.random.default_rng(seed).permutation(len(words))[::5]}
    return [pair for pair in dictionary if pair[0] not in held], [pair for pair in dictionary if pair[0] in held]


def split_files(folder: Path, split: str, languages: Sequence[str]) -> list[Path]:
    """`train.en` and `train.de`, say, or their `.gz`."""
    plain = [folder / f"{split}.{language}" for language in languages]
    return [path if path.exists() or not Path(f"{path}.gz").exists() else Path(f"{path}.gz") for path in plain]


def read_split(folder: Path, split: str, languages: Sequence[str]) -> Corpus:
    source, target = split_files(folder, split, languages)
    return read_pairs(source, target, Reading((languages[0], languages[1])))


def write_split(folder: Path, split: str, languages: Sequence[str], corpus: Corpus) -> None:
    for language, lines in zip(languages, corpus, strict=True):
        write_lines(folder / f"{split}.{language}", [line.replace("\n", " ") for line in lines])


def _large_enough(splits: dict[str, Corpus]) -> dict[str, Corpus]:
    for split, (sources, _) in splits.items():
        if len(sources) < _FEWEST_IN_A_SPLIT:
            raise PairrankError(f"{split} has {len(sources)} distinct pairs, and needs {_FEWEST_IN_A_SPLIT}")
    return splits
