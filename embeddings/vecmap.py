"""Unsupervised alignment by robust self-learning (VecMap, Artetxe et al. 2018).

The search runs on the most frequent words and their first principal components, where a round takes
milliseconds; only its last rounds see 20,000 words in full.
"""

import logging
from dataclasses import dataclass

import numpy as np

from pairrank.corpus.progress import progress
from pairrank.embeddings.mapping import standardise, unit_rows
from pairrank.embeddings.neighbours import csls_matches, hubness
from pairrank.embeddings.procrustes import mutual_pairs, rotation

log = logging.getLogger(__name__)

# Each try takes the next of these numbers of words and components, so that a restart differs by more than luck.
_STARTS = ((3000, 50), (4000, 64), (2500, 40), (3500, 80))
_FINAL_WORDS = 20_000
_GROUPS = 16
_PATIENCE = 25
_MOST_ROUNDS = 250
_MUTUAL_SHARE_OF_A_SOLUTION = 0.4


@dataclass(frozen=True)
class VecMapResult:
    matrices: tuple[np.ndarray, np.ndarray]
    converged: bool
    tries: int
    mutual_share: float


def vecmap(source: np.ndarray, target: np.ndarray, seed: int = 0, tries: int = 4) -> VecMapResult:
    """Align two standardised spaces in frequency order, and restart while the solution does not hold."""
    best_share, best_pairs = -1.0, np.empty((0, 2), np.int64)
    for attempt in range(tries):
        words, components = _STARTS[attempt % len(_STARTS)]
        words = min(words, len(source), len(target))
        random = np.random.default_rng([seed, attempt])
        pairs, share = _search(source[:words], target[:words], components, random)
        if share > best_share:
            best_share, best_pairs = share, pairs
        if share >= _MUTUAL_SHARE_OF_A_SOLUTION:
            break
        log.info("VecMap try %d did not converge: %.0f%% of the words are mutual neighbours", attempt + 1, 100 * share)
    for words in (_FINAL_WORDS // 2, _FINAL_WORDS // 2, _FINAL_WORDS):
        best_pairs = _induce(source[:words], target[:words], best_pairs)
    matrices = _reweighted(source[best_pairs[:, 0]], target[best_pairs[:, 1]])
    return VecMapResult(matrices, best_share >= _MUTUAL_SHARE_OF_A_SOLUTION, attempt + 1, best_share)


def _search(
    source: np.ndarray, target: np.ndarray, components: int, random: np.random.Generator
) -> tuple[np.ndarray, float]:
    """Word pairs, and the share of words that are each other's nearest neighbour under their rotation."""
    pairs = _both_directions(*csls_matches(_similarity_profiles(source), _similarity_profiles(target)))
    narrow = _principal(source, components), _principal(target, components)
    for keep in progress((0.1, 0.2, 0.4, 0.8), "VecMap"):
        pairs = _self_learn(*narrow, pairs, keep, _PATIENCE, random)
    for wider in (2 * components, source.shape[1]):
        pairs = _self_learn(_principal(source, wider), _principal(target, wider), pairs, 0.5, 3, random)
    matches = csls_matches(source @ rotation(source[pairs[:, 0]], target[pairs[:, 1]]), target)
    return _both_directions(*matches), len(mutual_pairs(*matches)) / len(source)


def _self_learn(
    source: np.ndarray, target: np.ndarray, pairs: np.ndarray, keep: float, patience: int, random: np.random.Generator
) -> np.ndarray:
    """Alternate Procrustes and induction with dropped scores, until the mean best cosine stops rising."""
    best, stale = -1.0, 0
    for round_number in range(_MOST_ROUNDS):
        mapped = source @ rotation(source[pairs[:, 0]], target[pairs[:, 1]])
        if round_number % 10 == 0:  # hubness moves slowly and costs as much as the induction
            penalties = hubness(target, mapped) / 2, hubness(mapped, target) / 2
        pairs = _both_directions(
            _nearest_of_some(mapped, target, penalties[0], keep, random),
            _nearest_of_some(target, mapped, penalties[1], keep, random),
        )
        objective = np.einsum("ij,ij->", mapped[pairs[:, 0]], target[pairs[:, 1]]) / len(pairs)
        best, stale = (objective, 0) if objective > best + 3e-4 else (best, stale + 1)
        if stale == patience:
            break
    return pairs


def _nearest_of_some(
    vectors: np.ndarray, others: np.ndarray, penalties: np.ndarray, keep: float, random: np.random.Generator
) -> np.ndarray:
    """Each group of words sees a random share of `others`: like dropping scores, but they are never computed."""
    best = np.empty(len(vectors), np.int64)
    for group in np.array_split(random.permutation(len(vectors)), min(_GROUPS, len(vectors))):
        seen = random.choice(len(others), max(int(keep * len(others)), 1), replace=False)
        best[group] = seen[(vectors[group] @ others[seen].T - penalties[seen]).argmax(axis=1)]
    return best


def _induce(source: np.ndarray, target: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    return _both_directions(*csls_matches(source @ rotation(source[pairs[:, 0]], target[pairs[:, 1]]), target))


def _both_directions(forward: np.ndarray, backward: np.ndarray) -> np.ndarray:
    return np.column_stack([np.r_[np.arange(len(forward)), backward], np.r_[forward, np.arange(len(backward))]])


def _similarity_profiles(vectors: np.ndarray) -> np.ndarray:
    """Each word's sorted similarities to all the others, which translations share whatever the rotation."""
    left, values, _ = np.linalg.svd(vectors, full_matrices=False)
    return standardise(np.sort((left * values) @ left.T, axis=1))


def _principal(vectors: np.ndarray, components: int) -> np.ndarray:
    centred = vectors - vectors.mean(axis=0)
    return unit_rows(centred @ np.linalg.eigh(centred.T @ centred)[1][:, -components:])


def _reweighted(source_rows: np.ndarray, target_rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Whiten both sides, rotate, scale by the root of the singular values, and undo each side's whitening."""
    whitening, colouring = [], []
    for rows in (source_rows, target_rows):
        variances, axes = np.linalg.eigh(rows.T.astype(np.float64) @ rows)
        spread = np.sqrt(np.maximum(variances, 1e-6 * variances.max()))
        whitening.append((axes / spread) @ axes.T)
        colouring.append((axes * spread) @ axes.T)
    left, values, right = np.linalg.svd(whitening[0] @ (source_rows.T @ target_rows) @ whitening[1], full_matrices=False)
    source_map, target_map = (
        (white @ (turn * np.sqrt(values)) @ turn.T @ colour @ turn).astype(np.float32)
        for white, colour, turn in zip(whitening, colouring, (left, right.T), strict=True)
    )
    return source_map, target_map
