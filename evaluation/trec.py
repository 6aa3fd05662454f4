"""A run's figures against relevance judgements, as trec_eval works them out."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from pairrank.corpus.compression import display_name
from pairrank.corpus.errors import PairrankError
from pairrank.corpus.text import read_lines
from pairrank.evaluation.metrics import with_intervals

ByDocument = Mapping[str, Mapping[str, float]]


def evaluate_run(run: ByDocument, qrels: ByDocument) -> dict[str, Any]:
    """Both go by query and document. The means are over the queries with a relevant document, in the run or not."""
    judged = {query: own for query, own in qrels.items() if any(grade >= 1 for grade in own.values())}
    if judged.keys().isdisjoint(run):
        raise PairrankError(
            f"the run has none of the queries that have a relevant document: its first is '{next(iter(run), '')}', "
            f"and theirs '{next(iter(judged), '')}'"
        )
    figures = [_of_query(run.get(query, {}), grades) for query, grades in judged.items()]
    return {
        **with_intervals({name: np.array([own[name] for own in figures]) for name in figures[0]}),
        "queries": len(judged),
        "queries_not_in_run": len(judged.keys() - run.keys()),
    }


def read_run(path: str | Path) -> dict[str, dict[str, float]]:
    return _by_document(path, {6: (2, 4)}, "query Q0 document rank score name, as --format trec prints")


def read_qrels(path: str | Path) -> dict[str, dict[str, float]]:
    return _by_document(path, {4: (2, 3), 3: (1, 2)}, "query 0 document relevance, or the same without the 0")


def _of_query(scores: Mapping[str, float], grades: Mapping[str, float]) -> dict[str, float]:
    """Equal scores are ordered by their documents' ids, the last first."""
    order = sorted(scores, key=lambda document: (scores[document], document), reverse=True)
    ranks = [rank for rank, document in enumerate(order, 1) if grades.get(document, 0) >= 1]
    ideal = sorted((grade for grade in grades.values() if grade >= 1), reverse=True)
    gain = sum(grades[order[rank - 1]] / math.log2(rank + 1) for rank in ranks if rank <= 10)
    return {
        "map": sum(found / rank for found, rank in enumerate(ranks, 1)) / len(ideal),
        "mrr": 1 / ranks[0] if ranks else 0,
        "ndcg_at_10": gain / sum(grade / math.log2(rank + 1) for rank, grade in enumerate(ideal[:10], 1)),
        "p_at_1": float(1 in ranks),
        "p_at_10": sum(rank <= 10 for rank in ranks) / 10,
        "recall_at_10": sum(rank <= 10 for rank in ranks) / len(ideal),
    }


def _by_document(path: str | Path, places: Mapping[int, tuple[int, int]], form: str) -> dict[str, dict[str, float]]:
    """`places` gives the columns of the document and the value, for each width."""
    found: dict[str, dict[str, float]] = {}
    for order, (number, cells) in enumerate(_rows(path)):
        try:
            document, value = cells[places[len(cells)][0]], float(cells[places[len(cells)][1]])
        except (KeyError, ValueError):
            if order == 0 and len(cells) in places:  # a header
                continue
            value = math.nan
        if math.isnan(value):
            raise PairrankError(f"{display_name(path)}: line {number:,} is not of the form: {form}")
        if found.setdefault(cells[0], {}).setdefault(document, value) != value:
            raise PairrankError(f"{display_name(path)}: line {number:,} gives '{document}' a second value")
    return found


def _rows(path: str | Path) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(read_lines(path), 1):
        if line.strip(" \t,;"):
            cells = line.split()
            yield number, cells if len(cells) > 1 else line.strip().split(";" if ";" in line else ",")
