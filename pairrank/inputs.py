"""The models and the texts that a command's arguments name."""

from argparse import Namespace
from bisect import bisect_right
from collections.abc import Callable, Iterable
from itertools import accumulate
from pathlib import Path

import pairrank
from pairrank.corpus.compression import display_name
from pairrank.corpus.documents import read_documents
from pairrank.corpus.formats.rows import Reading, parse_columns
from pairrank.corpus.languages import parse_languages
from pairrank.corpus.pairs import read_pairs, read_sentences
from pairrank.corpus.shards import is_sharded, shard_files
from pairrank.corpus.text import is_empty


def ranker_of(arguments: Namespace) -> "pairrank.Ranker":
    return pairrank.Ranker.load(arguments.model, arguments.langs, arguments.table, getattr(arguments, "rerank", None))


def reading_of(arguments: Namespace) -> Reading:
    return Reading(
        arguments.langs, arguments.encoding, arguments.columns and parse_columns(arguments.columns), arguments.sheet
    )


def pairs_of(arguments: Namespace) -> tuple[list[str], list[str]]:
    pairs = read_pairs(arguments.pairs, arguments.targets, reading_of(arguments))
    check_languages(*pairs, arguments, arguments.pairs, arguments.targets)
    return pairs


def sentences_of(name: str, language: str, arguments: Namespace) -> tuple[list[str], Callable[[int], tuple[int, str]]]:
    """The lines of a file, of shards or of an index, and from a place among them to its line and its file."""
    from pairrank.ranking.index_files import check_language, is_index

    if is_index(name):
        saved = pairrank.Index.load(name)
        check_language(saved.language, language)
        files, parts = [Path(name)], [list(saved.texts)]
    else:
        files = [own for own in shard_files(name) if not (is_sharded(name) and is_empty(own))]
        parts = [read_sentences(file, language, arguments.encoding) for file in files]
    starts = list(accumulate(map(len, parts), initial=0))

    def origin(place: int) -> tuple[int, str]:
        file = bisect_right(starts, place) - 1
        return place - starts[file] + 1, str(files[file])

    return [line for part in parts for line in part], origin


def collection_of(arguments: Namespace, ranker: "pairrank.Ranker") -> "pairrank.DocumentIndex":
    from pairrank.ranking.index_files import is_index

    if is_index(arguments.documents):
        return pairrank.DocumentIndex.load(arguments.documents)
    language = parse_languages(arguments.langs).target
    return ranker.index_documents(read_documents(arguments.documents, language, arguments.encoding))


def check_languages(sources: Iterable[str], targets: Iterable[str], arguments: Namespace, *names: str | None) -> None:
    from pairrank.corpus.swaps import check_direction  # it brings numba, which --help does without

    shown = " and ".join(display_name(name) for name in names if name)
    check_direction(sources, targets, parse_languages(arguments.langs), shown)
