"""Unsupervised alignment by robust self-learning (VecMap, Artetxe et al. 2018).

The search runs on the most frequent words and their first principal components, where a round takes
milliseconds; only its last rounds see 20,000 words in full.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np

from pairrank.corpus.parallel import in_parallel
from pairrank.embeddings.mapping import standardise, unit_rows
from pairrank.embeddings.neighbours import csls_matches, hubness
from pairrank.embeddings.procrustes import mutual_pairs, rotation
from pairrank.embeddings.word_families import merge_families

log = logging.getLogger(__name__)


class _Plan(NamedTuple):
    """`seen` is how many candidates a word sees at the start and at the end of the `rounds`."""

    merged: bool
    words: int
    components: int
    seen: tuple[int, int]
    rounds: int
    starts: int


# The tries take these in turn. The first is quick and suits languages with like grammar; a richly inflected one
# such as Polish needs the second.
_PLANS = (
    _Plan(merged=False, words=3000, components=50, seen=(200, 400), rounds=150, starts=2),
    _Plan(merged=True, words=4000, components=100, seen=(40, 100), rounds=400, starts=10),
)
_FINAL_WORDS = 20_000
_REFINING_WORDS = (*[5000] * 3, *[10_000] * 6, _FINAL_WORDS)
# The paper undoes all of the whitening. Half leaves fewer hubs: 3 points of P@1 on Polish validation words.
_LAST_DEWHITENING = 0.5
_GROUPS = 20
_COOLING_ROUNDS = 40
_AGREEMENT_OF_A_SOLUTION = 0.05


@dataclass(frozen=True)
class VecMapResult:
    matrices: tuple[np.ndarray, np.ndarray]
    converged: bool
    tries: int
    agreement: float


def vecmap(spaces: Sequence[np.ndarray], words: Sequence[Sequence[str]], seed: int, tries: int) -> VecMapResult:
    """Align two standardised spaces in frequency order, and restart while the solution does not hold."""
    source, target = (space[:_FINAL_WORDS] for space in spaces)
    found = []
    for attempt, plan in enumerate(islice(cycle(_PLANS), tries), 1):
        sides = [
            merge_families(own[:_FINAL_WORDS], space) if plan.merged else (space, np.arange(len(space)))
            for own, space in zip(words, (source, target), strict=True)
        ]
        agreement, pairs = _search(sides[0][0], sides[1][0], plan, [seed, attempt])
        found.append((agreement, np.column_stack([sides[side][1][pairs[:, side]] for side in (0, 1)])))
        if agreement >= _AGREEMENT_OF_A_SOLUTION:
            break
        log.info("VecMap try %d did not converge (agreement %.3f)", attempt, agreement)
    agreement, pairs = max(found, key=lambda one: one[0])
    for count in _REFINING_WORDS:
        left, right = _reweighted(source[pairs[:, 0]], target[pairs[:, 1]], 1.0)
        pairs = mutual_pairs(*csls_matches(unit_rows(source[:count] @ left), unit_rows(target[:count] @ right)))
    matrices = _reweighted(source[pairs[:, 0]], target[pairs[:, 1]], _LAST_DEWHITENING)
    return VecMapResult(matrices, agreement >= _AGREEMENT_OF_A_SOLUTION, len(found), agreement)


def _search(source: np.ndarray, target: np.ndarray, plan: _Plan, seed: list[int]) -> tuple[float, np.ndarray]:
    """The agreement and the word pairs of the best of the plan's random starts."""
    count = min(plan.words, len(source), len(target))
    components = min(plan.components, (source.shape[1] + 1) // 2)
    source, target = source[:count], target[:count]
    first_pairs = _both_directions(*csls_matches(*in_parallel(_similarity_profiles, (source, target))))
    (narrow, rest), (other_narrow, other_rest) = (_split_components(side, components) for side in (source, target))
    seen = np.r_[np.geomspace(*plan.seen, plan.rounds), np.geomspace(plan.seen[1], plan.words / 4, _COOLING_ROUNDS)]
    schedule = np.clip(seen * count / plan.words, min(plan.seen[0] // 4, count), count).astype(int)

    def start(number: int) -> tuple[float, np.ndarray]:
        mapped = _self_learn(narrow, other_narrow, first_pairs, schedule, np.random.default_rng([*seed, number]))
        matches = csls_matches(mapped, other_narrow)
        return _agreement(rest, other_rest, mutual_pairs(*matches)), _both_directions(*matches)

    found: list[tuple[float, np.ndarray]] = []
    # Always two at a time, so that the result is the same on any number of cores.
    while len(found) < plan.starts and all(agreement < _AGREEMENT_OF_A_SOLUTION for agreement, _ in found):
        found += in_parallel(start, (len(found), len(found) + 1), "VecMap")
    return max(found, key=lambda one: one[0])


def _self_learn(
    source: np.ndarray, target: np.ndarray, pairs: np.ndarray, schedule: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """Alternate Procrustes and induction among ever more candidates, and return the rotated source."""
    for round_number, seen in enumerate(schedule):
        mapped = source @ rotation(source[pairs[:, 0]], target[pairs[:, 1]])
        if round_number % 25 == 0:  # hubness moves slowly and costs more than the induction
            penalties = hubness(target, mapped[::3], 3) / 2, hubness(mapped, target[::3], 3) / 2
        pairs = _both_directions(
            _nearest_of_some(mapped, target, penalties[0], seen, random),
            _nearest_of_some(target, mapped, penalties[1], seen, random),
        )
    return mapped


def _nearest_of_some(
    vectors: np.ndarray, others: np.ndarray, penalties: np.ndarray, count: int, random: np.random.Generator
) -> np.ndarray:
    """Each group of words sees `count` random `others`: like dropping scores, but they are never computed."""
    groups = np.resize(random.permutation(len(vectors)), (_GROUPS, -(-len(vectors) // _GROUPS)))
    seen = np.resize(random.permutation(len(others)), (_GROUPS, count))
    scores = vectors[groups] @ others[seen].mT
    scores -= penalties[seen][:, None, :]
    best = np.empty(len(vectors), np.int64)
    best[groups] = np.take_along_axis(seen, scores.argmax(axis=2), axis=1)
    return best


def _agreement(source: np.ndarray, target: np.ndarray, pairs: np.ndarray) -> float:
    """How well these word pairs hold in components that the search never saw; about 0 for a false solution.

    Half of the pairs fit a rotation. This is the other half's mean cosine, less four standard errors, since
    a small vocabulary agrees by chance in one of many starts.
    """
    fitted, held_out = pairs[::2], pairs[1::2]
    if len(held_out) < 2:
        return 0.0
    mapped = source[held_out[:, 0]] @ rotation(source[fitted[:, 0]], target[fitted[:, 1]])
    cosines = np.einsum("ij,ij->i", mapped, target[held_out[:, 1]])
    return float(cosines.mean() - 4 * cosines.std() / np.sqrt(len(cosines)))


def _both_directions(forward: np.ndarray, backward: np.ndarray) -> np.ndarray:
    return np.column_stack([np.r_[np.arange(len(forward)), backward], np.r_[forward, np.arange(len(backward))]])


def _similarity_profiles(vectors: np.ndarray) -> np.ndarray:
    """Each word's sorted similarities to all the others, which translations share whatever the rotation."""
    left, values, _ = np.linalg.svd(vectors, full_matrices=False)
    return standardise(np.sort((left * values) @ left.T, axis=1))


def _split_components(vectors: np.ndarray, components: int) -> tuple[np.ndarray, np.ndarray]:
    """Unit vectors in the first principal components, and in the rest."""
    centred = vectors - vectors.mean(axis=0)
    turned = centred @ np.linalg.eigh(centred.T @ centred)[1]
    return unit_rows(turned[:, -components:]), unit_rows(turned[:, :-components])


def _reweighted(source_rows: np.ndarray, target_rows: np.ndarray, dewhitening: float) -> tuple[np.ndarray, np.ndarray]:
    """Whiten both sides, rotate, scale by the root of the singular values, and undo each side's whitening."""
    whitening, colouring = [], []
    for rows in (source_rows, target_rows):
        variances, axes = np.linalg.eigh(rows.T.astype(np.float64) @ rows)
        spread = np.sqrt(np.maximum(variances, 1e-3 * variances.max()))
        whitening.append((axes / spread) @ axes.T)
        colouring.append((axes * spread**dewhitening) @ axes.T)
    left, values, right = np.linalg.svd(
        whitening[0] @ (source_rows.T @ target_rows) @ whitening[1], full_matrices=False
    )
    source_map, target_map = (
        (white @ (turn * np.sqrt(values)) @ turn.T @ colour @ turn).astype(np.float32)
        for white, colour, turn in zip(whitening, colouring, (left, right.T), strict=True)
    )
    return source_map, target_map
