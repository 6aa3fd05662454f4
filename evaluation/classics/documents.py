"""`search` with the default model, for questions, whole speeches and single sentences."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from pairrank.corpus.classic_corpora import Task, question_task, speech_tasks
from pairrank.corpus.limits import MAX_CHARACTERS
from pairrank.evaluation.document_task import search_ranks
from pairrank.evaluation.metrics import ranking_metrics, true_ranks
from pairrank.evaluation.tables import table, with_interval
from pairrank.ranking.ranker import Ranker

_DEPTH = 16


def tasks(data: Path, settings: Mapping[str, Any], seed: int) -> dict[str, tuple[str, Task]]:
    speeches = speech_tasks(data / "europarl" / "en-fr", settings["queries"], settings["speeches"], seed)
    return {
        **{f"XQuAD questions, {own}": (own, question_task(data / "xquad", own)) for own in settings["languages"]},
        "Europarl speeches, fr": ("fr", speeches[0]),
        "One sentence of a speech, fr": ("fr", speeches[1]),
    }


def measure(data: Path, settings: Mapping[str, Any], seed: int) -> dict[str, Any]:
    results = {}
    for name, (language, task) in tasks(data, settings, seed).items():
        ranker = Ranker.load(langs=("en", language))
        queries, documents = ([text[:MAX_CHARACTERS] for text in side] for side in task[:2])
        chosen, log_odds = ranker.nearest(queries, documents, _DEPTH)
        as_sentences = true_ranks(log_odds, chosen == np.array(task.answers)[:, None], len(task.documents))
        figures = ranking_metrics(search_ranks(ranker, task)), ranking_metrics(as_sentences)
        results[name] = [len(task.queries), len(task.documents), *figures]
    return results


def report(results: Mapping[str, Any], _: Path) -> list[str]:
    rows = [[name, *own[:2], *map(with_interval, own[2:])] for name, own in results.items()]
    return [
        "# Document retrieval",
        "English queries with the default model. Each has one right document, so MAP is MRR; brackets hold 95% "
        "intervals. `rank` treats queries and documents as sentences. The settings of `search` were chosen on XQuAD in "
        "es and el, on earlier speeches, and for Chinese on FLORES valid. The speeches are the corpus's last, and the "
        "queries are drawn from those that occur once. The study's best on its own document task was 0.118.",
        table(["MAP", "Queries", "Documents", "search", "rank"], rows),
    ]
