"""Align a pair's vectors by each method."""

import logging

from pairrank.corpus.languages import parse_languages
from pairrank.embeddings.aligned_folder import write_alignment
from pairrank.embeddings.alignment import METHODS
from pairrank.embeddings.vectors import Vectors
from pairrank.pipeline.run import Run, read_json

log = logging.getLogger(__name__)


def main(run: Run, pair: str) -> None:
    languages, settings = parse_languages(pair), run.params["align"]
    sides = [Vectors.load(run.path("vectors", pair, f"{language}.npz")) for language in languages]
    seeds, test = (read_json(run.path("dictionaries", pair, f"{name}.json")) for name in ("seed", "test"))
    for method in METHODS:
        folder = run.path("alignments", pair, method)
        report = write_alignment(
            sides, languages, method, folder, seeds, test, run.seed, settings["vecmap_tries"], settings["saved_words"]
        )
        log.info("%s, %s: word P@1 %.3f", pair, method, report["p_at_1"])
