"""Write the tables and the plot of a comparison with a sentence encoder."""

from pairrank.evaluation.comparison import ComparisonReport
from pairrank.evaluation.plots import plot_accuracy_and_speed
from pairrank.pipeline.run import Run, read_json, write_json


def main(run: Run, name: str) -> None:
    report = ComparisonReport(**read_json(run.path("comparisons", f"{name}.json")))
    write_json(run.report_path(name, "metrics.json"), report.headline())
    run.report_path(name, "README.md").write_text(report.markdown(), encoding="utf-8")
    plot_accuracy_and_speed(report.points(), run.report_path(name, "accuracy_and_speed.png"))
