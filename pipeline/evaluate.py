"""Rank a pair's test pool with the final models, and save the best one as a Ranker for that pair."""

from pairrank.corpus.languages import parse_languages
from pairrank.evaluation.metrics import ranking_metrics
from pairrank.evaluation.retrieval import feature_ranks
from pairrank.pipeline.finalists import final_classifiers
from pairrank.pipeline.run import Run, read_json, write_json
from pairrank.pipeline.stored import featurizer_of, sentences_of
from pairrank.ranking.ranker import Ranker

_EXAMPLE_CANDIDATES = 3
_EXAMPLE_LENGTH = 70


def main(run: Run, pair: str) -> None:
    settings, valid = run.params["evaluate"], read_json(run.path("results", "valid.json"))
    featurizer = featurizer_of(run, pair)
    assert featurizer.study
    classifiers = final_classifiers(run, featurizer)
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
