"""Train one cross-encoder under one budget."""

import shutil

import numpy as np

from pairrank.corpus.parallel import spans
from pairrank.embeddings.transformer import hardware
from pairrank.pipeline.run import Run, write_csv, write_json
from pairrank.training.fine_tuning import BATCHINGS, Schedule, fine_tune

_CURVE_POINTS = 35


def main(run: Run, budget: str, batching: str) -> None:
    settings, pair = run.budget(budget), run.params["train_on"]
    batches = BATCHINGS[batching](np.load(run.path("lists", budget, "train.npy")), np.random.default_rng(run.seed))
    # DVC clears a stage's outputs before it runs, so the checkpoint is not one of them.
    checkpoint = run.path("checkpoints", budget, batching, "state.pt")
    encoder, history = fine_tune(
        run.params["transformer"]["name"],
        settings["max_tokens"],
        run.split(pair, "train"),
        batches,
        Schedule(**settings["schedule"]),
        run.seed,
        checkpoint,
    )
    encoder.model.config.languages = pair
    encoder.save(run.path("cross_encoders", budget, batching))
    steps = len(history.losses)
    curve = [(part.stop, round(np.mean(history.losses[part]), 4)) for part in spans(steps, -(-steps // _CURVE_POINTS))]
    write_csv(run.report_path("transformers", budget, f"loss_{batching}.csv"), ["step", "loss"], curve)
    about = {"steps": steps, "pairs": history.pairs, "seconds": history.seconds, "curve": curve}
    write_json(run.path("fine_tuning", budget, f"{batching}.json"), about | {"hardware": hardware()})
    shutil.rmtree(checkpoint.parent, ignore_errors=True)
