"""Write the tables of filtering and mining."""

from pairrank.evaluation.near_miss_report import NearMissReport
from pairrank.pipeline.run import Run, read_json, write_json


def main(run: Run, name: str) -> None:
    peer = run.params["encoders"][name].rpartition("/")[2]
    results = {path.stem: read_json(path) for path in run.path("near_misses", name).glob("*.json")}
    report = NearMissReport(peer, run.signature, run.params["near_misses"], **results)
    write_json(run.report_path(name, "near_misses.json"), report.headline())
    run.report_path(name, "near_misses.md").write_text(report.markdown(), encoding="utf-8")
