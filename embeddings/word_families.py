"""Merge a language's inflected forms, so that its space has the shape of a language with few of them."""

from collections.abc import Sequence

import numpy as np
import scipy.sparse as sparse

from pairrank.embeddings.mapping import standardise

_STEM_LETTERS = 4
_LEAST_COSINE = 0.3
_DAMPING = 0.2


def merge_families(words: Sequence[str], vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One standardised vector a family, the most frequent family first, and the row of each one's first word.

    A family's words start alike and lie close. The directions in which they differ mark case, number or tense,
    which the other language may lack, so those are damped.
    """
    heads_of_stem: dict[str, list[int]] = {}
    head_of = np.empty(len(words), np.int64)
    for row, word in enumerate(words):
        heads = heads_of_stem.setdefault(word[:_STEM_LETTERS].lower(), [])
        close = np.flatnonzero(vectors[heads] @ vectors[row] > _LEAST_COSINE)
        head_of[row] = heads[close[0]] if len(close) else row
        if not len(close):
            heads.append(row)
    head_rows, family = np.unique(head_of, return_inverse=True)
    ranks = np.arange(len(words))
    members = sparse.csr_array((1 / np.sqrt(ranks + 50), (family, ranks)))
    means = members @ vectors / members.sum(axis=1)[:, None]
    inflections = vectors - means[family]
    variances, axes = np.linalg.eigh(inflections.T @ inflections)
    damping = np.maximum(variances / (variances.mean() + 1e-9), 1) ** -_DAMPING
    order = np.argsort(-np.bincount(family, 1 / (ranks + 10)), kind="stable")  # frequency, by Zipf's law
    return standardise(means[order] @ (axes * damping)).astype(np.float32), head_rows[order]
