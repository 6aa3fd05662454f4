"""Describe the training pairs and the hard validation candidates, by each set of features."""

import numpy as np

from pairrank.features.featurizer import pick_columns
from pairrank.pipeline.run import Run, write_json
from pairrank.pipeline.stored import featurizer_of, sentences_of
from pairrank.training.negatives import hard_lists, list_features, study_lists, varying_features


def main(run: Run, pair: str) -> None:
    settings, featurizer = run.params["featurize"], featurizer_of(run, pair)
    assert featurizer.study
    train, valid = (sentences_of(run, pair, split, featurizer) for split in ("train", "valid"))
    train_lists = study_lists(*train, settings["wrong_pairs"], settings["drawn_from"], run.seed)
    valid_lists = hard_lists(
        featurizer, *valid, run.params["evaluate"]["queries"], settings["hard_candidates"]
    )
    rows = {
        "train": list_features(featurizer, *train, train_lists),
        "valid": list_features(featurizer, *valid, valid_lists),
    }
    varying = varying_features(rows["train"], featurizer.names)
    for feature_set, offered in (("study", featurizer.study.names), ("full", featurizer.names)):
        names = [name for name in offered if name in varying]
        write_json(run.path("features", feature_set, "names.json"), names)
        for split, lists in rows.items():
            np.save(
                run.path("features", feature_set, f"{split}.npy"),
                pick_columns(lists, featurizer.names, names),
            )
