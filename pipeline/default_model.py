"""`make default-model`: fit the model that ships in the package. No stage of `dvc.yaml` runs this."""

from pathlib import Path

from pairrank.corpus.splits import distinct_pairs, read_split
from pairrank.embeddings.checkpoint import LABSE, LABSE_REVISION, Checkpoint
from pairrank.pipeline.run import Run
from pairrank.ranking.ranker import DEFAULT_MODEL
from pairrank.training.default_model import fit_default, fit_table

_SPLITS = {"de": "train", "it": "train", "pl": "train", "fr": "all"}
_MOST_PAIRS = 40_000
_TABLE_STEPS = 1500
_CLASSIFIER_STEPS = 6000


def main(_: Run, data: str) -> None:
    corpora = []
    for language, split in _SPLITS.items():
        sides = read_split(Path(data, "europarl", f"en-{language}"), split, ("en", language))
        sources, targets = distinct_pairs(zip(*sides, strict=True))
        corpora.append((sources[:_MOST_PAIRS], targets[:_MOST_PAIRS]))
    table = fit_table(Checkpoint.download(LABSE, LABSE_REVISION), LABSE, LABSE_REVISION, corpora, _TABLE_STEPS)
    fit_default(table, corpora, _CLASSIFIER_STEPS).save(DEFAULT_MODEL)
