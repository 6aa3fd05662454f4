"""Fit the model that ships in the package: the token table's projection, and the classifier and checker on top."""

import logging
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from pairrank.corpus.parallel import spans
from pairrank.corpus.splits import Corpus, take
from pairrank.corpus.storage import cache_folder
from pairrank.embeddings.checkpoint import Checkpoint
from pairrank.embeddings.spelling import Spelling
from pairrank.embeddings.token_table import TokenTable
from pairrank.features.featurizer import Featurizer
from pairrank.ranking.ranker import Ranker
from pairrank.training.checker import fit_checker, sample_of
from pairrank.training.distortions import distort
from pairrank.training.lists import SHORTLIST, training_lists
from pairrank.training.network import fit_network
from pairrank.training.projection import fit_token_table
from pairrank.training.tuning import tune_token_table

log = logging.getLogger(__name__)

_POOL = 5000
_RUN, _RUNS = 100, 80
# The pools take these in turn; seven, so that each meets both directions.
_DISTORTIONS: tuple[dict[str, float], ...] = (
    {},
    {"short_words_lost": 0.7, "words_garbled": 0.15},
    {},
    {"reordered": 0.8},
    {},
    {"reordered": 0.5, "short_words_lost": 0.7, "words_garbled": 0.15},
    {},
)


def fit_table(
    checkpoint: Checkpoint, repository: str, revision: str, corpora: Sequence[Corpus], steps: int, seed: int = 0
) -> TokenTable:
    log.info("Fitting the table's projection")
    first = fit_token_table(checkpoint, repository, revision, corpora)
    tuned = tune_token_table(first, checkpoint, _pools(corpora, 2 * _POOL), steps, seed)
    shutil.rmtree(cache_folder() / first.cache_entry)
    return tuned


def fit_default(table: TokenTable, corpora: Sequence[Corpus], steps: int, seed: int = 0) -> Ranker:
    """A ranker for any two of the table's languages, in either direction. `corpora` hold no repeats."""
    log.info("Fitting the classifier")
    featurizer = Featurizer((table, Spelling()), table)
    random = np.random.default_rng(seed)
    lists = []
    for number, (sources, targets) in enumerate(_pools(corpora, _POOL)):
        sides = [sources, distort(targets, seed + number, **_DISTORTIONS[number % len(_DISTORTIONS)])]
        queries, candidates = sides[::-1] if number % 2 else sides
        lists.append(training_lists(featurizer, queries, candidates, random))
    network = fit_network(np.concatenate(lists), featurizer.names, steps, seed)
    return Ranker(featurizer, network, None, SHORTLIST, weighs_by_pool=True)


def with_checker(ranker: Ranker, corpora: Mapping[str, Corpus], steps: int, seed: int = 0) -> Ranker:
    """`corpora` go by target language, and have English sources. Part of each is used the other way round."""
    log.info("Fitting the checker")
    samples = []
    for language, corpus in corpora.items():
        runs = spans(len(corpus[0]), _RUN)
        spread = [line for run in runs[:: max(len(runs) // _RUNS, 1)][:_RUNS] for line in range(run.start, run.stop)]
        forwards, backwards = (take(corpus, lines) for lines in np.split(np.array(spread), [2 * len(spread) // 3]))
        samples.append(sample_of(ranker, forwards, ("en", language)))
        samples.append(sample_of(ranker, (backwards[1], backwards[0]), (language, "en")))
    return replace(ranker, checker=fit_checker(samples, steps, seed))


def _pools(corpora: Sequence[Corpus], size: int) -> list[Corpus]:
    """Runs of neighbouring sentences, which are each other's hardest rivals."""
    return [
        (sources[run], targets[run])
        for sources, targets in corpora
        for run in spans(len(sources), -(-len(sources) // -(-len(sources) // size)))
    ]
