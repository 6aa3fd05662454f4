"""Tell which sentence is the translation of which."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pairrank.corpus.errors import PairrankError
    from pairrank.corpus.formats.rows import Reading
    from pairrank.corpus.pairs import read_pairs
    from pairrank.embeddings.aligned_folder import align
    from pairrank.evaluation.retrieval import evaluate
    from pairrank.ranking.explanations import Explanation
    from pairrank.ranking.index import Index
    from pairrank.ranking.mining import MinedPair
    from pairrank.ranking.ranker import Match, Ranker
    from pairrank.sifting import filter_file, score_file
    from pairrank.training.adaptation import adapt
    from pairrank.training.trainer import train

__all__ = [
    "Explanation",
    "Index",
    "Match",
    "MinedPair",
    "PairrankError",
    "Ranker",
    "Reading",
    "adapt",
    "align",
    "evaluate",
    "filter_file",
    "read_pairs",
    "score_file",
    "train",
]

# Each name is imported on first use: ranking should not wait for what training needs.
_HOMES = {
    "Explanation": "ranking.explanations",
    "Index": "ranking.index",
    "Match": "ranking.ranker",
    "MinedPair": "ranking.mining",
    "PairrankError": "corpus.errors",
    "Ranker": "ranking.ranker",
    "Reading": "corpus.formats.rows",
    "adapt": "training.adaptation",
    "align": "embeddings.aligned_folder",
    "evaluate": "evaluation.retrieval",
    "filter_file": "sifting",
    "read_pairs": "corpus.pairs",
    "score_file": "sifting",
    "train": "training.trainer",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'pairrank' has no attribute '{name}'")
    return getattr(importlib.import_module(f"pairrank.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
