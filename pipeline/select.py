"""Forward selection for one kind of classifier, on a sample of the training lists."""

from joblib import Parallel, delayed

from pairrank.corpus.parallel import thread_count
from pairrank.corpus.progress import log_to_stderr
from pairrank.pipeline.run import FEATURE_SETS, Run, write_json
from pairrank.pipeline.stored import lists_of
from pairrank.training.selection import Trial, forward_selection


def main(run: Run, kind: str) -> None:
    curves = Parallel(min(thread_count(), 2))(delayed(_select)(run, kind, name) for name in FEATURE_SETS)
    write_json(run.path("selections", f"{kind}.json"), dict(zip(FEATURE_SETS, curves, strict=True)))


def _select(run: Run, kind: str, feature_set: str) -> list[tuple[str, float]]:
    log_to_stderr()  # this is a process of its own
    (train, names), (valid, _) = (lists_of(run, feature_set, split) for split in ("train", "valid"))
    classifier, settings = run.params["classifiers"][kind], run.params["select"]
    trial = Trial(kind, train, valid, names, run.seed).sampled(settings["lists"])
    return forward_selection(trial, classifier["settings"] | classifier["selection"], settings["most_features"])
