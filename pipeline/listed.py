"""Rank a budget's test lists, by the same way for every scorer."""

import logging
from collections.abc import Callable, Iterable

import numpy as np

from pairrank.evaluation.lists import list_ranks
from pairrank.evaluation.metrics import mean_average_precision
from pairrank.evaluation.retrieval import PairScorer
from pairrank.pipeline.run import Run, write_json

log = logging.getLogger(__name__)


def rank_lists(
    run: Run, budget: str, group: str, scorers: Callable[[str], Iterable[PairScorer]], pairs: Iterable[str] = ()
) -> None:
    """`scorers` gives those for a pair of languages. By default all `pairs` are ranked."""
    results: dict[str, dict[str, object]] = {}
    for pair in pairs or run.params["pairs"]:
        for scorer in scorers(pair):
            for name, ranked in list_ranks(scorer, np.load(run.path("lists", budget, f"{pair}.npy"))).items():
                log.info("%s, %s: MAP %.3f", pair, name, mean_average_precision(np.array(ranked["ranks"])))
                results.setdefault(name, {})[pair] = ranked
    write_json(run.path("list_ranks", budget, f"{group}.json"), results)
