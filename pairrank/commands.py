"""The commands: each reads its files, makes one call of a public name, and prints."""

import json
import logging
from argparse import Namespace
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pairrank
from pairrank.corpus.documents import read_documents
from pairrank.corpus.errors import PairrankError, import_extra
from pairrank.corpus.languages import language_code, parse_language_list, parse_languages
from pairrank.corpus.pairs import read_lists, read_sentences
from pairrank.corpus.shards import is_sharded
from pairrank.inputs import check_languages, collection_of, pairs_of, ranker_of, reading_of, sentences_of
from pairrank.printing import Ranking, print_counts, print_hits, print_labels, print_rankings, print_rows

if TYPE_CHECKING:
    from pairrank.sifting import Counts

log = logging.getLogger(__name__)


def rank(arguments: Namespace) -> None:
    """Rank candidate translations for each query."""
    if (arguments.candidates is None) if arguments.lists is None else (arguments.queries is not None):
        raise PairrankError("give either QUERIES and CANDIDATES, or --lists FILE")
    languages = parse_languages(arguments.langs)
    if arguments.lists is None:
        queries = read_sentences(arguments.queries, languages.source, arguments.encoding)
        saved = pairrank.Index.load(arguments.candidates) if Path(arguments.candidates).is_dir() else None
        texts = saved.texts if saved else read_sentences(arguments.candidates, languages.target, arguments.encoding)
        check_languages(queries, texts, arguments, arguments.queries, arguments.candidates)
        ranked = ranker_of(arguments).rank(queries, saved or texts, arguments.top or 10)
        lines = range(1, len(texts) + 1)
        rankings = (Ranking(line, queries[line - 1], own, lines, texts) for line, own in enumerate(ranked, 1))
    else:
        lists = read_lists(arguments.lists, reading_of(arguments))
        sources, candidates = [own.source for own in lists], [own.candidates for own in lists]
        check_languages(sources, (text for own in candidates for text in own), arguments, arguments.lists)
        rankings = (
            Ranking(own.line, own.source, matches, own.candidate_lines, own.candidates)
            for own, matches in zip(
                lists, ranker_of(arguments).rank_lists(sources, candidates, arguments.top), strict=True
            )
        )
    print_rankings(rankings, arguments.format)


def index(arguments: Namespace) -> None:
    """Save candidates in a form that later queries can start on at once."""
    from pairrank.ranking.index_files import check_destination

    check_destination(Path(arguments.out))
    # The queries' language does not matter here, so one code will do.
    if len(arguments.langs) <= 3 and (code := language_code(arguments.langs)):
        own = pairrank.Ranker.load(arguments.model).languages or (code, code)
        arguments.langs = own[own[0] == code], code
    language = parse_languages(arguments.langs).target
    if arguments.documents:
        documents = read_documents(arguments.candidates, language, arguments.encoding)
        ranker_of(arguments).index_documents(documents).save(arguments.out)
    else:
        ranker_of(arguments).index(sentences_of(arguments.candidates, language, arguments)[0]).save(arguments.out)
    log.info("Saved the index to %s", arguments.out)


def search(arguments: Namespace) -> None:
    """Rank documents in another language for each query."""
    languages = parse_languages(arguments.langs)
    queries, ranker = read_documents(arguments.queries, languages.source, arguments.encoding), ranker_of(arguments)
    collection = collection_of(arguments, ranker)
    documents = collection.documents
    check_languages(queries.texts, collection.passages, arguments, arguments.queries, arguments.documents)
    print_hits(queries, ranker.search(queries.texts, collection, arguments.top), documents, arguments.format)


def score(arguments: Namespace) -> None:
    """Score each pair: the probability that it is a translation."""
    options = {name: getattr(arguments, name) for name in ("format", "explain", "score_only")}
    _sift(pairrank.score_file, arguments, {"out": arguments.out}, options, arguments.format or "tsv")


def filter(arguments: Namespace) -> None:
    """Keep the pairs that are translations, and say why the others are not."""
    outputs = {name: getattr(arguments, name) for name in ("out", "out_targets", "rejected")}
    print_counts(_sift(pairrank.filter_file, arguments, outputs, {"threshold": arguments.threshold}))


def mine(arguments: Namespace) -> None:
    """Find the translations in two files where most lines have none."""
    from pairrank.ranking.index_files import is_index

    names = arguments.sources, arguments.targets
    languages = parse_languages(arguments.langs)
    (sources, in_sources), (targets, in_targets) = (
        sentences_of(*side, arguments) for side in zip(names, languages, strict=True)
    )
    check_languages(sources, targets, arguments, *names)
    has_shards = any(is_sharded(name) and not is_index(name) for name in names)
    ranker, options = ranker_of(arguments), dict[str, Any]()
    with ExitStack() as stack:
        if has_shards or arguments.cluster or arguments.work:
            from pairrank.blocks import BlockSearch
            from pairrank.cluster import Workers, work_folder

            work = stack.enter_context(work_folder(arguments.work, "mine", names))
            options["search"] = BlockSearch(stack.enter_context(Workers(arguments.cluster)), work)
        ranker = pairrank.adapt(ranker, sources, targets, **options) if arguments.adapt else ranker
        mined = ranker.mine(sources, targets, arguments.threshold, **options)
    header = ["source_line", "target_line", "score", "source", "target", *["source_file", "target_file"] * has_shards]

    def row(source: int, target: int, value: float) -> Sequence[Any]:
        lines, files = zip(in_sources(source), in_targets(target), strict=True)
        return (*lines, value, sources[source], targets[target], *files)[: len(header)]

    print_rows(header, (row(*pair) for pair in mined), arguments.format)


