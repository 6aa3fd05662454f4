"""Files and folders that appear whole or not at all, and the user's cache."""

import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pairrank.corpus.errors import PairrankError


def cache_folder() -> Path:
    if named := os.environ.get("PAIRRANK_CACHE"):
        return Path(named)
    import platformdirs

    return platformdirs.user_cache_path("pairrank")


def cached(name: str, build: Callable[[Path], object]) -> Path:
    """The cache entry `name`, which `build` writes (as a file or a folder) if it is not there yet.

    Processes that ask at once wait for one builder, and a killed builder leaves only a draft that the next
    one clears.
    """
    entry = cache_folder() / name
    if entry.exists():
        return entry
    from filelock import FileLock

    entry.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{entry}.lock"):
        if not entry.exists():
            drafts = Path(f"{entry}.draft")
            shutil.rmtree(drafts, ignore_errors=True)
            drafts.mkdir()
            try:
                build(drafts / entry.name)
                (drafts / entry.name).rename(entry)
            finally:
                shutil.rmtree(drafts, ignore_errors=True)
    return entry


@contextmanager
def reading_manifest(path: Path, what: str, newest_format: int) -> Iterator[dict[str, Any]]:
    """The manifest of a saved model or index. What goes wrong while its folder is read means that it is damaged."""
    try:
        manifest = json.loads(path.read_bytes())
        if manifest["format_version"] > newest_format:
            raise PairrankError(
                f"{path.parent} has {what} format {manifest['format_version']}, and this pairrank reads up to "
                f"{newest_format}: upgrade pairrank"
            )
        yield manifest
    except PairrankError:
        raise
    except (OSError, ValueError, KeyError, TypeError, EOFError) as error:
        raise PairrankError(f"the {what} in {path.parent} is damaged: {type(error).__name__}: {error}") from error


def check_replaceable(folder: Path, own_files: Callable[[Path], set[str]]) -> None:
    """Refuse a destination that holds anything but what `own_files` says an earlier save put there."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise PairrankError(f"{folder} is a file; name a folder to write to")
    foreign = sorted({path.name for path in folder.iterdir()} - own_files(folder) - {".DS_Store"})
    if foreign:
        raise PairrankError(f"{folder} holds {foreign[0]}, which would be lost; name a new or empty folder")


@contextmanager
def replacing_folder(folder: Path, own_files: Callable[[Path], set[str]]) -> Iterator[Path]:
    """Yield a draft folder that takes the place of `folder` once it is whole."""
    check_replaceable(folder, own_files)
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=f".{folder.name}-") as scratch:
        draft, old = Path(scratch) / "new", Path(scratch) / "old"
        draft.mkdir()
        yield draft
        try:
            if folder.exists():
                folder.rename(old)
            draft.rename(folder)
        finally:
            if old.exists() and not folder.exists():
                old.rename(folder)
