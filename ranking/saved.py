"""A model on disk: `manifest.json`, with arrays and XGBoost's own format beside it. No pickle.

The manifest is the tree of the model's parts. A part is `{"kind": ..., <its fields>}`, and an array or a
booster is `{"file": ...}`. Only the kinds listed here can be built from it. Their names and fields are the
format: a change to one needs a new FORMAT_VERSION and a migration. Format 1 had no Checker and format 2 no
spaces, and they open as models without them.
"""

import dataclasses
import importlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.storage import check_replaceable, reading_manifest, replacing_folder

FORMAT_VERSION = 3
MANIFEST = "manifest.json"

# Kind to module, imported only if a model holds that kind.
_KINDS = {
    "AlignedSpace": "embeddings.aligned_space",
    "AnchorMDS": "embeddings.mds",
    "Checker": "ranking.checker",
    "CrossLanguageLSI": "embeddings.cl_lsi",
    "Featurizer": "features.featurizer",
    "KeyedVectors": "embeddings.aligned_space",
    "LemmaSpaces": "features.lemma_spaces",
    "Lexicon": "embeddings.lexicon",
    "Mapping": "embeddings.mapping",
    "MultiviewCCA": "embeddings.multiview_cca",
    "Network": "ranking.classifiers",
    "Quadratic": "ranking.classifiers",
    "RandomIndexing": "embeddings.random_indexing",
    "Ranker": "ranking.ranker",
    "SharedSpace": "embeddings.shared_space",
    "Spelling": "embeddings.spelling",
    "Study": "features.study",
    "TokenTable": "embeddings.token_table",
    "TopicClassifier": "ranking.topics",
    "Trees": "ranking.classifiers",
    "Vocabulary": "embeddings.terms",
    "WordCounts": "embeddings.word_counts",
}


def check_destination(folder: Path) -> None:
    """Fail now, not after training, if saving to `folder` would destroy anything but a model."""
    check_replaceable(folder, _own_files)


def save(model: object, folder: Path) -> None:
    with replacing_folder(folder, _own_files) as draft:
        manifest = {"format": "pairrank", "format_version": FORMAT_VERSION, "model": _write(model, "", draft, {})}
        (draft / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")


def load(folder: Path) -> Any:
    if not (folder / MANIFEST).is_file():
        problem = f"has no {MANIFEST}, so it is not a model" if folder.exists() else "does not exist"
        raise PairrankError(f"the model folder {folder} {problem}")
    with reading_manifest(folder / MANIFEST, "model", FORMAT_VERSION) as manifest:
        return _read(manifest["model"], folder, {})


def _write(value: Any, name: str, folder: Path, written: dict[int, dict[str, str]]) -> Any:
    if isinstance(value, np.ndarray | bytes):
        if id(value) not in written:  # parts share their vectors
            path = folder / f"{name[1:]}.{'ubj' if isinstance(value, bytes) else 'npy'}"
            path.write_bytes(value) if isinstance(value, bytes) else np.save(path, value)
            written[id(value)] = {"file": path.name}
        return written[id(value)]
    if dataclasses.is_dataclass(value):
        saved = [field.name for field in dataclasses.fields(value) if field.metadata.get("saved", True)]
        parts = {field: _write(getattr(value, field), f"{name}.{field}", folder, written) for field in saved}
        return {"kind": type(value).__name__, **parts}
    if isinstance(value, tuple | list):
        return [_write(item, f"{name}.{place}", folder, written) for place, item in enumerate(value)]
    return value


def _read(node: Any, folder: Path, built: dict[str, Any]) -> Any:
    if isinstance(node, list):
        return tuple(_read(item, folder, built) for item in node)
    if isinstance(node, dict) and "file" in node:
        path = folder / Path(node["file"]).name
        # Copy-on-write keeps the arrays' type as it is after fitting, so that kernels compile once.
        return path.read_bytes() if path.suffix == ".ubj" else np.asarray(np.load(path, mmap_mode="c"))
    if isinstance(node, dict) and "kind" in node:
        # A part with two roles, such as the token table, is built once, so that it also does its work once.
        if (key := repr(node)) not in built:
            kind = getattr(importlib.import_module(f"pairrank.{_KINDS[node['kind']]}"), node["kind"])
            built[key] = kind(**{name: _read(value, folder, built) for name, value in node.items() if name != "kind"})
        return built[key]
    return node


def _own_files(folder: Path) -> set[str]:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        return {MANIFEST, *_named_files(manifest["model"])} if manifest["format"] == "pairrank" else set()
    except (OSError, ValueError, KeyError, TypeError):
        return set()


def _named_files(node: Any) -> Iterator[str]:
    if isinstance(node, dict) and "file" in node:
        yield node["file"]
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _named_files(child)
