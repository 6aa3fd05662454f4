"""Markdown tables, and the names and numbers in them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

_WORDS = {
    "procrustes": "Procrustes",
    "bootstrap": "Bootstrap",
    "vecmap": "VecMap",
    "mean_cosine": "mean cosine",
    "tfidf_cosine": "TF-IDF cosine",
    "jaccard": "Jaccard",
    "naive_bayes": "Naive Bayes",
    "logistic_regression": "Logistic regression",
    "xgboost": "XGBoost",
    "mlp": "MLP",
    "cl-lsi": "CL-LSI",
    "mds": "MDS",
    "cca": "Multi-view CCA",
    "search": "pairrank search",
}
_VARIANTS = {"all_features": ", all features", "selected": ", before grid search", "final": ""}


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Columns are padded, so that the table also reads well in a terminal."""
    cells = [[_cell(value) for value in row] for row in (header, *rows)]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells)


def with_interval(metrics: Mapping[str, Any], name: str = "map") -> str:
    low, high = metrics[f"{name}_interval"]
    return f"{metrics[name]:.3f} ({low:.3f}–{high:.3f})"


def with_p_value(difference: float, p_value: float) -> str:
    chance = f"p = {p_value:.3f}" if p_value >= 0.001 else "p below 0.001"
    return f"{difference:+.4f} ({chance})"


def title(name: str) -> str:
    """`vecmap_jaccard` and `mlp/study/final` as people read them."""
    if "/" in name:
        kind, feature_set, variant = name.split("/")
        return f"{title(kind)} ({feature_set}{_VARIANTS[variant]})"
    method, _, measure = name.partition("_")
    return f"{_WORDS[method]} + {_WORDS[measure]}" if measure in _WORDS else _WORDS.get(name, name)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    if isinstance(value, int):
        return f"{value:,}"
    # File names reach the tables, and must stay text.
    return "" if value is None else "".join(f"\\{mark}" if mark in "\\|<[" else mark for mark in str(value))
