"""Tell which sentence is the translation of which."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pairrank.corpus.documents import read_documents
    from pairrank.corpus.errors import PairrankError
    from pairrank.corpus.formats.rows import Reading
    from pairrank.corpus.pairs import read_pairs
    from pairrank.embeddings.aligned_folder import align
    from pairrank.evaluation.retrieval import evaluate
    from pairrank.evaluation.trec import evaluate_run
    from pairrank.ranking.explanations import Explanation
    from pairrank.ranking.index import DocumentIndex, Index
    from pairrank.ranking.mining import MinedPair
    from pairrank.ranking.ranker import Match, Ranker
    from pairrank.ranking.topics import TopicClassifier
    from pairrank.sifting import filter_file, score_file
    from pairrank.training.adaptation import adapt
    from pairrank.training.spaces import train_space
    from pairrank.training.topics import train_classifier
    from pairrank.training.trainer import train

__all__ = [
    "DocumentIndex",
    "Explanation",
    "Index",
    "Match",
    "MinedPair",
    "PairrankError",
    "Ranker",
    "Reading",
    "TopicClassifier",
    "adapt",
    "align",
    "evaluate",
    "evaluate_run",
    "filter_file",
    "read_documents",
    "read_pairs",
    "score_file",
    "train",
    "train_classifier",
    "train_space",
]

# Each name is imported on first use: ranking should not wait for what training needs.
_HOMES = {
    "DocumentIndex": "ranking.index",
    "Explanation": "ranking.explanations",
    "Index": "ranking.index",
    "Match": "ranking.ranker",
    "MinedPair": "ranking.mining",
    "PairrankError": "corpus.errors",
    "Ranker": "ranking.ranker",
    "Reading": "corpus.formats.rows",
    "TopicClassifier": "ranking.topics",
    "adapt": "training.adaptation",
    "align": "embeddings.aligned_folder",
    "evaluate": "evaluation.retrieval",
    "evaluate_run": "evaluation.trec",
    "filter_file": "sifting",
    "read_documents": "corpus.documents",
    "read_pairs": "corpus.pairs",
    "score_file": "sifting",
    "train": "training.trainer",
    "train_classifier": "training.topics",
    "train_space": "training.spaces",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'pairrank' has no attribute '{name}'")
    return getattr(importlib.import_module(f"pairrank.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
