"""Rank a pair's test pool with the final models, and save the best one as a Ranker for that pair."""

from pairrank.corpus.languages import parse_languages
from pairrank.evaluation.metrics import ranking_metrics
from pairrank.evaluation.retrieval import feature_ranks
from pairrank.features.featurizer import Featurizer, pick_columns
from pairrank.pipeline.run import Run, read_json, write_json
from pairrank.pipeline.stored import classifier_of, featurizer_of, lists_of, sentences_of
from pairrank.ranking.classifiers import Classifier
from pairrank.ranking.ranker import Ranker
from pairrank.training.classifiers import fit_classifier

_EXAMPLE_CANDIDATES = 3
_EXAMPLE_LENGTH = 70


def main(run: Run, pair: str) -> None:
    settings, valid = run.params["evaluate"], read_json(run.path("results", "valid.json"))
    featurizer = featurizer_of(run, pair)
    assert featurizer.study
    names = [name for name in valid["features"] if name.endswith("/final") or name in valid["best"].values()]
    classifiers = {name: _applicable(run, name, valid["settings"][name], featurizer) for name in names}
    sides = sentences_of(run, pair, "test", featurizer)
    ranks = feature_ranks(featurizer, sides, settings["queries"], featurizer.study.unsupervised_names, classifiers)

    best, (source, target) = valid["best"]["full"], parse_languages(pair)
    ranker = Ranker(
        featurizer, classifiers[best], (source, target), settings["shortlist"], False, valid["metrics"][best]
    )
    ranker.save(run.path("models", pair))
    queries, candidates = run.split(pair, "test")
    query = min(queries[:100], key=lambda text: abs(len(text) - _EXAMPLE_LENGTH))
    matches = ranker.rank([query], candidates[:1000], _EXAMPLE_CANDIDATES)[0]
    results = {
        "queries": len(ranks[best]),
        "candidates": len(candidates),
        "metrics": {name: ranking_metrics(own) for name, own in ranks.items()},
        "example": {"query": query, "matches": [(score, candidates[line]) for line, score in matches]},
    }
    write_json(run.path("results", f"{pair}.json"), results)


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
