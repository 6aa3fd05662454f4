"""Rank the test lists by a fine-tuned cross-encoder, or by the `untrained` one that fine-tuning starts from."""

from pairrank.evaluation.lists import text_scorer
from pairrank.pipeline.listed import rank_lists
from pairrank.pipeline.run import Run
from pairrank.ranking.cross_encoder import CrossEncoder


def main(run: Run, budget: str, name: str) -> None:
    pairs = list(run.params["pairs"])
    if name == "untrained":
        # A random head shows whether the lists give anything away, and one language shows that.
        pairs = [run.params["train_on"]]
        encoder = CrossEncoder.untrained(run.params["transformer"]["name"], run.budget(budget)["max_tokens"], run.seed)
    else:
        encoder = CrossEncoder.load(run.path("cross_encoders", budget, name))
    rank_lists(run, budget, name, lambda pair: [text_scorer(name, encoder.log_odds, run.split(pair, "test"))], pairs)
