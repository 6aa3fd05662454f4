"""Orthogonal alignment from a dictionary, and its bootstrapped form (Proc-B)."""

import numpy as np

from pairrank.embeddings.neighbours import csls_matches

BOOTSTRAP_SEEDS = 1000
_BOOTSTRAP_PAIRS = 10_000
_BOOTSTRAP_WORDS = 20_000


def rotation(source_rows: np.ndarray, target_rows: np.ndarray) -> np.ndarray:
    """The orthogonal map that brings `source_rows` closest to `target_rows`."""
    left, _, right = np.linalg.svd(source_rows.T @ target_rows, full_matrices=False)
    return np.asarray(left @ right)


def bootstrap(source: np.ndarray, target: np.ndarray, pairs: np.ndarray, rounds: int = 2) -> np.ndarray:
    """Start from the first 1,000 `pairs`, add mutual nearest neighbours in frequency order, and refit."""
    seeds = grown = pairs[:BOOTSTRAP_SEEDS]
    for _ in range(rounds):
        mapped = source[:_BOOTSTRAP_WORDS] @ rotation(source[grown[:, 0]], target[grown[:, 1]])
        grown = np.concatenate([seeds, mutual_pairs(*csls_matches(mapped, target[:_BOOTSTRAP_WORDS]))])
        grown = grown[:_BOOTSTRAP_PAIRS]
    return rotation(source[grown[:, 0]], target[grown[:, 1]])


def mutual_pairs(forward: np.ndarray, backward: np.ndarray) -> np.ndarray:
    rows = np.flatnonzero(backward[forward] == np.arange(len(forward)))
    return np.column_stack([rows, forward[rows]])
