"""`make default-model`: fit the model that ships in the package. No stage of `dvc.yaml` runs this."""

from dataclasses import replace
from pathlib import Path

from pairrank.corpus.splits import Corpus, distinct_pairs, read_split
from pairrank.embeddings.checkpoint import LABSE, LABSE_REVISION, Checkpoint
from pairrank.evaluation.retrieval import evaluate
from pairrank.pipeline.run import Run
from pairrank.ranking.ranker import DEFAULT_MODEL, Ranker
from pairrank.training.default_model import fit_default, fit_table, with_checker

_RANKED = ("de", "it", "pl", "fr")
_ONLY_CHECKED = ("fi", "el", "hu")
_SPLITS = {"fr": "all"}
_MOST_PAIRS = 40_000
_TABLE_STEPS = 1500
_CLASSIFIER_STEPS = 6000
_CHECKER_STEPS = 4000


def main(_: Run, data: str) -> None:
    corpora = training_text(Path(data))
    ranked = [corpora[language] for language in _RANKED]
    table = fit_table(Checkpoint.download(LABSE, LABSE_REVISION), LABSE, LABSE_REVISION, ranked, _TABLE_STEPS)
    ranker = with_checker(fit_default(table, ranked, _CLASSIFIER_STEPS), corpora, _CHECKER_STEPS)
    validated(ranker, Path(data)).save(DEFAULT_MODEL)


def training_text(data: Path) -> dict[str, Corpus]:
    corpora = {}
    for language in (*_RANKED, *_ONLY_CHECKED):
        sources, targets = distinct_pairs(zip(*_read(data, language, _SPLITS.get(language, "train")), strict=True))
        corpora[language] = sources[:_MOST_PAIRS], targets[:_MOST_PAIRS]
    return corpora


def validated(ranker: Ranker, data: Path) -> Ranker:
    languages = [language for language in _RANKED if language not in _SPLITS]
    figures = {f"en-{language}": evaluate(ranker, *_read(data, language, "valid")) for language in languages}
    return replace(
        ranker, validation={pair: {"map": own["map"], "queries": own["queries"]} for pair, own in figures.items()}
    )


def _read(data: Path, language: str, split: str) -> Corpus:
    return read_split(data / "europarl" / f"en-{language}", split, ("en", language))
