"""Seek documents of a pair's test text by one sentence each: with `search`, and with the sentence classifiers."""

from pairrank.evaluation.document_task import search_ranks, sentence_task
from pairrank.evaluation.metrics import ranking_metrics
from pairrank.evaluation.retrieval import feature_ranks
from pairrank.pipeline.finalists import final_classifiers
from pairrank.pipeline.run import Run, write_json
from pairrank.ranking.ranker import Ranker

_SENTENCES, _DOCUMENTS = 10, 300


def main(run: Run, pair: str) -> None:
    ranker, test = Ranker.load(run.path("models", pair)), run.split(pair, "test")
    task, featurizer = sentence_task(*test, min(_SENTENCES, len(test[0]) // 2), _DOCUMENTS), ranker.featurizer
    sides = [featurizer.prepare(texts, side) for side, texts in enumerate((task.queries, task.documents))]
    ranks = feature_ranks(featurizer, sides, len(task.queries), ["vecmap_jaccard"], final_classifiers(run, featurizer))
    metrics = {name: ranking_metrics(own) for name, own in ({"search": search_ranks(ranker, task)} | ranks).items()}
    write_json(run.path("results", "documents.json"), {"documents": len(task.documents), "metrics": metrics})
