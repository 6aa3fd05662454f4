"""The commands: each reads its files, makes one call of a public name, and prints."""

import json
import logging
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import pairrank
from pairrank.corpus.errors import PairrankError
from pairrank.corpus.languages import parse_languages
from pairrank.corpus.output import check_outputs
from pairrank.corpus.pairs import Pairs, read_lists, read_pairs, read_sentences
from pairrank.corpus.tsv import cell, one_line
from pairrank.filtering import counts_by_reason, reasons_cell, write_filtered

log = logging.getLogger(__name__)

_RANKING_HEADER = "query_line\trank\tcandidate_line\tscore\tquery\tcandidate"
_MINING_HEADER = "source_line\ttarget_line\tscore\tsource\ttarget"


def rank(arguments: Namespace) -> None:
    """Rank candidate translations for each query."""
    if (arguments.candidates is None) if arguments.lists is None else (arguments.queries is not None):
        raise PairrankError("give either QUERIES and CANDIDATES, or --lists FILE")
    languages = parse_languages(arguments.langs)
    if arguments.lists is None:
        queries = read_sentences(arguments.queries, languages.source, arguments.encoding)
        candidates = read_sentences(arguments.candidates, languages.target, arguments.encoding)
        ranked = _ranker(arguments).rank(queries, candidates, arguments.top or 10)
        pool = range(1, len(candidates) + 1), [cell(candidate) for candidate in candidates]
        groups = (_ranking_rows(line, queries[line - 1], own, *pool) for line, own in enumerate(ranked, 1))
    else:
        lists = read_lists(arguments.lists, languages, arguments.encoding)
        sources, own_candidates = [own.source for own in lists], [own.candidates for own in lists]
        groups = (
            _ranking_rows(own.line, own.source, matches, own.candidate_lines, list(map(cell, own.candidates)))
            for own, matches in zip(
                lists, _ranker(arguments).rank_lists(sources, own_candidates, arguments.top), strict=True
            )
        )
    print(_RANKING_HEADER)
    _print_lines(row for group in groups for row in group)


def score(arguments: Namespace) -> None:
    """Score each pair: the probability that it is a translation."""
    pairs = _pairs(arguments)
    ranker, headings = _ranker(arguments), ["score"]
    if arguments.explain:
        explained = ranker.explain(pairs.sources, pairs.targets, links=False)
        added, headings = [f"{own.score:.6f}\t{reasons_cell(own)}" for own in explained], ["score", "reasons"]
    else:
        added = [f"{value:.6f}" for value in ranker.score(pairs.sources, pairs.targets).tolist()]
    if arguments.score_only:
        _print_lines(added)
        return
    rows: Iterable[Sequence[str]] = zip(pairs.sources, pairs.targets, strict=True)
    if table := pairs.table:
        rows = map(table.padded, table.rows)
        added = [*([""] * (table.first - 1)), *(["\t".join(headings)] if table.first else []), *added]
    # These rows go on to other tools as data, so their text stays as it came.
    _print_lines("\t".join([*map(one_line, row), cells]) for row, cells in zip(rows, added, strict=True))


def filter(arguments: Namespace) -> None:
    """Keep the pairs that are translations, and say why the others are not."""
    if arguments.out_targets and not arguments.targets:
        raise PairrankError("--out-targets needs two line-aligned input files")
    outputs = arguments.out, arguments.out_targets, arguments.rejected
    check_outputs(outputs, [arguments.pairs, arguments.targets])
    pairs, ranker = _pairs(arguments), _ranker(arguments)
    explained = ranker.explain(pairs.sources, pairs.targets, arguments.threshold, links=False)
    rejected = {line: own for line, own in enumerate(explained) if own.score < arguments.threshold}
    write_filtered(pairs, rejected, *outputs)
    _print_lines(counts_by_reason(len(explained), rejected.values()))


def mine(arguments: Namespace) -> None:
    """Find the translations in two files where most lines have none."""
    languages = parse_languages(arguments.langs)
    sources = read_sentences(arguments.sources, languages.source, arguments.encoding)
    targets = read_sentences(arguments.targets, languages.target, arguments.encoding)
    ranker = pairrank.adapt(_ranker(arguments), sources, targets) if arguments.adapt else _ranker(arguments)
    mined = ranker.mine(sources, targets, arguments.threshold)
    print(_MINING_HEADER)
    _print_lines(
        f"{source + 1}\t{target + 1}\t{value:.6f}\t{cell(sources[source])}\t{cell(targets[target])}"
        for source, target, value in mined
    )


def train(arguments: Namespace) -> None:
    """Train a model on parallel text."""
    from pairrank.ranking.saved import check_destination

    check_destination(Path(arguments.out))
    pairs = _pairs(arguments)
    table = False if arguments.no_table else arguments.table or True
    ranker = pairrank.train(
        pairs.sources, pairs.targets, arguments.langs, table=table, vectors=arguments.vectors, seed=arguments.seed
    )
    ranker.save(arguments.out)
    figures = ranker.validation
    beside = f"; the default model has {figures['default_model_map']:.4f}" if "default_model_map" in figures else ""
    print(f"Validation MAP {figures['map']:.4f} on {figures['queries']:,} held-out pairs{beside}")
    print("Against as many wrong pairs, half of them near misses:\nthreshold  precision  recall")
    for row in figures["by_threshold"]:
        precision = "" if row["precision"] is None else f"{row['precision']:.3f}"
        print(f"{row['threshold']:9.2f}  {precision:>9}  {row['recall']:6.3f}")
    log.info("Saved the model to %s", arguments.out)


def evaluate(arguments: Namespace) -> None:
    """Measure how well a model finds each source's translation among all the targets."""
    pairs = _pairs(arguments)
    print(json.dumps(pairrank.evaluate(_ranker(arguments), pairs.sources, pairs.targets), indent=2))


def align(arguments: Namespace) -> None:
    """Map two languages' word vectors into one space."""
    options = {name: getattr(arguments, name) for name in ("dictionary", "test", "max_words", "seed")}
    report = pairrank.align(
        arguments.source, arguments.target, arguments.langs, arguments.method, arguments.out, **options
    )
    print(json.dumps(report, indent=2))
    if report.get("converged") is False:
        raise PairrankError(f"VecMap did not converge; {arguments.out} holds its best try. Use a dictionary instead")


def _ranker(arguments: Namespace) -> "pairrank.Ranker":
    return pairrank.Ranker.load(arguments.model, arguments.langs, arguments.table, getattr(arguments, "rerank", None))


def _pairs(arguments: Namespace) -> Pairs:
    return read_pairs(arguments.pairs, arguments.targets, parse_languages(arguments.langs), arguments.encoding)


def _ranking_rows(
    line: int, query: str, matches: "list[pairrank.Match]", lines: range | list[int], cells: list[str]
) -> Iterator[str]:
    shown = cell(query)
    for place, (candidate, value) in enumerate(matches, 1):
        yield f"{line}\t{place}\t{lines[candidate]}\t{value:.6f}\t{shown}\t{cells[candidate]}"


def _print_lines(lines: Iterable[str]) -> None:
    remaining = iter(lines)
    while batch := list(islice(remaining, 256)):
        sys.stdout.write("\n".join(batch) + "\n")
