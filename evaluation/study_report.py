"""The study's tables, with a run's figures beside the published ones."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pairrank.evaluation import published
from pairrank.evaluation.tables import table, title, with_interval
from pairrank.features.lemma_spaces import MEASURES

_VARIANTS = {"all_features": "All features", "selected": "Forward selection", "final": "Grid search"}


@dataclass(frozen=True)
class StudyReport:
    """What the stages measured. `selections` go by classifier, and all but `valid` and `documents` by pair."""

    dataset: str
    trained_on: str
    signature: str
    data: Mapping[str, Any]
    alignments: Mapping[str, Any]
    selections: Mapping[str, Any]
    valid: Mapping[str, Any]
    test: Mapping[str, Any]
    spaces: Mapping[str, Any]
    documents: Mapping[str, Any]

    def main_rankers(self) -> list[str]:
        """The study's unsupervised choice, each final classifier, and any other that valid found best."""
        measured = next(iter(self.test.values()))["metrics"]
        return ["vecmap_jaccard", *(name for name in measured if "/" in name)]

    def selection_curves(self) -> dict[str, dict[str, list[float]]]:
        return {
            feature_set: {kind: [value for _, value in own[feature_set]] for kind, own in self.selections.items()}
            for feature_set in self.valid["best"]
        }

    def headline(self) -> dict[str, Any]:
        """The test figures of each feature set's best classifier."""
        return {
            pair: {
                feature_set: {metric: own["metrics"][name][metric] for metric in ("map", "p_at_1", "recall_at_10")}
                for feature_set, name in self.valid["best"].items()
            }
            for pair, own in self.test.items()
        }

    def test_table(self) -> str:
        def row(name: str) -> list[object]:
            return [
                title(name) + (" *" if name in self.valid["best"].values() else ""),
                *(with_interval(own["metrics"][name]) for own in self.test.values()),
                published.table_cell(name, self.test),
            ]

        spaces = [
            [title(method), *(with_interval(own[method]) for own in self.spaces.values()), None]
            for method in self.spaces[self.trained_on]
        ]
        return table(["Test MAP", *self.test, "Published, on Europarl"], [*map(row, self.main_rankers()), *spaces])

    def markdown(self) -> str:
        sections = [
            f"# Translation ranking: {self.dataset}",
            f"Written by `dvc repro` ({self.signature}). Each query is ranked against all candidates, with no "
            "shortlist; ties take their average rank. Brackets hold 95% bootstrap intervals. Published figures are "
            "those of Bui, Langenbahn and Sabel (2021), from 100 queries on the official Europarl v7 with fastText "
            "vectors: they have a standard error of about 0.03, and stand beside ours for orientation.",
            "## Test",
            f"The classifiers saw only {self.trained_on}. A star marks each feature set's best on valid. The last "
            "three rows are the classic spaces, each fitted on its pair's own training text; they rank their best 100.",
            self.test_table(),
            "XLM-R is too slow for whole pools. `make transformers` sets it beside these, in `transformers/`.",
            "![Test MAP by language](plots/map_by_language.png)",
            f"## Documents, test {self.trained_on}",
            f"{self.documents['documents']:,} runs of target sentences are the documents, and each is sought by the "
            "source of one sentence. `search` has the same aligned vectors as the classifiers. The published figures "
            "are for 5,000 Wikipedia articles.",
            self._document_table(),
            "## Data",
            self._data_table(),
            "## Word translation",
            "By nearest neighbour, over the test dictionary's words that both vocabularies cover.",
            self._alignment_table(),
            f"## Unsupervised rankers, valid {self.trained_on}",
            self._unsupervised_table(),
            f"## Classifiers, valid {self.trained_on}",
            self._classifier_table(),
            "## Selected features",
            self._subset_table(),
            "![Forward selection](plots/selection.png)",
            self._selected_features(),
            "## All test figures",
            self._full_table(),
        ]
        return "\n\n".join(sections) + "\n"

    def _document_table(self) -> str:
        rows = [
            [title(name), with_interval(own), published.DOCUMENTS.get(name.removesuffix("/study/final"))]
            for name, own in self.documents["metrics"].items()
        ]
        return table(["Ranker", "MAP", "Published"], rows)

    def _data_table(self) -> str:
        rows = [
            [
                pair,
                own["origin"],
                own["dictionary"],
                own["train"],
                own["valid"],
                own["test"],
                self.test[pair]["queries"],
            ]
            for pair, own in self.data.items()
        ]
        return table(["Pair", "Corpus", "Seed dictionary", "Train", "Valid", "Test", "Test queries"], rows)

    def _alignment_table(self) -> str:
        def outcome(report: Mapping[str, Any]) -> str | None:
            if "converged" not in report:
                return None
            return f"{'converged on' if report['converged'] else 'DID NOT CONVERGE by'} try {report['tries']}"

        rows = [
            [pair, title(method), report["p_at_1"], report["mrr"], report["coverage"], outcome(report)]
            for pair, own in self.alignments.items()
            for method, report in own.items()
        ]
        return table(["Pair", "Alignment", "P@1", "MRR", "Coverage", "Outcome"], rows)

    def _unsupervised_table(self) -> str:
        rows = [
            [title(name), with_interval(metrics), published.UNSUPERVISED_VALID.get(name)]
            for name, metrics in self.valid["metrics"].items()
            if "/" not in name
        ]
        return table(["Ranker", "MAP", "Published"], rows)

    def _classifier_table(self) -> str:
        rows = [
            [
                title(f"{kind}/{feature_set}/final"),
                *(with_interval(self.valid["metrics"][f"{kind}/{feature_set}/{variant}"]) for variant in _VARIANTS),
                " / ".join(f"{value:.4f}" for value in published.CLASSIFIERS_VALID[kind]) * (feature_set == "study"),
            ]
            for feature_set in self.valid["best"]
            for kind in self.selections
        ]
        return table(["MAP", *_VARIANTS.values(), "Published"], rows)

    def _subset_table(self) -> str:
        def row(kind: str) -> list[object]:
            offered, chosen = (
                self.valid["features"][f"{kind}/study/{variant}"] for variant in ("all_features", "final")
            )
            embedding = sum(name.partition("_")[2] in MEASURES and name != "number_jaccard" for name in chosen)
            theirs = " / ".join(map(str, published.SUBSET_SIZES[kind]))
            return [title(kind), len(offered), len(chosen), embedding, len(chosen) - embedding, theirs]

        header = ["Study features", "Offered", "Selected", "Embedding-based", "Text-based", "Published"]
        return table(header, map(row, self.selections))

    def _selected_features(self) -> str:
        return "\n".join(
            f"- **{title(name)}**, with `{self.valid['settings'][name]}`: {', '.join(f'`{one}`' for one in features)}"
            for name, features in self.valid["features"].items()
            if name.endswith("/final")
        )

    def _full_table(self) -> str:
        rows = [
            [pair, title(name), *(with_interval(metrics, metric) for metric in ("map", "p_at_1", "recall_at_10"))]
            for pair, own in self.test.items()
            for name, metrics in own["metrics"].items()
        ]
        return table(["Pair", "Ranker", "MAP", "P@1", "Recall@10"], rows)
