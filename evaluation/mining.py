"""Mining on two parts of a test set that overlap only a little, beside LASER's margin on sentence vectors."""

from collections.abc import Iterable, Sequence

import numpy as np

from pairrank.embeddings.neighbours import hubness

Mined = tuple[int, int, float]

_NEIGHBOURS = 4


def overlapping_parts(count: int, share: float) -> tuple[slice, slice]:
    """The first `share` of the sources, and the last of the targets."""
    lines = round(share * count)
    return slice(0, lines), slice(count - lines, count)


def mining_figures(mined: Sequence[Mined], parts: tuple[slice, slice]) -> dict[str, float]:
    right, answers = sum(_are_true(mined, parts)), parts[0].stop - parts[1].start
    return {
        "f1": 2 * right / (len(mined) + answers),
        "precision": right / max(len(mined), 1),
        "recall": right / answers,
    }


def best_f1(mined: Sequence[Mined], parts: tuple[slice, slice]) -> float:
    """With the threshold tuned on the answers. `mined` has the best first."""
    right = np.cumsum([0, *_are_true(mined, parts)])
    return float(np.max(2 * right / (np.arange(len(right)) + parts[0].stop - parts[1].start)))


def margin_pairs(sources: np.ndarray, targets: np.ndarray) -> list[Mined]:
    """Cosines over the mean of both sides' nearest; the best are taken one to one (Artetxe and Schwenk 2019)."""
    near = hubness(sources, targets, _NEIGHBOURS)[:, None] + hubness(targets, sources, _NEIGHBOURS)
    margins = sources @ targets.T / (near / 2)
    offered = {*enumerate(margins.argmax(axis=1)), *zip(margins.argmax(axis=0), range(len(targets)), strict=True)}
    mined: list[Mined] = []
    taken: set[int] = set()
    for source, target in sorted(offered, key=lambda pair: (-margins[pair], pair)):
        if taken.isdisjoint((source, ~target)):
            taken |= {source, ~target}
            mined.append((source, target, margins[source, target]))
    return mined


def _are_true(mined: Iterable[Mined], parts: tuple[slice, slice]) -> list[bool]:
    return [source == parts[1].start + target for source, target, _ in mined]
