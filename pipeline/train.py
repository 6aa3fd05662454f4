"""Fit one kind of classifier on all training lists: with all features, the selected ones, and after grid search."""

from joblib import Parallel, delayed

from pairrank.corpus.parallel import thread_count
from pairrank.pipeline.run import FEATURE_SETS, Run, read_json, write_json
from pairrank.pipeline.stored import VARIANTS, lists_of
from pairrank.ranking import saved
from pairrank.training.selection import Trial, grid_search


def main(run: Run, kind: str) -> None:
    Parallel(min(thread_count(), 2))(delayed(_train)(run, kind, name) for name in FEATURE_SETS)


def _train(run: Run, kind: str, feature_set: str) -> None:
    (train, names), (valid, _) = (lists_of(run, feature_set, split) for split in ("train", "valid"))
    trial = Trial(kind, train, valid, names, run.seed)
    settings, grid = (run.params["classifiers"][kind][name] for name in ("settings", "grid"))
    selected = [name for name, _ in read_json(run.path("selections", f"{kind}.json"))[feature_set]]
    plans = (names, settings), (selected, settings), (selected, grid_search(trial, selected, settings, grid))
    for variant, (features, chosen) in zip(VARIANTS, plans, strict=True):
        saved.save(trial.fit(features, chosen), run.path("classifiers", kind, feature_set, variant))
        write_json(run.path("classifiers", kind, feature_set, f"{variant}.json"), chosen)
