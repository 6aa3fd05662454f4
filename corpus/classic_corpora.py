"""The corpora of the classic experiments, from a data folder."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.splits import split_files
from pairrank.corpus.text import read_lines

Paragraph = tuple[tuple[str, ...], ...]
_DIGITS = re.compile(r"\d+")


class Task(NamedTuple):
    """Query `q` should find the document `answers[q]`."""

    queries: list[str]
    documents: list[str]
    answers: list[int]


def aligned_lines(folder: Path, split: str, suffixes: Sequence[str]) -> list[tuple[str, ...]]:
    """The rows of `split.en`, `split.fr` and so on."""
    sides = [read_lines(path) for path in split_files(folder, split, suffixes)]
    if len(set(map(len, sides))) > 1:
        raise PairrankError(f"the {split} files in {folder} have unequal line counts")
    return list(zip(*sides, strict=True))


def table_rows(path: Path, columns: Sequence[str]) -> list[tuple[str, ...]]:
    """These columns of unquoted TSV with a header, from the file or its .gz."""
    header, *rows = (line.split("\t") for line in read_lines(split_files(path.parent, path.stem, ["tsv"])[0]))
    if not set(columns) <= set(header) or any(len(row) != len(header) for row in rows):
        raise PairrankError(f"{path} needs the columns {', '.join(columns)} in every row")
    return [tuple(row[header.index(column)] for column in columns) for row in rows]


def paragraphs(folder: Path, split: str, lines: int, seed: int, with_stock: bool = False) -> list[Paragraph]:
    """Runs of so many English and French lines, shuffled. Only the first of those with the same side is kept.

    A stock paragraph, such as the calling of a vote, has no line of its own: numbers aside, each occurs ten times.
    """
    rows, seen, found = aligned_lines(folder, split, ("en", "fr")), set[tuple[str, ...]](), []
    for start in range(0, len(rows) - lines + 1, lines):
        sides = tuple(zip(*rows[start : start + lines], strict=True))
        if seen.isdisjoint(sides):
            seen.update(sides)
            found.append(sides)
    repeats = Counter(_DIGITS.sub("", line) for own in found for line in own[0])
    shuffled = [found[place] for place in np.random.default_rng(seed).permutation(len(found))]
    return [own for own in shuffled if with_stock or any(repeats[_DIGITS.sub("", line)] < 10 for line in own[0])]


def chapters(folder: Path, languages: Sequence[str]) -> tuple[list[tuple[int, str]], list[list[str]]]:
    """For the chapters that all languages have: each one's book, by number and name, and each language's texts."""
    by_language: list[dict[tuple[int, int], list[str]]] = []
    names: dict[int, str] = {}
    for language in languages:
        by_language.append({})
        for book, name, chapter, text in table_rows(folder / f"{language}.tsv", ("book_no", "book", "chapter", "text")):
            by_language[-1].setdefault((int(book), int(chapter)), []).append(text)
            names.setdefault(int(book), name)
    shared = [key for key in sorted(by_language[0]) if all(key in own for own in by_language)]
    return [(book, names[book]) for book, _ in shared], [[" ".join(own[key]) for key in shared] for own in by_language]


def question_task(folder: Path, language: str) -> Task:
    """English questions against paragraphs in this language."""
    ids, texts = zip(*table_rows(folder / f"{language}.paragraphs.tsv", ("pid", "text")), strict=True)
    answers, questions = zip(*table_rows(folder / "en.questions.tsv", ("pid", "question")), strict=True)
    return Task(list(questions), list(texts), list(map(ids.index, answers)))


def speech_tasks(folder: Path, queries: int, pool: int, seed: int) -> tuple[Task, Task]:
    """The last French speeches, sought by whole English ones that occur once, and by one long sentence of each."""
    rows = aligned_lines(folder, "all", ("doc", "en", "fr"))
    speeches = [list(own) for _, own in groupby(rows, lambda row: row[0])][-pool:]
    english, french = ([" ".join(row[side] for row in speech) for speech in speeches] for side in (1, 2))
    random, repeats = np.random.default_rng(seed), Counter([*english, *french])
    once = [at for at in random.permutation(len(speeches)).tolist() if repeats[english[at]] == repeats[french[at]] == 1]
    long = {at: own for at in once if (own := [row[1] for row in speeches[at] if len(row[1].split()) >= 10])}
    sought = list(long)[:queries]
    sentences = [long[at][random.integers(len(long[at]))] for at in sought]
    return Task([english[at] for at in once[:queries]], french, once[:queries]), Task(sentences, french, sought)
