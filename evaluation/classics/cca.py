"""One space for the eight languages of DGT-TM: retrieval between every two, and a lexicon."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import permutations
from pathlib import Path
from typing import Any

import numpy as np

from pairrank.corpus.classic_corpora import aligned_lines
from pairrank.corpus.pairs import read_dictionary
from pairrank.corpus.tokens import tokenize
from pairrank.embeddings.cl_lsi import CrossLanguageLSI
from pairrank.embeddings.multiview_cca import MultiviewCCA
from pairrank.embeddings.shared_space import SharedSpace
from pairrank.evaluation.classics.common import plot_curves
from pairrank.evaluation.metrics import mean_average_precision
from pairrank.evaluation.retrieval import cosine_ranks
from pairrank.evaluation.tables import table

_FEWEST_USES = 5
_Texts = Mapping[str, Sequence[str]]


def measure(data: Path, settings: Mapping[str, Any], seed: int) -> dict[str, Any]:
    languages, stem_length = settings["languages"], settings["stem_length"]
    train, valid, test = _by_document(aligned_lines(data / "dgt", "all", ("doc", *languages)), languages)

    def fitted(count: int, ridge: float, texts: _Texts = train) -> SharedSpace:
        return SharedSpace.of(MultiviewCCA(n_components=count, ridge=ridge, random_state=seed), texts, stem_length)

    tried = {
        (count, ridge): _mean(_maps(fitted(count, ridge), valid))
        for ridge in settings["ridges"]
        for count in settings["dimensions"]
    }
    count, ridge = max(tried, key=tried.__getitem__)
    shared = fitted(count, ridge)
    lsi = SharedSpace.of(CrossLanguageLSI(n_components=count), train, stem_length)
    pairwise = [
        _maps(fitted(count, ridge, {own: train[own] for own in (languages[0], other)}), test) for other in languages[1:]
    ]
    maps = _maps(shared, test)
    return {
        "sizes": [len(own[languages[0]]) for own in (train, valid, test)],
        "chosen": [count, ridge],
        "curves": {f"ridge {own}": [tried[size, own] for size in settings["dimensions"]] for own in settings["ridges"]},
        "maps": maps,
        "means": {
            "CCA, one space, all pairs": _mean(maps),
            "CL-LSI, one space, all pairs": _mean(_maps(lsi, test)),
            f"CCA, one space, pairs with {languages[0]}": _mean({pair: maps[pair] for own in pairwise for pair in own}),
            f"CCA, a space for each pair with {languages[0]}": float(np.mean(list(map(_mean, pairwise)))),
        },
        "lexicon": {other: _lexicon(shared, train, data, other) for other in languages[1:]},
        "examples": {word: shared.translations(word, languages[0]) for word in settings["examples"]},
        "settings": dict(settings),
    }


def report(results: Mapping[str, Any], folder: Path) -> list[str]:
    languages, (train, valid, test) = results["settings"]["languages"], results["sizes"]
    plot_curves(
        results["settings"]["dimensions"], {"Valid": results["curves"]}, ("dimensions", "mean MAP"), folder / "cca.png"
    )
    examples = [[word, *(" ".join(own[other]) for other in languages[1:])] for word, own in results["examples"].items()]
    return [
        "# Multi-view CCA on DGT-TM",
        f"The documents are split into {train:,} segments to train, {valid:,} to choose on and {test:,} to test, with "
        f"no segment twice. Valid chose {results['chosen'][0]} dimensions and a ridge of {results['chosen'][1]}. The "
        "talk gives no figures: it shows that one space serves retrieval between any two languages, and a lexicon.",
        "## Retrieval",
        table(
            ["Test MAP, from", *languages],
            [[one, *(results["maps"].get(f"{one}-{other}") for other in languages)] for one in languages],
        ),
        table(["Mean test MAP", ""], results["means"].items()),
        "![Validation MAP by dimensions](cca.png)",
        "## Lexicon",
        f"For the dictionary's words that occur {_FEWEST_USES} times in training, and that have a listed translation "
        "there. A term is a word's first letters, and is shown as its commonest word.",
        table(
            [f"From {languages[0]}", "Words", "P@1", "P@5"],
            [[other, *own] for other, own in results["lexicon"].items()],
        ),
        table(languages, examples),
    ]


def _by_document(rows: Sequence[tuple[str, ...]], languages: Sequence[str]) -> list[_Texts]:
    """Whole documents fill the splits 3 : 1 : 1, the longest first. A row goes if any of its segments was seen."""
    split_of, filled = {}, np.zeros(3)
    for name, size in Counter(row[0] for row in rows).most_common():
        split_of[name] = int(np.argmin((filled + size) / (3, 1, 1)))
        filled[split_of[name]] += size
    splits: list[list[tuple[str, ...]]] = [[], [], []]
    seen: set[tuple[int, str]] = set()
    for name, *segments in sorted(rows, key=lambda row: split_of[row[0]]):
        if seen.isdisjoint(enumerate(segments)) and all(map(str.strip, segments)):
            seen.update(enumerate(segments))
            splits[split_of[name]].append(tuple(segments))
    return [dict(zip(languages, zip(*own, strict=True), strict=True)) for own in splits]


def _maps(shared: SharedSpace, texts: _Texts) -> dict[str, float]:
    places = {language: shared.places(tokenize(texts[language]), language) for language in shared.languages}
    return {
        f"{one}-{other}": mean_average_precision(cosine_ranks(places[one], places[other]))
        for one, other in permutations(places, 2)
    }


def _mean(maps: Mapping[str, float]) -> float:
    return float(np.mean(list(maps.values())))


def _lexicon(shared: SharedSpace, train: _Texts, data: Path, target: str) -> tuple[int, float, float]:
    source, length, wanted = shared.languages[0], shared.vocabulary.stem_length, defaultdict(set)
    uses = [
        Counter(word.lower() for own in tokenize(train[side]).strings() for word in own) for side in (source, target)
    ]
    for path in sorted((data / "dictionaries").glob(f"{source}-{target}.*")):
        for word, translation in read_dictionary(path, (source, target)):
            if uses[0][word] >= _FEWEST_USES and uses[1][translation] and word != translation:
                wanted[word].add(translation[:length])
    hits = [
        [found.lower()[:length] in stems for found in shared.translations(word, source, 5)[target]]
        for word, stems in wanted.items()
    ]
    first, five = (sum(any(own[:top]) for own in hits) / max(len(hits), 1) for top in (1, 5))
    return len(hits), first, five
