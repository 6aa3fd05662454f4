"""Write the study's tables, plots and metrics."""

from itertools import zip_longest

from pairrank.embeddings.aligned_folder import read_report
from pairrank.embeddings.alignment import METHODS
from pairrank.evaluation.plots import plot_map_by_language, plot_selection
from pairrank.evaluation.study_report import StudyReport
from pairrank.evaluation.tables import title
from pairrank.pipeline.run import Run, read_json, write_csv, write_json


def main(run: Run, trained_on: str) -> None:
    report = gather(run, trained_on)
    write_json(run.report_path("metrics.json"), report.headline())
    run.report_path("README.md").write_text(report.markdown(), encoding="utf-8")
    plots = run.report_path("plots")
    plots.mkdir(exist_ok=True)
    selection_curves = report.selection_curves()
    plot_selection(selection_curves, plots / "selection.png")
    for feature_set, curves in selection_curves.items():
        steps = enumerate(zip_longest(*curves.values()), 1)
        # DVC needs every column in every row, so a curve that has ended stays level.
        rows = [
            [count, *(value or own[-1] for value, own in zip(maps, curves.values(), strict=True))]
            for count, maps in steps
        ]
        write_csv(plots / f"selection_{feature_set}.csv", ["features", *curves], rows)
    shown = {pair: {name: own["metrics"][name] for name in report.main_rankers()} for pair, own in report.test.items()}
    plot_map_by_language(shown, plots / "map_by_language.png")
    maps = [[f"{pair}: {title(name)}", metrics["map"]] for pair, own in shown.items() for name, metrics in own.items()]
    write_csv(plots / "map_by_language.csv", ["ranker", "map"], maps)


def gather(run: Run, trained_on: str) -> StudyReport:
    pairs = run.params["pairs"]
    return StudyReport(
        run.params["dataset"],
        trained_on,
        run.signature,
        {
            pair: read_json(run.path("splits", pair, "about.json"))
            | {"dictionary": read_json(run.path("dictionaries", pair, "about.json"))}
            for pair in pairs
        },
        {pair: {method: read_report(run.path("alignments", pair, method)) for method in METHODS} for pair in pairs},
        {kind: read_json(run.path("selections", f"{kind}.json")) for kind in run.params["classifiers"]},
        read_json(run.path("results", "valid.json")),
        {pair: read_json(run.path("results", f"{pair}.json")) for pair in pairs},
        {pair: read_json(run.path("results", f"{pair}.spaces.json")) for pair in pairs},
        read_json(run.path("results", "documents.json")),
    )
