"""Fit the token table's projection and rarity probe on parallel text."""

from collections.abc import Sequence

import numpy as np
import scipy.linalg
import scipy.sparse as sparse

from pairrank.corpus.pieces import Pieces
from pairrank.corpus.splits import Corpus
from pairrank.corpus.tokens import tokenize
from pairrank.embeddings.checkpoint import Checkpoint
from pairrank.embeddings.token_table import RAREST, TokenTable, probe_inputs

_SHRINKAGE = 0.3
_WHITENING = 0.4
_BACKGROUND_ROWS = 40_000


def fit_token_table(
    checkpoint: Checkpoint, repository: str, revision: str, corpora: Sequence[Corpus], width: int = 192
) -> TokenTable:
    """Keep the directions in which pieces that translate each other agree (a symmetric, shrunk CCA).

    One projection serves all languages, so it also removes what merely tells languages apart, and it carries
    over to languages that it was not fitted on.
    """
    pieces, size = Pieces.of(checkpoint.vocabulary), len(checkpoint.vocabulary)
    holders = [[_sentences_by_pieces(texts, pieces, size) for texts in corpus] for corpus in corpora]
    shares = [np.asarray(side.sum(axis=0)) / side.shape[0] for sides in holders for side in sides]
    background = np.arange(0, size, max(size // _BACKGROUND_ROWS, 1))
    needed = np.union1d(np.flatnonzero(sum(shares)), background)
    rows = checkpoint.chosen_rows(needed)
    pairs = np.searchsorted(needed, np.concatenate([_translated_pieces(*sides) for sides in holders]))
    spread = rows[np.searchsorted(needed, background)]
    rows_from_middle = rows - spread.mean(axis=0)
    # Pieces that merely occur together are unrelated in the table.
    pairs = pairs[np.einsum("ij,ij->i", rows_from_middle[pairs[:, 0]], rows_from_middle[pairs[:, 1]]) > 0.08]
    centre = rows[pairs.ravel()].mean(axis=0)
    rows -= centre
    left, right = rows[pairs[:, 0]], rows[pairs[:, 1]]
    cross = (left.T @ right + right.T @ left) / (2 * len(pairs))
    own = (left.T @ left + right.T @ right) / (2 * len(pairs))
    agreement, directions = scipy.linalg.eigh(cross, (1 - _SHRINKAGE) * own + _SHRINKAGE * np.cov(spread.T))
    projection = (directions * np.sqrt(agreement.clip(0)))[:, ::-1][:, :width]
    # Function words all point one way, so that any matches any other. Even out what running text shares.
    projected = rows @ projection
    projected *= np.sqrt(np.mean(shares, axis=0)[needed, None]) / np.linalg.norm(projected, axis=1, keepdims=True)
    variances, axes = np.linalg.eigh(projected.T @ projected)
    projection = projection @ (axes * (variances / variances.mean()) ** -_WHITENING)
    projection /= np.linalg.norm(rows @ projection, axis=1).mean()
    probe = _fit_rarity_probe(probe_inputs(rows, needed, checkpoint.vocabulary), np.max(shares, axis=0)[needed])
    return TokenTable(
        repository,
        revision,
        checkpoint.fingerprint(),
        centre.astype(np.float32),
        np.ascontiguousarray(projection, np.float16),
        probe.astype(np.float32),
        np.zeros((len(centre), 3), np.float32),
        folder=checkpoint.folder,
    )


def _sentences_by_pieces(texts: Sequence[str], pieces: Pieces, size: int) -> sparse.csr_array:
    tokens = tokenize(texts, pieces)
    starts, rows, _ = pieces.split(tokens.words)
    words = sparse.csr_array((np.ones(len(rows), np.float32), rows, starts), (len(tokens.words), size))
    ones = np.ones(len(tokens.ids), np.float32)
    return (sparse.csr_array((ones, tokens.ids, tokens.starts), (len(tokens), len(tokens.words))) @ words).sign()


def _translated_pieces(source: sparse.csr_array, target: sparse.csr_array) -> np.ndarray:
    """Pairs of unequal pieces in which one is the other's best partner by the Dice coefficient."""
    together = (source.T @ target).tocoo()
    twice = together.data >= 2
    left, right = together.row[twice], together.col[twice]
    dice = 2 * together.data[twice] / (source.sum(axis=0)[left] + target.sum(axis=0)[right])
    best_left, best_right = np.zeros((2, source.shape[1]), dice.dtype)
    np.maximum.at(best_left, left, dice)
    np.maximum.at(best_right, right, dice)
    kept = ((dice >= best_left[left]) | (dice >= best_right[right])) & (left != right) & (dice > 0.05)
    return np.column_stack([left[kept], right[kept]])


def _fit_rarity_probe(inputs: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Ridge regression, in which common pieces count more, as they do in text."""
    seen = shares > 0
    inputs, shares = inputs[seen], shares[seen]
    weighted = inputs * (np.sqrt(shares) / np.sqrt(shares).mean())[:, None]
    ridge = 10 * np.eye(inputs.shape[1])
    return np.asarray(np.linalg.solve(weighted.T @ inputs + ridge, weighted.T @ np.minimum(-np.log(shares), RAREST)))
