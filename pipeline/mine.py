"""Measure mining with the default model, with and without adapting, beside a sentence encoder."""

from pairrank.embeddings.encoder import SentenceEncoder
from pairrank.embeddings.transformer import fast_precision
from pairrank.evaluation.mining import best_f1, margin_pairs, mining_figures, overlapping_parts
from pairrank.pipeline.run import Run, write_json
from pairrank.ranking.ranker import Ranker
from pairrank.training.adaptation import adapt


def main(run: Run, name: str) -> None:
    encoder, results = SentenceEncoder(run.params["encoders"][name], fast_precision("cpu")), []
    for share in run.params["near_misses"]["mined_shares"]:
        for pair in run.params["pairs"]:
            test, ranker = run.split(pair, "test"), Ranker.load(langs=pair)
            parts = overlapping_parts(len(test[0]), share)
            sources, targets = test[0][parts[0]], test[1][parts[1]]
            adapted = adapt(ranker, sources, targets)
            figures = {
                "plain": mining_figures(ranker.mine(sources, targets), parts),
                "adapted": mining_figures(adapted.mine(sources, targets), parts),
                "peer_f1": best_f1(margin_pairs(encoder.encode_once(sources), encoder.encode_once(targets)), parts),
            }
            results.append({"pair": pair, "lines": len(sources), "answers": parts[0].stop - parts[1].start, **figures})
    write_json(run.path("near_misses", name, "mining.json"), results)