def train(arguments: Namespace) -> None:
    """Train a model on parallel text."""
    from pairrank.ranking.saved import check_destination

    check_destination(Path(arguments.out))
    if arguments.method:
        _train_space(arguments)
        return
    if arguments.further or arguments.dimensions:
        raise PairrankError("further files and --dimensions need a --method")
    pairs = pairs_of(arguments)
    table = False if arguments.no_table else arguments.table or True
    ranker = pairrank.train(*pairs, arguments.langs, table=table, vectors=arguments.vectors, seed=arguments.seed)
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
    """Measure how well a model finds each source's translation among all the targets, or score a TREC run."""
    if arguments.qrels:
        from pairrank.evaluation.trec import read_qrels, read_run

        if arguments.targets:
            raise PairrankError("--qrels takes one file: a run, as 'pairrank search --format trec' prints it")
        print(json.dumps(pairrank.evaluate_run(read_run(arguments.pairs), read_qrels(arguments.qrels)), indent=2))
        return
    if not arguments.langs:
        raise PairrankError("name the languages with --langs, or the judgements of a run with --qrels")
    pairs = pairs_of(arguments)
    print(json.dumps(pairrank.evaluate(ranker_of(arguments), *pairs), indent=2))


def classify(arguments: Namespace) -> None:
    """Train one classifier on labelled texts in several languages, or label texts with it."""
    from pairrank.ranking.saved import check_destination

    if arguments.out:
        check_destination(Path(arguments.out))
    languages = parse_language_list(arguments.langs or "en", len(arguments.files), may_share=True)
    files = [read_documents(*own, arguments.encoding, "label") for own in zip(arguments.files, languages, strict=True)]
    texts = [text for own in files for text in own.texts]
    labels = [label for own in files for label in own.labels or ()]
    if arguments.out:
        if bare := [name for name, own in zip(arguments.files, files, strict=True) if own.labels is None]:
            raise PairrankError(f"{bare[0]} has no labels: it needs a column named label or category")
        model = pairrank.train_classifier(texts, labels, arguments.method, arguments.dimensions, arguments.seed)
        model.save(arguments.out)
        log.info("Saved a classifier of %s texts to %s", f"{len(texts):,}", arguments.out)
        return
    predicted = pairrank.TopicClassifier.load(arguments.model).predict(texts)
    print_labels(arguments.files, files, predicted, arguments.format)
    if len(labels) == len(texts) and any(labels):
        from pairrank.evaluation.metrics import f1_scores

        log.info("Against the given labels: micro-F1 %.3f, macro-F1 %.3f", *f1_scores(labels, predicted))


def serve(arguments: Namespace) -> None:
    """Serve a page to rank, review and explore on, and a JSON API."""
    server = import_extra("pairrank.web.server", "serve")
    if arguments.documents and not arguments.langs:
        raise PairrankError("--documents needs --langs: the queries' language and then the documents'")
    ranker = ranker_of(arguments)
    documents = collection_of(arguments, ranker) if arguments.documents else None
    server.serve(ranker, documents, arguments.host, arguments.port)


def align(arguments: Namespace) -> None:
    """Map two languages' word vectors into one space."""
    options = {name: getattr(arguments, name) for name in ("dictionary", "test", "max_words", "seed")}
    report = pairrank.align(
        arguments.source, arguments.target, arguments.langs, arguments.method, arguments.out, **options
    )
    print(json.dumps(report, indent=2))
    if report.get("converged") is False:
        raise PairrankError(f"VecMap did not converge; {arguments.out} holds its best try. Use a dictionary instead")


def _train_space(arguments: Namespace) -> None:
    if arguments.vectors:
        raise PairrankError("--vectors does not go with --method")
    if arguments.further:
        names = arguments.pairs, arguments.targets, *arguments.further
        languages = parse_language_list(arguments.langs, len(names))
        sides = [read_sentences(*own, arguments.encoding) for own in zip(names, languages, strict=True)]
    else:
        languages, sides = list(parse_languages(arguments.langs)), list(pairs_of(arguments))
    if len(set(languages)) < len(languages):
        raise PairrankError("a shared space needs different languages")
    texts = dict(zip(languages, sides, strict=True))
    ranker = pairrank.train_space(texts, arguments.method, arguments.dimensions or 300, arguments.seed)
    ranker.save(arguments.out)
    print(f"Validation MAP {ranker.validation['map']:.4f} on {ranker.validation['queries']:,} held-out pairs")
    log.info("Saved the model to %s", arguments.out)


def _sift(
    sift: "Callable[..., Counts]",
    arguments: Namespace,
    named: dict[str, str | None],
    options: dict[str, Any],
    suffix: str | None = None,
) -> "list[Counts]":
    """One file in this process, or else shards."""
    outputs = {role: name for role, name in named.items() if name}
    inputs, reading, ranker = (arguments.pairs, arguments.targets), reading_of(arguments), ranker_of(arguments)
    if is_sharded(arguments.pairs) or is_sharded(arguments.targets or "-") or arguments.cluster or arguments.work:
        from pairrank.cluster import Model
        from pairrank.sharding import sift_shards

        model = Model.of(ranker, arguments.model)
        counts = sift_shards(sift, model, inputs, reading, outputs, options, suffix, arguments.work, arguments.cluster)
    else:
        counts = [sift(ranker, *inputs, reading, **outputs, **options)]
    for own in counts:
        if own.malformed:
            log.warning("%s", own.malformed_note)
    return counts
