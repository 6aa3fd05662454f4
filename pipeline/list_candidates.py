"""Fix the lists that the transformers train on, and those that they are tested on."""

import numpy as np

from pairrank.pipeline.run import Run
from pairrank.pipeline.stored import featurizer_of, sentences_of
from pairrank.training.negatives import closest_wrong, shuffled_lists, with_closest


def main(run: Run, budget: str) -> None:
    settings, folder, trained_on = run.budget(budget)["lists"], run.folder("lists", budget), run.params["train_on"]
    source, target = sentences_of(run, trained_on, "train", featurizer_of(run, trained_on))
    closest = closest_wrong(source, target, len(source), settings["closest_wrong_pairs"])
    np.save(folder / "train.npy", with_closest(np.load(run.path("features", "train_lists.npy")), closest))
    for pair in run.params["pairs"]:
        source, target = sentences_of(run, pair, "test", featurizer_of(run, pair))
        wrong = closest_wrong(source, target, settings["queries"], settings["candidates"] - 1)
        np.save(folder / f"{pair}.npy", shuffled_lists(wrong, run.seed))
