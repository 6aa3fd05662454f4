"""Print the result table and an example ranking. Make runs this after `dvc repro`, which may have nothing to do."""

from pairrank.evaluation.tables import title
from pairrank.pipeline.report import gather
from pairrank.pipeline.run import Run


def main(run: Run) -> None:
    report = gather(run, run.params["train_on"])
    example = report.test[report.trained_on]["example"]
    print(f"\n{report.test_table()}\n\n* is the best on valid. The whole report is {run.report_path('README.md')}.\n")
    print(f"Example, ranked by {title(report.valid['best']['full'])}: {example['query']}")
    for place, (score, candidate) in enumerate(example["matches"], 1):
        print(f"  {place}. {score:.3f}  {candidate}")
