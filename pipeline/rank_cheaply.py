"""Rank the transformers' test lists with the study's final classifiers and with the default model."""

from collections.abc import Iterator

from pairrank.evaluation.lists import text_scorer
from pairrank.evaluation.retrieval import PairScorer, feature_scorer
from pairrank.pipeline.finalists import final_classifiers
from pairrank.pipeline.listed import rank_lists
from pairrank.pipeline.run import Run
from pairrank.pipeline.stored import featurizer_of, sentences_of
from pairrank.ranking.ranker import Ranker


def main(run: Run, budget: str) -> None:
    def scorers(pair: str) -> Iterator[PairScorer]:
        featurizer = featurizer_of(run, pair)
        sides = sentences_of(run, pair, "test", featurizer)
        yield feature_scorer(featurizer, sides, ["vecmap_jaccard"], final_classifiers(run, featurizer))
        yield text_scorer("pairrank, no model", Ranker.load().scorer.ranking_log_odds, run.split(pair, "test"))

    rank_lists(run, budget, "cheap", scorers)
