"""The classifiers that go on from valid to test."""

from pairrank.features.featurizer import Featurizer, pick_columns
from pairrank.pipeline.run import Run, read_json
from pairrank.pipeline.stored import classifier_of, lists_of
from pairrank.ranking.classifiers import Classifier
from pairrank.training.classifiers import fit_classifier


def final_classifiers(run: Run, featurizer: Featurizer) -> dict[str, Classifier]:
    valid = read_json(run.path("results", "valid.json"))
    names = [name for name in valid["features"] if name.endswith("/final") or name in valid["best"].values()]
    return {name: _applicable(run, name, valid["settings"][name], featurizer) for name in names}


def _applicable(run: Run, name: str, settings: dict[str, object], featurizer: Featurizer) -> Classifier:
    """The classifier, fitted again without the features that need a tagger if this pair has none."""
    classifier = classifier_of(run, name)
    features = tuple(feature for feature in classifier.features if feature in featurizer.names)
    if features == classifier.features:
        return classifier
    kind, feature_set, _ = name.split("/")
    return fit_classifier(
        kind, pick_columns(*lists_of(run, feature_set, "train"), features), features, settings, run.seed
    )
