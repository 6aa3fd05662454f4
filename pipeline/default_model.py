"""`make default-model`: fit the model that ships in the package. No stage of `dvc.yaml` runs this."""

from dataclasses import replace
from pathlib import Path

from pairrank.corpus.splits import Corpus, distinct_pairs, read_split
from pairrank.embeddings.checkpoint import LABSE, LABSE_REVISION, Checkpoint
from pairrank.evaluation.retrieval import evaluate
from pairrank.pipeline.run import Run
from pairrank.ranking.ranker import DEFAULT_MODEL, Ranker
from pairrank.training.default_model import fit_default, fit_table

_SPLITS = {"de": "train", "it": "train", "pl": "train", "fr": "all"}
_MOST_PAIRS = 40_000
_TABLE_STEPS = 1500
_CLASSIFIER_STEPS = 6000


def main(_: Run, data: str) -> None:
    corpora = []
    for language, split in _SPLITS.items():
        sources, targets = distinct_pairs(zip(*_read(Path(data), language, split), strict=True))
        corpora.append((sources[:_MOST_PAIRS], targets[:_MOST_PAIRS]))
    table = fit_table(Checkpoint.download(LABSE, LABSE_REVISION), LABSE, LABSE_REVISION, corpora, _TABLE_STEPS)
    validated(fit_default(table, corpora, _CLASSIFIER_STEPS), Path(data)).save(DEFAULT_MODEL)


def validated(ranker: Ranker, data: Path) -> Ranker:
    languages = [language for language, split in _SPLITS.items() if split == "train"]
    figures = {f"en-{language}": evaluate(ranker, *_read(data, language, "valid")) for language in languages}
    return replace(
        ranker, validation={pair: {"map": own["map"], "queries": own["queries"]} for pair, own in figures.items()}
    )


def _read(data: Path, language: str, split: str) -> Corpus:
    return read_split(data / "europarl" / f"en-{language}", split, ("en", language))
