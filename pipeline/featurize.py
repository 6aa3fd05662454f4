"""Describe the training pairs and the hard validation candidates, by each set of features."""

import numpy as np

from pairrank.features.featurizer import pick_columns
from pairrank.pipeline.run import Run, write_json
from pairrank.pipeline.stored import featurizer_of, sentences_of
from pairrank.training.negatives import hard_lists, list_features, study_lists, varying_features


def main(run: Run, pair: str) -> None:
    settings, featurizer = run.params["featurize"], featurizer_of(run, pair)
    assert featurizer.study
    source, target = sentences_of(run, pair, "train", featurizer)
    close, far = settings["close_wrong_pairs"], settings["random_wrong_pairs"]
    listed = study_lists(source, target, close, far, settings["drawn_from"], run.seed)
    np.save(run.folder("features") / "train_lists.npy", listed)
    rows = {"train": list_features(featurizer, source, target, listed)}

    source, target = sentences_of(run, pair, "valid", featurizer)
    listed = hard_lists(featurizer, source, target, run.params["evaluate"]["queries"], settings["hard_candidates"])
    rows["valid"] = list_features(featurizer, source, target, listed)

    varying = varying_features(rows["train"], featurizer.names)
    for feature_set, offered in (("study", featurizer.study.names), ("full", featurizer.names)):
        names = [name for name in offered if name in varying]
        write_json(run.path("features", feature_set, "names.json"), names)
        for split, lists in rows.items():
            np.save(run.path("features", feature_set, f"{split}.npy"), pick_columns(lists, featurizer.names, names))
