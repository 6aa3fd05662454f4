"""`align`, and the folder that it writes: both sides' mapped vectors, the mapping and a report."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.languages import parse_languages
from pairrank.corpus.pairs import read_dictionary
from pairrank.corpus.storage import check_replaceable, replacing_folder
from pairrank.embeddings.aligned_space import AlignedSpace, KeyedVectors
from pairrank.embeddings.alignment import VECMAP_TRIES, Dictionary, fit_mapping, word_translation
from pairrank.embeddings.mapping import Mapping
from pairrank.embeddings.vectors import Vectors, read_vectors, write_vec

REPORT = "alignment.json"
_MAPPING = "mapping.npz"
_VECTORS = ("source.vec", "target.vec")
_WORDS_IN_A_MODEL = 200_000


def align(
    source: str | Path,
    target: str | Path,
    langs: str | tuple[str, str],
    method: str,
    out: str | Path,
    *,
    dictionary: str | Path | None = None,
    test: str | Path | None = None,
    max_words: int | None = None,
    seed: int = 0,
) -> dict[str, Any]:
    """Align two files of word vectors (or `spacy:NAME`), write the folder `out`, and return its report."""
    languages = parse_languages(langs)
    check_replaceable(Path(out), _own_files)
    for name in (source, target):
        if Path(name).resolve().parent == Path(out).resolve():
            raise PairrankError(f"{out} holds the input {name}, which would be lost; name another folder")
    if method == "vecmap" and dictionary is not None:
        raise PairrankError("vecmap uses no dictionary: leave it out, or use procrustes or bootstrap")
    seeds, answers = (None if path is None else read_dictionary(path, languages) for path in (dictionary, test))
    sides = read_vectors(source, max_words), read_vectors(target, max_words)
    return write_alignment(sides, languages, method, Path(out), seeds, answers, seed)


def write_alignment(
    sides: Sequence[Vectors],
    languages: Sequence[str],
    method: str,
    folder: Path,
    dictionary: Dictionary | None,
    test: Dictionary | None,
    seed: int,
    tries: int = VECMAP_TRIES,
    saved_words: int | None = None,
) -> dict[str, Any]:
    mapping, facts = fit_mapping(sides[0], sides[1], method, dictionary, seed, tries)
    report = {"languages": list(languages), "words": [len(side) for side in sides], **facts}
    if test is not None:
        report |= word_translation(sides[0], sides[1], mapping, test)
    with replacing_folder(folder, _own_files) as draft:
        for side, (vectors, name) in enumerate(zip(sides, _VECTORS, strict=True)):
            mapped = mapping.apply(vectors.matrix[:saved_words], side)
            write_vec(Vectors(vectors.words[:saved_words], mapped), draft / name)
        np.savez(
            draft / _MAPPING,
            source_centre=mapping.centres[0],
            target_centre=mapping.centres[1],
            source_matrix=mapping.matrices[0],
            target_matrix=mapping.matrices[1],
        )
        (draft / REPORT).write_text(json.dumps(report, indent=2) + "\n", encoding="utf-8")
    return report


def read_report(folder: Path) -> dict[str, Any]:
    try:
        return dict(json.loads((folder / REPORT).read_bytes()))
    except (OSError, ValueError) as error:
        raise PairrankError(f"{folder} is not a folder that 'pairrank align' wrote: {error}") from error


def read_mapping(folder: Path) -> Mapping:
    with np.load(folder / _MAPPING) as stored:
        centres, matrices = ((stored[f"source_{part}"], stored[f"target_{part}"]) for part in ("centre", "matrix"))
    return Mapping(read_report(folder)["method"], centres, matrices)


def read_aligned(folder: Path, languages: Sequence[str]) -> AlignedSpace:
    """The folder's vectors as a source of similarity, for its two languages in either order."""
    aligned = read_report(folder)["languages"]
    if sorted(aligned) != sorted(languages):
        raise PairrankError(f"the vectors in {folder} are for {'-'.join(aligned)}, not for {'-'.join(languages)}")
    names = _VECTORS if aligned == list(languages) else _VECTORS[::-1]
    return AlignedSpace(tuple(KeyedVectors.of(read_vectors(folder / name, _WORDS_IN_A_MODEL)) for name in names), None)


def _own_files(folder: Path) -> set[str]:
    return {REPORT, _MAPPING, *_VECTORS} if (folder / REPORT).exists() else set()
