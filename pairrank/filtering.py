"""`pairrank filter`: split a file of pairs by score, so that each row is in one of two files."""

from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from typing import TYPE_CHECKING

from pairrank.corpus.output import write_rows, writing
from pairrank.corpus.pairs import Pairs
from pairrank.corpus.text import TextForm
from pairrank.corpus.tsv import one_line

if TYPE_CHECKING:
    from pairrank.ranking.explanations import Explanation


def write_filtered(
    pairs: Pairs, rejected: "dict[int, Explanation]", out: str, out_targets: str | None, rejected_out: str | None
) -> None:
    """The files take their places only when all of them are written."""
    kept = [line for line in range(len(pairs.sources)) if line not in rejected]
    form = pairs.forms[0] if pairs.table else TextForm()
    above, rows = pairs.rows()
    with ExitStack() as files:
        if out_targets:
            for name, side, own in zip((out, out_targets), pairs.sides, pairs.forms, strict=True):
                write_rows(files.enter_context(writing(name, own)), ([side[line]] for line in kept), own)
        else:
            write_rows(
                files.enter_context(writing(out, form)), [*above, *(rows[line] for line in kept)], form, pairs.table
            )
        if rejected_out:
            header = [[*above[-1], "score", "reasons"]] if above else []
            padded = pairs.table.padded if pairs.table else list
            lines = ([*padded(rows[line]), f"{own.score:.6f}", reasons_cell(own)] for line, own in rejected.items())
            write_rows(files.enter_context(writing(rejected_out, form)), [*header, *lines], form, pairs.table)


def reasons_cell(explanation: "Explanation") -> str:
    return one_line("; ".join(map(str, explanation.reasons)))


def counts_by_reason(total: int, rejected: "Iterable[Explanation]") -> list[str]:
    """Each row counts under its first reason, so that the counts add up."""
    counts = Counter(explanation.reasons[0].kind for explanation in rejected)
    lines = [(total - counts.total(), "kept"), (counts.total(), "rejected")]
    lines += [(count, f"  {kind}") for kind, count in counts.most_common()]
    return [f"{count:>{len(str(total))}} {label}" for count, label in lines]
