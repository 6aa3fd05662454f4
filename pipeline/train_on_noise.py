"""Measure what `train` loses when some of its pairs are wrong."""

from pairrank.corpus.languages import parse_languages
from pairrank.evaluation.filtering import at_the_default_threshold, separation
from pairrank.evaluation.metrics import mean_average_precision
from pairrank.evaluation.retrieval import ranker_ranks
from pairrank.evaluation.spoilers import near_misses, random_pairs, with_wrong_pairs
from pairrank.pipeline.run import Run, write_json
from pairrank.training.trainer import train


def main(run: Run, name: str) -> None:
    pair, settings, results = run.params["train_on"], run.params["near_misses"], {}
    test = run.split(pair, "test")
    spoiled = near_misses(test, parse_languages(pair).target, ([], []), settings["of_each_kind"], run.seed)
    for share in (0, settings["wrong_in_training"]):
        ranker = train(*with_wrong_pairs(run.split(pair, "train"), share, run.seed), pair, seed=run.seed)
        true, scores = ranker.score(*test), {kind: ranker.score(*own) for kind, own in spoiled.items()}
        results[f"{share:.0%} of {pair}"] = {
            "MAP": mean_average_precision(ranker_ranks(ranker, *test)),
            "AUC, all kinds": separation(true, scores)["all kinds"],
            **at_the_default_threshold(true, scores, ranker.score(*random_pairs(test, run.seed))),
        }
    write_json(run.path("near_misses", name, "noisy_training.json"), results)
