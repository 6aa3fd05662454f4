"""Copy the test sets for near misses into one folder: those of `pairs`, and the data folder's further ones."""

from pathlib import Path

from pairrank.corpus.languages import parse_languages
from pairrank.corpus.splits import distinct_pairs, read_split, write_split
from pairrank.pipeline.run import Run


def main(run: Run, name: str) -> None:
    tests = {(run.params["dataset"], pair): run.split(pair, "test") for pair in run.params["pairs"]}
    for folder, pairs in run.params["near_misses"]["further_tests"].items() if run.params["data"] else ():
        for pair in pairs:
            places = [Path(run.params["data"], folder, *inner).expanduser() for inner in ([pair], [])]
            if place := next((place for place in places if (place / f"test.{pair.partition('-')[2]}").exists()), None):
                tests[folder, pair] = distinct_pairs(
                    zip(*read_split(place, "test", parse_languages(pair)), strict=True)
                )
    for (folder, pair), test in tests.items():
        write_split(run.folder("near_miss_tests", name, folder, pair), "test", parse_languages(pair), test)
