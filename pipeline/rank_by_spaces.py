"""Fit the three classic spaces on a pair's training text, and rank its test pool with them."""

from pairrank.corpus.languages import parse_languages
from pairrank.evaluation.metrics import ranking_metrics
from pairrank.evaluation.retrieval import ranker_ranks
from pairrank.pipeline.run import Run, write_json
from pairrank.training.spaces import METHODS, train_space


def main(run: Run, pair: str) -> None:
    texts, (queries, candidates) = (
        dict(zip(parse_languages(pair), run.split(pair, "train"), strict=True)),
        run.split(pair, "test"),
    )
    rankers = {method: train_space(texts, method, seed=run.seed) for method in METHODS}
    asked = queries[: run.params["evaluate"]["queries"]]
    metrics = {method: ranking_metrics(ranker_ranks(own, asked, candidates)) for method, own in rankers.items()}
    write_json(run.path("results", f"{pair}.spaces.json"), metrics)
