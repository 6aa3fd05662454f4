"""What the classic experiments share."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from scipy import sparse

from pairrank.corpus.tokens import tokenize
from pairrank.embeddings.terms import WHOLE_WORDS, Vocabulary

# By panel and then by line: a value for each step along the x axis.
Curves = Mapping[str, Mapping[str, Sequence[float | None]]]


def counted(*texts: Sequence[str], stem_length: int = WHOLE_WORDS) -> list[sparse.csr_array]:
    """Each set of texts over one vocabulary of them all. A space gives no weight to a term that it did not fit on."""
    tokens = list(map(tokenize, texts))
    return list(map(Vocabulary.of(tokens, stem_length).counts, tokens))


def share_first(similarities: np.ndarray) -> float:
    """How often query `q` has document `q` alone at the top."""
    return float(np.mean((similarities >= similarities.diagonal()[:, None]).sum(axis=1) == 1))


def plot_curves(steps: Sequence[int], curves: Curves, labels: tuple[str, str], path: Path, log: bool = False) -> None:
    figure = Figure((2 + 4 * len(curves), 4), layout="constrained")
    for place, (title, lines) in enumerate(curves.items(), 1):
        axes = figure.add_subplot(1, len(curves), place)
        for name, values in lines.items():
            axes.plot(steps, np.array(values, float), ":" if "non-metric" in name else "-", marker=".", label=name)
        axes.set(title=title, xlabel=labels[0], ylabel=labels[1], xscale="log" if log else "linear")
        axes.grid(alpha=0.3)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center", fontsize="small")
    figure.savefig(path, dpi=100)
