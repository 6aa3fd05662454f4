"""Open what earlier stages wrote."""

import numpy as np

from pairrank.corpus.languages import parse_languages
from pairrank.corpus.tagging import Tagged
from pairrank.features.featurizer import Featurizer
from pairrank.features.sentences import Sentences
from pairrank.pipeline.run import Run, read_json
from pairrank.ranking import saved
from pairrank.ranking.classifiers import Classifier

VARIANTS = ("all_features", "selected", "final")


def featurizer_of(run: Run, pair: str) -> Featurizer:
    featurizer: Featurizer = saved.load(run.path("featurizers", pair))
    return featurizer


def sentences_of(run: Run, pair: str, split: str, featurizer: Featurizer) -> list[Sentences]:
    tags = [Tagged.load(run.path("tags", pair, f"{split}.{language}.npz")) for language in parse_languages(pair)]
    return [featurizer.prepare(texts, side, tags[side]) for side, texts in enumerate(run.split(pair, split))]


def lists_of(run: Run, feature_set: str, split: str) -> tuple[np.ndarray, tuple[str, ...]]:
    """Queries by candidates by features, and the features' names."""
    names = tuple(read_json(run.path("features", feature_set, "names.json")))
    return np.load(run.path("features", feature_set, f"{split}.npy"), mmap_mode="r"), names


def classifier_of(run: Run, name: str) -> Classifier:
    """`name` is kind/feature set/variant."""
    classifier: Classifier = saved.load(run.path("classifiers", name))
    return classifier
