"""Measure how the default model and a sentence encoder tell true pairs from near misses."""

import logging

import numpy as np

from pairrank.corpus.languages import parse_languages
from pairrank.corpus.splits import Corpus, read_split
from pairrank.embeddings.encoder import SentenceEncoder
from pairrank.embeddings.transformer import fast_precision
from pairrank.evaluation.filtering import at_the_default_threshold, separation
from pairrank.evaluation.spoilers import near_misses, random_pairs
from pairrank.pipeline.run import Run, write_json
from pairrank.ranking.ranker import Ranker

log = logging.getLogger(__name__)


def main(run: Run, name: str) -> None:
    settings, encoder = run.params["near_misses"], SentenceEncoder(run.params["encoders"][name], fast_precision("cpu"))
    folders = {
        (path.parent.name, parse_languages(path.name)): path
        for path in sorted(run.path("near_miss_tests", name).glob("*/*"))
    }
    tests = {(domain, languages): read_split(path, "test", languages) for (domain, languages), path in folders.items()}

    def cosines(pairs: Corpus, most: int | None = None) -> np.ndarray:
        return np.einsum("ij,ij->i", *(encoder.encode_once(side[:most]) for side in pairs))

    results = {}
    for (domain, languages), test in tests.items():
        log.info("Spoiling %s %s", domain, languages)
        others = (own for key, own in tests.items() if key[0] == domain and key[1].target != languages.target)
        spoiled = near_misses(test, languages.target, next(others, ([], [])), settings["of_each_kind"], run.seed)
        score = Ranker.load(langs=languages).score
        true, scores = score(*test), {kind: score(*own) for kind, own in spoiled.items()}
        peer_scores = {kind: cosines(own, settings["encoded_of_each_kind"]) for kind, own in spoiled.items()}
        results[f"{domain} {languages.target}"] = {
            "auc": separation(true, scores),
            "peer_auc": separation(cosines(test), peer_scores),
            "default": at_the_default_threshold(true, scores, score(*random_pairs(test, run.seed))),
        }
    write_json(run.path("near_misses", name, "filtering.json"), results)
