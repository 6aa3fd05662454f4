"""Rank the whole validation pool with every model, and choose the best classifier of each feature set."""

from pairrank.evaluation.metrics import ranking_metrics
from pairrank.evaluation.retrieval import feature_ranks
from pairrank.pipeline.run import FEATURE_SETS, Run, read_json, write_json
from pairrank.pipeline.stored import VARIANTS, classifier_of, featurizer_of, sentences_of


def main(run: Run, pair: str) -> None:
    featurizer = featurizer_of(run, pair)
    assert featurizer.study
    kinds = run.params["classifiers"]
    names = {
        group: [f"{kind}/{group}/{variant}" for kind in kinds for variant in VARIANTS[::-1]] for group in FEATURE_SETS
    }
    classifiers = {name: classifier_of(run, name) for group in names.values() for name in group}
    sides = sentences_of(run, pair, "valid", featurizer)
    ranks = feature_ranks(
        featurizer, sides, run.params["evaluate"]["queries"], featurizer.study.unsupervised_names, classifiers
    )
    metrics = {name: ranking_metrics(own) for name, own in ranks.items()}
    results = {
        "queries": len(next(iter(ranks.values()))),
        "candidates": len(sides[1]),
        "metrics": metrics,
        "best": {group: max(names[group], key=lambda name: metrics[name]["map"]) for group in FEATURE_SETS},
        "features": {name: classifier.features for name, classifier in classifiers.items()},
        "settings": {name: read_json(run.path("classifiers", f"{name}.json")) for name in classifiers},
    }
    write_json(run.path("results", "valid.json"), results)
