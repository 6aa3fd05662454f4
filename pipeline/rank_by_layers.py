"""Rank the test lists by the cosines of the pretrained transformer's mean-pooled layers."""

from pairrank.embeddings.layer_means import LayerMeans
from pairrank.evaluation.lists import layer_scorer
from pairrank.evaluation.retrieval import PairScorer
from pairrank.pipeline.listed import rank_lists
from pairrank.pipeline.run import Run


def main(run: Run, budget: str) -> None:
    settings = run.budget(budget)
    encoder = LayerMeans(run.params["transformer"]["name"], settings["max_tokens"])

    def scorers(pair: str) -> list[PairScorer]:
        sources, targets = (side[: settings["sentences_for_mean"]] for side in run.split(pair, "train"))
        return [layer_scorer(encoder.encode, encoder.layers, run.split(pair, "test"), (sources, targets))]

    rank_lists(run, budget, "layers", scorers)
