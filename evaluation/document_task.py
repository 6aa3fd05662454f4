"""Where the one right document comes, and a task that any parallel text gives."""

from collections.abc import Sequence

import numpy as np

from pairrank.corpus.classic_corpora import Task
from pairrank.evaluation.metrics import true_ranks
from pairrank.ranking.ranker import Ranker

_DEPTH = 100


def search_ranks(ranker: Ranker, task: Task) -> np.ndarray:
    chosen, scores = ranker.scorer.search_documents(task.queries, ranker.index_documents(task.documents), _DEPTH)
    return true_ranks(scores, chosen == np.array(task.answers)[:, None], len(task.documents))


def sentence_task(sources: Sequence[str], targets: Sequence[str], length: int, documents: int) -> Task:
    """Runs of so many targets, each sought by the source of its middle sentence."""
    starts = range(0, len(targets) - length + 1, length)[:documents]
    runs = [" ".join(targets[start : start + length]) for start in starts]
    return Task([sources[start + length // 2] for start in starts], runs, list(range(len(runs))))
