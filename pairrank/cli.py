"""The command line: its arguments, and how it ends."""

import argparse
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

from pairrank import commands
from pairrank.corpus.compression import STANDARD_INPUT
from pairrank.corpus.errors import PairrankError
from pairrank.corpus.limits import MINING_THRESHOLD, THRESHOLD
from pairrank.corpus.progress import log_to_stderr


def run() -> NoReturn:
    """The `pairrank` program."""
    # Start-up makes a great many objects and little garbage; collecting them costs a fifth of a short run.
    gc.set_threshold(1_000_000)
    # The threads need the interpreter for a moment between kernels, and should not wait 5 ms for the reader.
    sys.setswitchinterval(0.0002)
    # As an exception, a kill removes the drafts of the outputs on its way out.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    status = main(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


def main(words: Sequence[str]) -> int:
    parser = _parser()
    arguments, others = parser.parse_known_args(words)
    if others:
        hint = "; put a pattern of shards in quotes" * all(map(os.path.isfile, others))
        parser.error(f"unrecognized arguments: {' '.join(others[:5])}{hint}")
    log_to_stderr()
    try:
        if list(vars(arguments).values()).count(STANDARD_INPUT) > 1:
            raise PairrankError("only one input can be standard input")
        arguments.command(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has all it wants. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (PairrankError, OSError) as error:
        print(f"pairrank: error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="pairrank", description="Tell which sentence is the translation of which.")
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    subcommands = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, needs_langs: bool = True) -> argparse.ArgumentParser:
        function = getattr(commands, name)
        command = subcommands.add_parser(name, help=function.__doc__, description=function.__doc__)
        command.set_defaults(command=function)
        command.add_argument(
            "--langs", required=needs_langs, metavar="en-de", help="the source and the target language"
        )
        return command

    rank = add("rank")
    rank.add_argument("queries", nargs="?", metavar="QUERIES", help="one sentence a line; - is standard input")
    rank.add_argument("candidates", nargs="?", metavar="CANDIDATES", help="one sentence a line, or an index")
    rank.add_argument("--lists", metavar="FILE", help="each source with its own candidates: TSV or JSON Lines")
    rank.add_argument("--top", type=_positive, metavar="K", help="candidates to print a query (10; all of a list)")

    index = add("index")
    index.add_argument("candidates", metavar="CANDIDATES", help="one sentence a line, in the target language")

    index.add_argument("--documents", action="store_true", help="index documents, for search")

    search = add("search")
    search.add_argument("queries", metavar="QUERIES", help="one a line, a table with ids, or a folder of files")
    search.add_argument("documents", metavar="DOCUMENTS", help="likewise, or an index")
    search.add_argument("--top", type=_positive, default=10, metavar="K", help="documents to print a query (10)")

    score = add("score")
    score.add_argument("--out", metavar="FILE", help="write here, or for shards into this folder (standard output)")
    score.add_argument("--score-only", action="store_true", help="print the scores without their rows")
    score.add_argument("--explain", action="store_true", help="add a column with the reasons for a low score")

    sift = add("filter")
    sift.add_argument("--out", required=True, metavar="FILE", help="for the rows that are kept; for shards a folder")
    sift.add_argument("--out-targets", metavar="FILE", help="with two inputs: keep two files, the targets in this one")
    sift.add_argument("--rejected", metavar="FILE", help="the file for the other rows, with scores and reasons")

    mine = add("mine")
    mine.add_argument("sources", metavar="SOURCES", help="one sentence a line: a file, shards, or - for standard input")
    mine.add_argument("targets", metavar="TARGETS", help="likewise, or an index")
    mine.add_argument("--adapt", action="store_true", help="learn a lexicon from the sure pairs, and mine again")

    train = add("train")
    train.add_argument("--vectors", metavar="DIR", help="a folder from 'pairrank align', as a further source")
    train.add_argument("--no-table", action="store_true", help="do without LaBSE's token table")

    train.add_argument("--method", choices=("cl-lsi", "mds", "cca"), help="fit a classic shared space instead")
    train.add_argument("--dimensions", type=_positive, metavar="N", help="of that space (300)")

    evaluate = add("evaluate", needs_langs=False)
    evaluate.add_argument("--qrels", metavar="FILE", help="score the TREC run in PAIRS against these judgements")

    classify = add("classify", needs_langs=False)
    classify.add_argument("files", nargs="+", metavar="FILE", help="texts, and to train on their labels")
    either = classify.add_mutually_exclusive_group(required=True)
    either.add_argument("--out", metavar="DIR", help="train, and write the classifier here")
    either.add_argument("--model", metavar="DIR", help="label the texts with this classifier")
    classify.add_argument("--method", choices=("lri", "vectors"), default="lri", help="how a text is read (lri)")
    classify.add_argument("--dimensions", type=_positive, default=100_000, metavar="N", help="for lri (100000)")

    serve = add("serve", needs_langs=False)
    serve.add_argument("--port", type=_natural, default=8000, metavar="N", help="0 takes any that is free (8000)")
    serve.add_argument("--host", default="127.0.0.1", metavar="NAME", help="where to listen (127.0.0.1)")
    serve.add_argument("--documents", metavar="PATH", help="a collection to search: a file, a folder or an index")

    align = add("align")
    align.add_argument("source", metavar="SOURCE_VECTORS", help=".vec, .vec.gz, .bin or spacy:NAME")
    align.add_argument("target", metavar="TARGET_VECTORS")
    align.add_argument("--method", required=True, choices=("procrustes", "bootstrap", "vecmap"))
    align.add_argument("--dictionary", metavar="FILE", help="word pairs to fit on (words that are spelled alike)")
    align.add_argument("--test", metavar="FILE", help="word pairs to measure word translation on")
    align.add_argument("--max-words", type=_positive, metavar="N", help="read only the first N words a side")

    for command in (score, sift, train, evaluate):
        command.add_argument("pairs", metavar="PAIRS", help="a file of pairs, or the sources; - is standard input")
        command.add_argument("targets", nargs="?", metavar="TARGETS", help="the targets, line by line")
    for command in (rank, score, sift, train, evaluate):
        command.add_argument("--columns", metavar="A,B", help="the source's and target's, by name or from 1")
        command.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    train.add_argument("further", nargs="*", metavar="MORE", help="with --method: a file for each further language")
    for command in (rank, search, mine, classify):
        formats = ("tsv", "jsonl", "trec")[: 3 if command in (rank, search) else 2]
        command.add_argument("--format", choices=formats, default="tsv", help="what to print (tsv)")
    score.add_argument("--format", choices=("tsv", "jsonl"), help="what to write (what --out is named, or tsv)")
    for command in (score, sift, mine):
        command.add_argument("--cluster", metavar="ADDRESS", help="a Dask scheduler to run on; 'local' starts one")
        command.add_argument("--work", metavar="DIR", help="keep the record of finished shards here")
    for command in (rank, index, search, score, sift, mine, evaluate, serve):
        command.add_argument("--model", metavar="DIR", help="a model folder (the default model)")
    for command in (rank, evaluate):
        command.add_argument("--rerank", metavar="MODEL", help="a transformer for the queries that are in doubt")
    for command in (rank, index, search, score, sift, mine, train, evaluate, serve):
        command.add_argument("--table", metavar="DIR", help="read LaBSE's files from here and download nothing")
    for command in (rank, index, search, score, sift, mine, train, evaluate, classify, serve):
        command.add_argument("--encoding", metavar="NAME", help="the inputs' encoding (detected)")
    for command, least in ((sift, THRESHOLD), (mine, MINING_THRESHOLD)):
        command.add_argument(
            "--threshold", type=_share, default=least, metavar="P", help=f"the lowest score to keep ({least})"
        )
    for command in (index, train, align):
        command.add_argument("--out", required=True, metavar="DIR", help="the folder to write")
    for command in (train, classify, align):
        command.add_argument("--seed", type=_natural, default=0, metavar="N", help="the random seed (0)")
    return parser


def _natural(text: str, least: int = 0) -> int:
    if not text.isdecimal() or int(text) < least:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number of at least {least}")
    return int(text)


def _share(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= 1:
            return float(text)
    raise argparse.ArgumentTypeError(f"'{text}' is not a number from 0 to 1")


def _positive(text: str) -> int:
    return _natural(text, 1)


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"pairrank {version('pairrank')}")
        parser.exit()
