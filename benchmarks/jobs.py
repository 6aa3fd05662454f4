"""The jobs that `speed.py` runs in processes of their own: `python benchmarks/jobs.py JOB ARGUMENTS`."""

import json
import sys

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
