"""The files that a folder or a pattern stands for."""

import glob
import re
from collections.abc import Sequence
from pathlib import Path

from pairrank.corpus.compression import without_compression
from pairrank.corpus.errors import PairrankError
from pairrank.corpus.languages import TABLE_LANGUAGES, named_language
from pairrank.corpus.text import is_empty

Shard = tuple[Path, Path | None]
_MARKER = re.compile(r"~\$.*|_(SUCCESS|(common_)?metadata|started.*|committed.*)|Thumbs\.db|desktop\.ini")


def is_sharded(name: str) -> bool:
    return Path(name).is_dir() or (bool(re.search(r"[*?\[]", name)) and not Path(name).exists())


def shard_files(name: str, recursive: bool = False) -> list[Path]:
    """In the order of their names, with part-2 before part-10. Hidden files and markers such as _SUCCESS are none."""
    if not is_sharded(name):
        return [Path(name)]
    pattern = f"{glob.escape(name)}/{'**/' * recursive}*" if Path(name).is_dir() else name
    found = map(Path, glob.glob(pattern, recursive=True))  # noqa: PTH207
    files = [path for path in found if path.is_file() and not _MARKER.fullmatch(path.name)]
    if not files:
        raise PairrankError(f"there are no files in {name}")
    return sorted(files, key=lambda path: (re.sub(r"\d+", lambda run: run[0].zfill(20), str(path)), path))


def pair_shards(pairs: str, targets: str | None, languages: Sequence[str]) -> list[Shard]:
    """Files of pairs; or line-aligned ones, from two sets in the same order or from names such as a.en and a.de."""
    shards = _paired(pairs, targets, languages)
    return [shard for shard in shards if not all(path.is_file() and is_empty(path) for path in shard if path)] or shards


def _paired(pairs: str, targets: str | None, languages: Sequence[str]) -> list[Shard]:
    files = shard_files(pairs)
    if targets:
        others = shard_files(targets)
        if len(files) != len(others):
            raise PairrankError(f"unequal shard counts: {pairs} has {len(files):,} and {targets} has {len(others):,}")
        return list(zip(files, others, strict=True))
    sides = [
        {without_compression(path).with_suffix(""): path for path in files if _language_of(path, languages) == language}
        for language in languages
    ]
    if languages[0] == languages[1] or not all(sides):
        return [(path, None) for path in files]
    if lone := sides[0].keys() ^ sides[1].keys():
        raise PairrankError(f"{min(lone)} has a file for only one of {languages[0]} and {languages[1]}")
    if other := next((path for path in files if not _language_of(path, languages)), None):
        raise PairrankError(f"{other} stands among line-aligned files: name the shards with a pattern")
    return [(path, sides[1][stem]) for stem, path in sides[0].items()]


def _language_of(path: Path, languages: Sequence[str]) -> str | None:
    # Many a suffix, such as csv, is also some language's code.
    code = named_language(without_compression(path).suffix[1:])
    return code if code in TABLE_LANGUAGES or code in languages else None
