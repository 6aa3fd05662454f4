"""Measure the default model, a trained one and the study's best beside a sentence encoder, on all test queries."""

import logging

from pairrank.corpus.languages import parse_languages
from pairrank.corpus.parallel import thread_count
from pairrank.embeddings.aligned_folder import read_aligned
from pairrank.embeddings.encoder import SentenceEncoder, speeds_by_precision
from pairrank.embeddings.transformer import fast_precision
from pairrank.evaluation.comparison import measure
from pairrank.evaluation.metrics import ranking_metrics
from pairrank.evaluation.retrieval import cosine_ranks
from pairrank.pipeline.run import Run, write_json
from pairrank.ranking.ranker import Ranker
from pairrank.training.ablation import WHAT_TRAIN_USES, rankers_by_sources

log = logging.getLogger(__name__)


def main(run: Run, name: str) -> None:
    encoder = SentenceEncoder(run.params["encoders"][name], fast_precision("cpu"))
    peer, tests = (encoder.name.rpartition("/")[2], {pair: run.split(pair, "test") for pair in run.params["pairs"]})
    speeds = speeds_by_precision(encoder.name, [line for test in tests.values() for side in test for line in side])
    systems, sources = {}, {}
    for pair, test in tests.items():
        log.info("Comparing with %s on %s", peer, pair)
        languages, default = parse_languages(pair), Ranker.load(langs=pair)
        peer_ranks = cosine_ranks(*map(encoder.encode_once, test))
        vectors = read_aligned(run.path("alignments", pair, "procrustes"), languages)
        rankers = rankers_by_sources(run.split(pair, "train"), languages, default, vectors, run.seed)
        sources[pair] = {mix: measure(ranker, test, peer_ranks) for mix, ranker in rankers}
        systems[pair] = {
            "pairrank, no model": measure(default, test, peer_ranks),
            "pairrank, trained": sources[pair][WHAT_TRAIN_USES],
            "The study's best, full features": measure(Ranker.load(run.path("models", pair)), test, peer_ranks),
            peer: {**ranking_metrics(peer_ranks), "sentences_a_second": max(speeds.values())},
        }
    comparison = {
        "peer": peer,
        "signature": f"{run.signature}, {thread_count()} cores",
        "peer_precision": encoder.precision,
        "peer_speeds": speeds,
        "systems": systems,
        "sources": sources,
    }
    write_json(run.path("comparisons", f"{name}.json"), comparison)
