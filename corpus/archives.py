"""Parallel text in a tar archive, as Europarl is released."""

import tarfile
import zlib
from collections.abc import Sequence
from pathlib import Path

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.splits import Corpus


def is_archive(name: str) -> bool:
    return name.lower().endswith((".tgz", ".tar", ".tar.gz", ".tar.bz2", ".tar.xz"))


def read_archive(path: Path, languages: Sequence[str]) -> Corpus:
    """The lines of the two UTF-8 members whose names end in the languages' codes. Nothing is unpacked to disk."""
    sides: dict[str, list[str]] = {}
    try:
        with tarfile.open(path, "r|*") as archive:
            for member in archive:
                language = member.name.rpartition(".")[2]
                if language in languages and (file := archive.extractfile(member)):
                    sides[language] = [line.decode("utf-8").rstrip("\r\n") for line in file]
    except (tarfile.TarError, EOFError, zlib.error, UnicodeDecodeError) as error:
        raise PairrankError(f"{path.resolve()} is cut off or damaged ({error}): delete it and run again") from error
    if missing := [language for language in languages if language not in sides]:
        raise PairrankError(f"{path} holds no file that ends in .{missing[0]}")
    sources, targets = (sides[language] for language in languages)
    if len(sources) != len(targets):
        raise PairrankError(f"unequal line counts in {path}: {len(sources):,} and {len(targets):,}")
    return sources, targets
