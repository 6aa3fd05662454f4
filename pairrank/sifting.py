"""Score or filter a file of pairs of any size, a batch at a time and on all cores."""

import sys
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.formats.aligned import Aligned
from pairrank.corpus.formats.opening import format_named, open_pairs
from pairrank.corpus.formats.rows import PairFile, Reading, Row
from pairrank.corpus.formats.writing import added_writer, json_writer, open_writer, tsv_writer
from pairrank.corpus.limits import THRESHOLD
from pairrank.corpus.output import check_outputs, writing
from pairrank.corpus.parallel import Result, in_order
from pairrank.corpus.progress import progress
from pairrank.corpus.swaps import check_direction
from pairrank.ranking.explanations import Explanation, Reason

if TYPE_CHECKING:
    from pairrank.ranking.ranker import Ranker

_MALFORMED = "malformed row"


@dataclass
class Counts:
    """`rejected` counts each row under its first reason. `header_lines` stand above the output's rows."""

    rows: int = 0
    rejected: dict[str, int] = field(default_factory=dict)
    malformed: int = 0
    malformed_note: str = ""
    header_lines: int = 0


def score_file(
    ranker: "Ranker",
    pairs: str | Path,
    targets: str | Path | None,
    reading: Reading,
    out: str | Path | None = None,
    format: str | None = None,
    explain: bool = False,
    score_only: bool = False,
) -> Counts:
    """Write each row with its score to `out`, or to standard output. The `format` is that of the name, or TSV."""
    check_outputs([out], [pairs, targets])
    kind, headings = format or format_named(out or "") or "tsv", ["score", "reasons"][: 1 + explain]
    if score_only and kind != "tsv":
        raise PairrankError(f"--score-only prints plain numbers, not {kind}")

    def judge(batch: Sequence[Row]) -> list[tuple[Any, ...]]:
        if not explain:
            return [(round(score, 6),) for score in ranker.score(*_sides(batch)).tolist()]
        explained = ranker.explain(*_sides(batch), links=False)
        return [_cells(_or_fault(row, own)) for row, own in zip(batch, explained, strict=True)]

    counts = Counts()
    with ExitStack() as stack:
        source = stack.enter_context(_opened(pairs, targets, reading))
        file = stack.enter_context(writing([out]))[0] if out else sys.stdout.buffer
        if score_only:
            write = stack.enter_context(added_writer(file))
        elif kind in ("tsv", "jsonl"):
            write = stack.enter_context((tsv_writer if kind == "tsv" else json_writer)(source, file, headings))
            counts.header_lines = len(source.above) * (kind == "tsv")
        else:
            write = stack.enter_context(open_writer(source, file, kind, headings))
        for batch, added in stack.enter_context(closing(_judged(source, reading, judge, counts))):
            write(batch, dict(enumerate(added)))
    return counts


def filter_file(
    ranker: "Ranker",
    pairs: str | Path,
    targets: str | Path | None,
    reading: Reading,
    out: str | Path,
    out_targets: str | Path | None = None,
    rejected: str | Path | None = None,
    threshold: float = THRESHOLD,
) -> Counts:
    """Write the rows that reach the `threshold` to `out`, and the others, with scores and reasons, to `rejected`."""
    if out_targets and not targets:
        raise PairrankError("--out-targets needs two line-aligned input files")
    check_outputs([out, out_targets, rejected], [pairs, targets])

    def judge(batch: Sequence[Row]) -> dict[int, Explanation]:
        failed = {at: _or_fault(batch[at], own) for at, own in ranker.sift(*_sides(batch), threshold).items()}
        return _with_siblings(ranker, batch, failed) if source.has_whole_records else failed

    counts, reasons = Counts(), Counter[str]()
    with ExitStack() as stack:
        source = stack.enter_context(_opened(pairs, targets, reading))
        files = stack.enter_context(writing([name for name in (out, out_targets, rejected) if name]))
        if out_targets and isinstance(source, Aligned):
            keepers = [stack.enter_context(source.side_writer(files[side], side)) for side in (0, 1)]
        else:
            keepers = [stack.enter_context(open_writer(source, files[0], _format_of(out, source), ()))]
        if rejected:
            headings = "score", "reasons"
            reject = stack.enter_context(open_writer(source, files[-1], _format_of(rejected, source), headings))
        for batch, failed in stack.enter_context(closing(_judged(source, reading, judge, counts))):
            kept = {place: () for place in range(len(batch)) if place not in failed}
            for keep in keepers:
                keep(batch, kept)
            if rejected:
                reject(batch, {place: _cells(own) for place, own in failed.items()})
            reasons.update(own.reasons[0].kind for own in failed.values())
    counts.rejected = dict(reasons)
    return counts


def scored_batches(ranker: "Ranker", source: PairFile, reading: Reading) -> Iterator[tuple[list[Row], list[float]]]:
    yield from _judged(source, reading, lambda batch: ranker.score(*_sides(batch)).tolist(), Counts())


def _opened(pairs: str | Path, targets: str | Path | None, reading: Reading) -> Any:
    if targets and Path(pairs).is_file() and Path(targets).is_file():
        # Unequal line counts would show only at the end. Counting first takes a fiftieth of the time.
        with open_pairs(pairs, targets, reading) as both:
            assert isinstance(both, Aligned)
            deque(both.lines(), maxlen=0)
    return open_pairs(pairs, targets, reading)


def _judged(source: PairFile, reading: Reading, judge: Callable[[Sequence[Row]], Result], counts: Counts) -> Any:
    def batches() -> Iterator[list[Row]]:
        for number, batch in enumerate(source.batches()):
            if number == 0:
                check_direction(*_sides(batch), reading.languages, source.name)
            yield batch

    results = in_order(lambda batch: (batch, judge(batch)), batches())
    with closing(results), progress(None, "scoring", unit=" rows", unit_scale=True) as bar:
        for batch, result in results:
            counts.rows += len(batch)
            bar.update(len(batch))
            yield batch, result
    counts.malformed, counts.malformed_note = source.malformed, source.malformed_note()


def _format_of(name: str | Path, source: PairFile) -> str:
    return format_named(name) or source.format


def _sides(batch: Sequence[Row]) -> tuple[list[str], list[str]]:
    return [row.source for row in batch], [row.target for row in batch]


def _or_fault(row: Row, explanation: Explanation) -> Explanation:
    return Explanation(0.0, [Reason(_MALFORMED, f"line {row.line:,} {row.fault}")]) if row.fault else explanation


def _with_siblings(ranker: "Ranker", batch: Sequence[Row], failed: dict[int, Explanation]) -> dict[int, Explanation]:
    """A record that must stay whole goes with its worst row."""
    records = {id(batch[place].record) for place in failed}
    siblings = [place for place, row in enumerate(batch) if id(row.record) in records and place not in failed]
    scores = ranker.score(*_sides([batch[place] for place in siblings])).tolist()
    reasons = [Reason("another plural form is rejected")]
    more = {place: Explanation(score, reasons) for place, score in zip(siblings, scores, strict=True)}
    return dict(sorted((failed | more).items()))


def _cells(explanation: Explanation) -> tuple[float, str]:
    return round(explanation.score, 6), "; ".join(map(str, explanation.reasons))
