"""The reports' plots."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from pairrank.evaluation.tables import title


def plot_selection(curves: Mapping[str, Mapping[str, Sequence[float]]], path: Path) -> None:
    """`curves[feature set][classifier]` is the MAP after each added feature."""
    figure = Figure((10, 4), layout="constrained")
    for place, (feature_set, own) in enumerate(curves.items(), 1):
        axes = figure.add_subplot(1, len(curves), place)
        for kind, maps in own.items():
            axes.plot(range(1, len(maps) + 1), maps, marker="o", label=title(kind))
        axes.set(title=f"{feature_set} features", xlabel="features selected", ylabel="MAP on hard validation lists")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.grid(alpha=0.3)
        axes.legend()
    figure.savefig(path, dpi=110)


def plot_map_by_language(metrics: Mapping[str, Mapping[str, Mapping[str, Any]]], path: Path) -> None:
    """`metrics[pair][ranker]` holds a MAP and its interval."""
    figure = Figure((8, 5), layout="constrained")
    axes = figure.add_subplot()
    rankers = list(next(iter(metrics.values())))
    for place, (pair, own) in enumerate(metrics.items()):
        maps = np.array([own[ranker]["map"] for ranker in rankers])
        reach = np.abs(np.array([own[ranker]["map_interval"] for ranker in rankers]).T - maps)
        rows = np.arange(len(rankers)) + 0.6 * ((place + 0.5) / len(metrics) - 0.5)
        axes.errorbar(maps, rows, xerr=reach, fmt="o", label=pair)
    axes.set_yticks(range(len(rankers)), [title(ranker) for ranker in rankers])
    axes.set(xlabel="test MAP, with its 95% interval")
    axes.invert_yaxis()
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=110)


def plot_accuracy_and_speed(points: Mapping[str, tuple[float, float]], path: Path) -> None:
    """`points[system]` is its sentences a second and its MAP."""
    figure = Figure((7, 4), layout="constrained")
    axes = figure.add_subplot()
    for system, point in points.items():
        axes.plot(*point, "o", markersize=9, label=system)
    axes.set(xscale="log", xlabel="sentences a second", ylabel="mean test MAP")
    axes.margins(0.12)
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=110)


def plot_losses(curves: Mapping[str, Sequence[tuple[int, float]]], path: Path) -> None:
    """`curves[model]` holds steps, each with the mean loss since the one before."""
    figure = Figure((7, 4), layout="constrained")
    axes = figure.add_subplot()
    for model, curve in curves.items():
        axes.plot(*zip(*curve, strict=True), label=model)
    axes.axhline(np.log(2), color="grey", linestyle=":", label="chance")
    axes.set(xlabel="step", ylabel="training loss", ylim=(0, None))
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=110)
