"""The jobs that the benchmarks run in processes of their own: `python benchmarks/jobs.py JOB ARGUMENTS`."""

import json
import sys
import time
from functools import partial

import numpy as np
import timing

from pairrank.corpus.text import read_lines


def labse_rank(precision: str, queries: str, candidates: str) -> None:
    """What `pairrank rank` does, as a user of LaBSE would do it."""
    from pairrank.embeddings.encoder import SentenceEncoder

    encoder, sides = SentenceEncoder(precision=precision), (read_lines(queries), read_lines(candidates))
    cosines = encoder.encode(sides[0]) @ encoder.encode(sides[1]).T
    for query, row in zip(sides[0], cosines, strict=True):
        for line in np.argsort(-row)[:10]:
            print(row[line], query, sides[1][line], sep="\t")


def labse_speeds(*files: str) -> None:
    from pairrank.embeddings.checkpoint import LABSE
    from pairrank.embeddings.encoder import speeds_by_precision

    print(json.dumps(speeds_by_precision(LABSE, [line for file in files for line in read_lines(file)])))


def labse_map(*files: str) -> None:
    from pairrank.embeddings.encoder import SentenceEncoder
    from pairrank.embeddings.transformer import fast_precision
    from pairrank.evaluation.metrics import mean_average_precision
    from pairrank.evaluation.retrieval import cosine_ranks

    encoder = SentenceEncoder(precision=fast_precision("cpu"))
    print(mean_average_precision(cosine_ranks(*(encoder.encode_once(read_lines(file)) for file in files))))


def loaded(job: str, sources: str, targets: str, repeats: str) -> None:
    """Seconds for `rank` or `score` in a Ranker that is already loaded."""
    import pairrank

    call, sides = getattr(pairrank.Ranker.load(), job), (read_lines(sources), read_lines(targets))
    print(timing.of_call(lambda: call(*sides), int(repeats)).seconds)


def index_latency(queries: str, folder: str) -> None:
    """The median and the 90th percentile of the seconds for one query."""
    import pairrank

    ranker, index = pairrank.Ranker.load(), pairrank.Index.load(folder)
    ranker.rank(["The first query prepares the index."], index)
    seconds = [timing.once(partial(ranker.rank, [query], index)) for query in read_lines(queries)[250::500]]
    print(json.dumps(np.percentile(seconds, [50, 90]).tolist()))


def index_recall(sources: str, targets: str, others: str | None = None) -> None:
    """How often a shortlist holds the translation, pruned and exhaustive, and the seconds of each for a query."""
    import pairrank
    from pairrank.corpus.splits import distinct_pairs
    from pairrank.ranking.shortlist import InvertedIndex, Pool

    ranker, count = pairrank.Ranker.load(), 5000
    queries, candidates = distinct_pairs(zip(read_lines(sources), read_lines(targets), strict=True))
    asked = np.random.default_rng(1).permutation(len(queries))[:count]
    pool = ranker.featurizer.prepare(list(dict.fromkeys([*candidates, *(read_lines(others) if others else ())])), 1)
    prepared, found, seconds = ranker.featurizer.prepare([queries[line] for line in asked], 0), [], []
    for is_exhaustive in (False, True):
        shortlist = Pool(prepared, InvertedIndex(pool, is_exhaustive)).shortlist
        shortlist(slice(0, 1), ranker.shortlist)
        start = time.perf_counter()
        found.append((shortlist(slice(0, len(asked)), ranker.shortlist) == asked[:, None]).any(axis=1).mean())
        seconds.append((time.perf_counter() - start) / len(asked))
    print(json.dumps([*found, *seconds]))


def labse_search(precision: str, queries: str, documents: str, answers: str) -> None:
    """What `pairrank search` does, as a user of LaBSE would do it. Prints the MRR."""
    from pairrank.embeddings.encoder import SentenceEncoder
    from pairrank.evaluation.metrics import mean_average_precision, true_ranks

    encoder = SentenceEncoder(precision=precision)
    cosines = encoder.encode(read_lines(queries)) @ encoder.encode(read_lines(documents)).T
    print(mean_average_precision(true_ranks(cosines, np.loadtxt(answers)[:, None] == np.arange(cosines.shape[1]))))


def write_tasks(data: str, folder: str) -> None:
    """The document tasks as files of queries, documents and answers."""
    from pathlib import Path

    from pairrank.corpus.classic_corpora import question_task, speech_tasks
    from pairrank.corpus.text import write_lines

    tasks = {language: question_task(Path(data, "xquad"), language) for language in ("de", "zh")}
    for name, size in (("few", 100), ("many", 1000)):
        tasks[name] = speech_tasks(Path(data, "europarl", "en-fr"), size, size * (1 if name == "few" else 5), 0)[0]
    for name, task in tasks.items():
        for part, lines in task._asdict().items():
            write_lines(Path(folder, f"{name}.{part}"), list(map(str, lines)))
    print("null")


def study_features() -> None:
    """All `study` features of 1,000 by 5,000 tagged sentences, from what `make europarl` left."""
    from dataclasses import replace

    from pairrank.corpus.parallel import in_parallel, spans
    from pairrank.evaluation.retrieval import all_pairs
    from pairrank.pipeline.run import Run
    from pairrank.pipeline.stored import featurizer_of, sentences_of

    run = Run({"dataset": "europarl"})
    featurizer = replace(featurizer_of(run, "en-de"), sources=())
    source, target = sentences_of(run, "en-de", "test", featurizer)
    assert featurizer.study
    names = featurizer.study.names
    in_parallel(lambda one: featurizer.rows(source, target, *all_pairs(one, len(target)), names).shape, spans(1000, 1))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
