"""Retrieval in maps of the Bible's books and chapters, against LSI."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from matplotlib.figure import Figure
from scipy import linalg, sparse

from pairrank.corpus.classic_corpora import chapters
from pairrank.corpus.languages import language_name
from pairrank.corpus.parallel import thread_count
from pairrank.corpus.progress import progress
from pairrank.embeddings.cl_lsi import CrossLanguageLSI
from pairrank.embeddings.mapping import unit_rows
from pairrank.embeddings.mds import AnchorMDS
from pairrank.evaluation.classics.common import counted, plot_curves, share_first
from pairrank.evaluation.tables import table

LANGUAGES = ("en", "zh", "es")
_FIRST_OF_THE_NEW_TESTAMENT = 40
_EXPERIMENTS = {
    "dimensions": ("1. Books, with a fixed number of anchors", "dimensions"),
    "books": ("2. Books, English to Chinese", "anchor books, and dimensions"),
    "chapters": ("3. Chapters, English to Chinese", "anchor chapters, and dimensions"),
    "parts": ("4. A Chinese book by one English chapter", "anchor books, and dimensions"),
}
_Views = Sequence[sparse.csr_array]


def measure(data: Path, settings: Mapping[str, Any], seed: int) -> dict[str, Any]:
    owners, texts = chapters(data / "bible", LANGUAGES)
    books = list(dict.fromkeys(owners))
    book_of = np.array([books.index(owner) for owner in owners])
    by_chapter = counted(*texts)
    joining = sparse.csr_array(book_of == np.arange(len(books))[:, None], dtype=np.float32)
    by_book = [joining @ own for own in by_chapter]
    jobs = (delayed(_draw)(by_book, by_chapter, book_of, settings, [seed, draw]) for draw in range(settings["draws"]))
    draws = list(progress(Parallel(thread_count(), return_as="generator")(jobs), "draws", total=settings["draws"]))
    curves: dict[str, Any] = defaultdict(lambda: defaultdict(dict))
    for experiment, panel, line in draws[0]:
        curves[experiment][panel][line] = np.mean([own[experiment, panel, line] for own in draws], axis=0).tolist()
    maps = [AnchorMDS(n_components=2, map_view=0, max_iter=300).fit([own]).map_ for own in by_book]
    # A map may be turned and mirrored freely, so each is laid over the English one.
    turned = [(own @ linalg.orthogonal_procrustes(own, maps[0])[0]).tolist() for own in maps]
    return {"curves": curves, "books": books, "maps": turned, "settings": dict(settings)}


def report(results: Mapping[str, Any], folder: Path) -> list[str]:
    settings = results["settings"]
    _plot_maps(results["books"], results["maps"], folder / "mds_maps.png")
    sections = [
        "# MDS on the Bible",
        f"Each figure is how often the right one of {settings['sought']} documents comes first, over "
        f"{settings['draws']} random draws of anchors and of other documents to seek. Words, and in Chinese single "
        "characters, are weighted by TF-IDF. The experiments are those of Rafael Banchs, whose talk concludes that "
        "the cross-lingual projection beats the monolingual one, that it beats LSI on whole texts, and that it loses "
        "to LSI on parts. His LSI ranks by the inner product; ours is given by the cosine too.",
        "![The books in each language's own map](mds_maps.png)",
    ]
    for name, (title, axis) in _EXPERIMENTS.items():
        plot_curves(settings[name], results["curves"][name], (axis, "accuracy"), folder / f"mds_{name}.png")
        panels = results["curves"][name]
        last = [[line, *(own[line][-1] for own in panels.values())] for line in next(iter(panels.values()))]
        sections += [f"## {title}", f"![{title}](mds_{name}.png)", table([f"At {settings[name][-1]}", *panels], last)]
    return sections


def _draw(
    by_book: _Views, by_chapter: _Views, book_of: np.ndarray, settings: Mapping[str, Any], seed: Sequence[int]
) -> dict[tuple[str, str, str], list[float]]:
    random, count = np.random.default_rng(seed), settings["sought"]
    books, some = random.permutation(by_book[0].shape[0]), random.permutation(len(book_of))
    sought, sought_chapters = [own[books[:count]] for own in by_book], [own[some[:count]] for own in by_chapter]
    parts = by_chapter[0][[random.choice(np.flatnonzero(book_of == book)) for book in books[:count]]]
    found = defaultdict(list)
    anchors = [own[books[count:][: settings["anchors"]]] for own in by_book]
    for size in settings["dimensions"]:
        for source, target in ((0, 1), (1, 0)):
            panel = f"{language_name(LANGUAGES[source])} to {language_name(LANGUAGES[target])}"
            for line, (value,) in _accuracies(anchors, size, target, [sought[source]], sought[target], source):
                found["dimensions", panel, line].append(value)
    for view in (1, 0, 2):
        panel = f"{language_name(LANGUAGES[view])} map"
        for size in sorted({*settings["books"], *settings["parts"]}):
            anchors = [own[books[count:][:size]] for own in by_book]
            for line, values in _accuracies(anchors, size, view, [sought[0], parts], sought[1]):
                for experiment, value in zip(("books", "parts"), values, strict=True):
                    if size in settings[experiment]:
                        found[experiment, panel, line].append(value)
        for size in settings["chapters"]:
            anchors = [own[some[count:][:size]] for own in by_chapter]
            for line, (value,) in _accuracies(anchors, size, view, sought_chapters[:1], sought_chapters[1]):
                found["chapters", panel, line].append(value)
    return found


def _accuracies(
    anchors: _Views, size: int, map_view: int, queries: _Views, documents: sparse.csr_array, source: int = 0
) -> Iterator[tuple[str, list[float]]]:
    """Each method's accuracy for each set of queries. English and Chinese are the views 0 and 1."""
    used = anchors[: max(map_view + 1, 2)]
    for kind, is_metric in (("metric", True), ("non-metric", False)):
        space = AnchorMDS(n_components=size, metric=is_metric, map_view=map_view, max_iter=30)
        for projection, is_cross in (("cross-lingual", True), ("monolingual", False)):
            space.set_params(cross_lingual=is_cross).fit(used, space.map_)
            asked, sought = [space.transform(own, source) for own in queries], space.transform(documents, 1 - source)
            yield f"MDS, {kind}, {projection}", [share_first(space.similarities(own, sought)) for own in asked]
            if is_metric and is_cross:  # a short text is far from all anchors; the angle leaves that out
                cosines = [
                    (own - space.offsets_[source]) @ unit_rows(sought - space.offsets_[1 - source]).T for own in asked
                ]
                yield f"MDS, {kind}, {projection}, by angle", list(map(share_first, cosines))
    lsi = CrossLanguageLSI(n_components=size, weighting="tf-idf").fit(anchors[:2])
    asked, sought = list(map(lsi.transform, queries)), lsi.transform(documents)
    yield "LSI, inner product", [share_first(own @ sought.T) for own in asked]
    yield "LSI, cosine", [share_first(own @ unit_rows(sought).T) for own in asked]


def _plot_maps(books: Sequence[tuple[int, str]], maps: Sequence[Any], path: Path) -> None:
    figure = Figure((16, 5.6), layout="constrained")
    for place, (language, points) in enumerate(zip(LANGUAGES, maps, strict=True), 1):
        axes = figure.add_subplot(1, len(maps), place, title=language_name(language), xticks=[], yticks=[])
        colours = ["tab:red" if number >= _FIRST_OF_THE_NEW_TESTAMENT else "tab:blue" for number, _ in books]
        axes.scatter(np.array(points)[:, 0], np.array(points)[:, 1], s=8, c=colours)
        for (_, name), point, colour in zip(books, points, colours, strict=True):
            axes.annotate(name, point, fontsize=7, color=colour)
    figure.suptitle("The Old Testament is blue, and the New red")
    figure.savefig(path, dpi=90)
