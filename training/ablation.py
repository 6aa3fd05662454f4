"""Rankers with some of the sources of similarity, to show what each source adds."""

from collections.abc import Iterator

from pairrank.corpus.splits import Corpus
from pairrank.embeddings.similarity import WordSource
from pairrank.ranking.ranker import Ranker
from pairrank.training.trainer import fit_ranker

_MIXES = (
    ("spelling",),
    ("table",),
    ("table", "spelling"),
    ("spelling", "lexicon"),
    ("table", "spelling", "lexicon"),
    ("table", "spelling", "vectors", "lexicon"),
)
WHAT_TRAIN_USES = "table + spelling + lexicon"


def rankers_by_sources(
    corpus: Corpus, languages: tuple[str, str], default: Ranker, vectors: WordSource, seed: int
) -> Iterator[tuple[str, Ranker]]:
    """Each has its classifier fitted on `corpus`, as `train` fits it."""
    sources = {source.name: source for source in (*default.featurizer.sources, vectors)}
    for mix in _MIXES:
        fixed = [sources[name] for name in mix if name != "lexicon"]
        with_table = default if "table" in mix else None
        yield (
            " + ".join(mix),
            fit_ranker(corpus, languages, fixed, with_table, seed, "lexicon" in mix, learns_checker=False),
        )
