"""Evaluation on fixed lists, for scorers too slow for a whole pool. Row `i` lists query `i`'s candidates."""

import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pairrank.corpus.splits import Corpus
from pairrank.embeddings.mapping import unit_rows
from pairrank.evaluation.metrics import true_ranks
from pairrank.evaluation.retrieval import PairScorer


def list_ranks(score: PairScorer, lists: np.ndarray) -> dict[str, dict[str, Any]]:
    """For each scorer the true candidates' `ranks`, and the `seconds` that all the scorers took together."""
    start = time.perf_counter()
    scores = score(np.repeat(np.arange(len(lists)), lists.shape[1]), lists.ravel())
    seconds = time.perf_counter() - start
    is_true = lists == np.arange(len(lists))[:, None]
    about = {"candidates": lists.shape[1], "seconds": seconds}
    return {
        name: {"ranks": true_ranks(own.reshape(lists.shape), is_true).tolist(), **about} for name, own in scores.items()
    }


def text_scorer(name: str, score: Callable[[Sequence[str], Sequence[str]], np.ndarray], text: Corpus) -> PairScorer:
    return lambda queries, candidates: {
        name: score([text[0][line] for line in queries], [text[1][line] for line in candidates])
    }


def layer_scorer(
    encode: Callable[[Sequence[str]], np.ndarray], layers: Sequence[int], text: Corpus, train: Corpus
) -> PairScorer:
    """Each layer's cosine, plain and with each language's mean over `train` removed."""
    means = [encode(side).mean(axis=0) for side in train]

    def score(*lines: np.ndarray) -> dict[str, np.ndarray]:
        distinct, places = zip(*(np.unique(side, return_inverse=True) for side in lines), strict=True)
        vectors = [encode([side[line] for line in own]) for side, own in zip(text, distinct, strict=True)]
        centred = [own - mean for own, mean in zip(vectors, means, strict=True)]
        return {
            f"layer {layer} cosine{note}": (unit_rows(sides[0][:, column]) @ unit_rows(sides[1][:, column]).T)[places]
            for note, sides in (("", vectors), (", language mean removed", centred))
            for column, layer in enumerate(layers)
        }

    return score
