"""Training lists: each true pair with the wrong ones that the shortlist would put beside it."""

from collections.abc import Sequence

import numpy as np

from pairrank.corpus.parallel import in_parallel, spans
from pairrank.features.featurizer import Featurizer
from pairrank.ranking.shortlist import InvertedIndex, Pool

SHORTLIST = 16
_RANDOM_RIVALS = 2
_BLOCK = 50


def training_lists(
    featurizer: Featurizer,
    queries: Sequence[str],
    candidates: Sequence[str],
    random: np.random.Generator,
    backwards: bool = False,
) -> np.ndarray:
    """Queries by candidates by features, the true pair first. Candidate `i` translates query `i`; none repeats.

    A third of the lists take the model's word weights, as `score` does, and the rest the pool's, as `rank` does.
    """
    plain = featurizer.prepare(queries, int(backwards)), featurizer.prepare(candidates, int(not backwards))
    pool = Pool(plain[0], InvertedIndex(plain[1]))
    offsets = random.integers(1, len(queries), (len(queries), _RANDOM_RIVALS))

    def describe(block: slice) -> np.ndarray:
        close = true_first(pool.shortlist(block, SHORTLIST), block.start)
        listed = np.hstack([close, (close[:, :1] + offsets[close[:, 0]]) % len(queries)])
        sides = plain if block.start // _BLOCK % 3 == 0 else (pool.queries, pool.candidates)
        indexes = np.repeat(listed[:, 0], listed.shape[1]), listed.ravel()
        rows = featurizer.rows(sides[backwards], sides[not backwards], indexes[backwards], indexes[not backwards])
        return rows.reshape(*listed.shape, len(featurizer.names))

    return np.concatenate(in_parallel(describe, spans(len(queries), _BLOCK)))


def true_first(shortlists: np.ndarray, first_query: int) -> np.ndarray:
    """Move each query's own candidate to the front.

    A query whose translation missed the shortlist is left out: it is often misaligned, and it would teach that a
    poor match is a good sign.
    """
    is_true = shortlists == first_query + np.arange(len(shortlists))[:, None]
    return np.take_along_axis(shortlists, np.argsort(~is_true, kind="stable"), axis=1)[is_true.any(axis=1)]
