"""CL-LSI on the Canadian Hansard: mates, no shared words, short queries, and machine translation."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from anyascii import anyascii
from scipy import sparse

from pairrank.corpus.classic_corpora import paragraphs
from pairrank.corpus.errors import PairrankError
from pairrank.embeddings.cl_lsi import CrossLanguageLSI
from pairrank.embeddings.mapping import unit_rows
from pairrank.embeddings.spaces import Space
from pairrank.evaluation.classics.common import counted, plot_curves, share_first
from pairrank.evaluation.tables import table

_QUERY_WORDS = 5
_UNSEEN_WEIGHT = 0.5
_PUBLISHED = {
    "CL-LSI, English to French": 0.983,
    "CL-LSI, French to English": 0.985,
    "No LSI, English to French": 0.477,
    "No LSI, French to English": 0.495,
    "No shared words, CL-LSI, English to French": 0.987,
    "No shared words, CL-LSI, French to English": 0.990,
    "MT-LSI, French to translated English": 0.991,
    "MT-LSI, translated English to French": 0.987,
    "Five nearest words, CL-LSI, same language": 0.905,
    "Five nearest words, CL-LSI, across": 0.554,
    "Five nearest words, no LSI, same language": 0.933,
    "Five nearest words, no LSI, across": 0.186,
    "Five nearest words, MT-LSI, same language": 0.917,
    "Five nearest words, MT-LSI, across": 0.629,
}


def measure(data: Path, settings: Mapping[str, Any], seed: int, translations: Sequence[str]) -> dict[str, Any]:
    """`translations` are the English lines of the test paragraphs, in French."""
    known, test = (paragraphs(data / "hansard", split, settings["lines"], seed) for split in ("train", "test"))
    test = test[: settings["test"]]
    size, lines = settings["train"], settings["lines"]
    if len(translations) != lines * len(test):
        raise PairrankError(f"there are {len(translations):,} machine translations for {lines * len(test):,} lines")
    with_stock = paragraphs(data / "hansard", "test", lines, seed, with_stock=True)[: len(test)]
    chosen_parts = known[:size], known[size:][: len(test)], test, with_stock
    # This copy of the Hansard has no accents.
    parts = [[anyascii(" ".join(own[side])) for own in part] for part in chosen_parts for side in (0, 1)]
    machine = [anyascii(" ".join(translations[start : start + lines])) for start in range(0, len(translations), lines)]
    *counts, translated = counted(*parts, machine, stem_length=settings["stem_length"])
    train, valid, sought, stock = counts[:2], counts[2:4], counts[4:6], counts[6:]

    curves: dict[str, list[float]] = {"valid": [], "test": []}
    for count in settings["dimensions"]:
        space = CrossLanguageLSI(n_components=count).fit(train)
        for name, own in (("valid", valid), ("test", sought)):
            curves[name].append(float(np.mean(_both_ways(_cosines(space, *own)))))
    chosen = settings["dimensions"][int(np.argmax(curves["valid"]))]
    space, french = (CrossLanguageLSI(n_components=chosen).fit(views) for views in (train, train[1:]))
    apart = CrossLanguageLSI(n_components=chosen).fit(_apart(train))
    words_alone = partial(_shared_words, train)
    figures = [
        *_both_ways(_cosines(space, *sought)),
        *_both_ways(words_alone(*sought)),
        *_both_ways(_cosines(apart, *_apart(sought))),
        *_both_ways(_cosines(french, sought[1], translated)),
    ]
    found = dict(zip(_PUBLISHED, figures, strict=False))
    for kind, shorten in (("nearest", _nearest_words), ("own", _own_words)):
        english, in_french = shorten(space, train[0], sought[0]), shorten(french, train[1], sought[1])
        for place, reach in enumerate(("same language", "across")):
            found[f"Five {kind} words, CL-LSI, {reach}"] = share_first(_cosines(space, english, sought[place]))
            found[f"Five {kind} words, no LSI, {reach}"] = share_first(words_alone(english, sought[place]))
            found[f"Five {kind} words, MT-LSI, {reach}"] = share_first(
                _cosines(french, in_french, (sought[1], translated)[place])
            )
    for label, dropped in (("whole words", "^$"), ("whole words but no names or numbers", r"\b[A-Z\d]\w*")):
        own = counted(*([re.sub(dropped, "", text) for text in parts[part]] for part in (0, 1, 4, 5)))
        found[f"No LSI, both ways, {label}"] = float(np.mean(_both_ways(_shared_words(own[:2], own[2], own[3]))))
    found["With stock paragraphs, CL-LSI, both ways"] = float(np.mean(_both_ways(_cosines(space, *stock))))
    found["The same, with an axis for each unseen term"] = float(np.mean(_both_ways(_with_unseen(space, *stock))))
    words = sum(len(text.split()) for text in parts[4]) / len(test)
    return {"figures": found, "chosen": chosen, "curves": curves, "words": words, "settings": dict(settings)}


def report(results: Mapping[str, Any], folder: Path) -> list[str]:
    settings = results["settings"]
    plot_curves(settings["dimensions"], {"Mates found": results["curves"]}, ("dimensions", "share"), folder / "lsi.png")
    rows = [
        [name, f"{results['figures'][name]:.1%}", f"{_PUBLISHED[name]:.1%}" if name in _PUBLISHED else ""]
        for name in dict.fromkeys([*_PUBLISHED, *results["figures"]])
    ]
    return [
        "# CL-LSI on the Hansard",
        f"{settings['train']:,} paragraphs of {settings['lines']} lines train the space, and {settings['test']:,} of "
        f"other sittings are sought. They have {results['words']:.0f} English words on average, and none repeats. A "
        f"query counts if its mate alone is first. {results['chosen']} dimensions were the best on further training "
        "paragraphs. Published figures are those of Dumais, Landauer and Littman (1996), on another part of the "
        "Hansard.",
        table(["Retrieval", "Measured", "Published"], rows),
        "Stock paragraphs, in which every line is a set phrase but for its numbers, are left out of all but the last "
        f"two rows. A term is a word's first {settings['stem_length']} letters. "
        "A short query is the five training words nearest to a paragraph in the space, or its own five heaviest words. "
        "MT-LSI is trained on French alone, and its short queries are French; the talk's are English.",
        "![Mates found, by dimensions](lsi.png)",
    ]


def _cosines(space: CrossLanguageLSI, queries: sparse.csr_array, documents: sparse.csr_array) -> np.ndarray:
    asked, sought = (space.comparable(space.transform(own)) for own in (queries, documents))
    return space.similarities(asked, sought)


def _shared_words(
    train: Sequence[sparse.csr_array], queries: sparse.csr_array, documents: sparse.csr_array
) -> np.ndarray:
    """The cosine of the weighted terms themselves. One that training lacks has the full weight."""
    weights = Space().term_weights(combined := train[0] + train[1])
    weights[np.setdiff1d(np.arange(len(weights)), combined.indices)] = 1
    return np.asarray((Space().weighted(queries, weights) @ Space().weighted(documents, weights).T).toarray())


def _with_unseen(space: CrossLanguageLSI, queries: sparse.csr_array, documents: sparse.csr_array) -> np.ndarray:
    weights = np.full(queries.shape[1], _UNSEEN_WEIGHT, np.float32)
    weights[space.terms_[0]] = space.weights_[0]
    unseen = np.setdiff1d(np.arange(len(weights)), space.terms_[0])
    asked, sought = (
        unit_rows(np.hstack([rows[:, space.terms_[0]] @ space.components_[0], rows[:, unseen].toarray()]))
        for rows in (space.weighted(queries, weights), space.weighted(documents, weights))
    )
    return np.asarray(asked @ sought.T)


def _both_ways(similarities: np.ndarray) -> tuple[float, float]:
    return share_first(similarities), share_first(similarities.T)


def _apart(views: Sequence[sparse.csr_array]) -> list[sparse.csr_array]:
    """Each language gets terms of its own."""
    joined = sparse.csr_array(sparse.block_diag(views, "csr"))
    return [joined[: views[0].shape[0]], joined[views[0].shape[0] :]]


def _nearest_words(space: CrossLanguageLSI, train: sparse.csr_array, documents: sparse.csr_array) -> sparse.csr_array:
    own = np.isin(space.terms_[0], train.indices)
    products = space.transform(documents) @ (space.components_[0] * space.weights_[0][:, None])[own].T
    return _best_of(products, space.terms_[0][own], documents.shape[1])


def _own_words(space: CrossLanguageLSI, _: sparse.csr_array, documents: sparse.csr_array) -> sparse.csr_array:
    weights = space.weighted(documents[:, space.terms_[0]], space.weights_[0])
    return _best_of(weights.toarray(), space.terms_[0], documents.shape[1])


def _best_of(values: np.ndarray, terms: np.ndarray, width: int) -> sparse.csr_array:
    best = np.argsort(-values, kind="stable")[:, :_QUERY_WORDS]
    counts = (np.take_along_axis(values, best, axis=1) > 0).astype(np.float32).ravel()
    return sparse.csr_array((counts, terms[best].ravel(), np.arange(len(best) + 1) * best.shape[1]), (len(best), width))
