"""The linear maps that bring two languages' vectors into one space."""

from dataclasses import dataclass

import numpy as np


def unit_rows(matrix: np.ndarray) -> np.ndarray:
    return matrix / np.maximum(np.sqrt(np.einsum("ij,ij->i", matrix, matrix)), 1e-12)[:, None]


def centre_of(matrix: np.ndarray) -> np.ndarray:
    return np.asarray(unit_rows(matrix).mean(axis=0))


def standardise(matrix: np.ndarray, centre: np.ndarray | None = None) -> np.ndarray:
    """Normalise, centre, normalise."""
    return unit_rows(unit_rows(matrix) - (centre_of(matrix) if centre is None else centre))


@dataclass(frozen=True, eq=False)
class Mapping:
    """For each side, the centre of its unit vectors and the matrix that follows. VecMap moves both sides."""

    method: str
    centres: tuple[np.ndarray, ...]
    matrices: tuple[np.ndarray, ...]

    def apply(self, vectors: np.ndarray, side: int) -> np.ndarray:
        """Unit vectors in the shared space."""
        return unit_rows(standardise(vectors, self.centres[side]) @ self.matrices[side])
