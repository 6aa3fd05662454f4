"""Write the tables and the loss curves of the transformer baselines."""

from pairrank.evaluation.plots import plot_losses
from pairrank.evaluation.transformer_report import FINE_TUNED, TransformerReport
from pairrank.pipeline.run import Run, read_json, write_json


def main(run: Run, budget: str) -> None:
    report = TransformerReport(
        run.params["transformer"]["name"],
        budget,
        run.budget(budget),
        run.params["train_on"],
        run.signature,
        {name: read_json(run.path("fine_tuning", budget, f"{name}.json")) for name in FINE_TUNED},
        {path.stem: read_json(path) for path in run.path("list_ranks", budget).glob("*.json")},
    )
    write_json(run.report_path("transformers", budget, "metrics.json"), report.headline())
    run.report_path("transformers", budget, "README.md").write_text(report.markdown(), encoding="utf-8")
    curves = {name: own["curve"] for name, own in report.training.items()}
    plot_losses(curves, run.report_path("transformers", budget, "loss.png"))
