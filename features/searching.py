"""Queries and passages as `search` reads them. Where a few words must find a document, Chinese needs more help."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from pairrank.corpus.ideographs import ideographs_among, with_ideograph_runs
from pairrank.corpus.tokens import Tokens
from pairrank.corpus.words import Words
from pairrank.embeddings.name_sounds import NameSounds
from pairrank.embeddings.similarity import UNIT, quantise
from pairrank.embeddings.token_table import TokenTable
from pairrank.features.featurizer import Featurizer
from pairrank.features.sentences import Sentences

# Chosen on FLORES valid: a lone ideograph needs a higher cosine than other words, and a run a lower one.
_LONE_FLOOR, _RUN_FLOOR = 0.04, -0.025


def for_search(featurizer: Featurizer, texts: Sequence[str], tokens: Tokens, side: int) -> Sentences:
    tokens = with_ideograph_runs(tokens)
    sentences = replace(featurizer, study=None).prepare(texts, side, tokens=tokens)
    own = np.flatnonzero(ideographs_among(tokens.words))
    if featurizer.table and len(own) and sentences.codes[featurizer.sources.index(featurizer.table)] is sentences.dense:
        dense, is_lone = sentences.dense, np.diff(tokens.words.starts)[own] == 1
        # What all ideographs have in common adds up in a run, and would drown its meaning.
        centre = _ideograph_centre(featurizer.table) * np.sqrt(
            np.diff(tokens.words.starts)[own, None], dtype=np.float32
        )
        dense.vectors[own] = quantise(dense.vectors[own] - centre)
        dense.floors[own] += np.where(is_lone, _LONE_FLOOR, _RUN_FLOOR) * UNIT**2
    return replace(sentences, codes=[*sentences.codes, NameSounds().encode(tokens.words, side)])


@cache
def _ideograph_centre(table: TokenTable) -> np.ndarray:
    words = Words.of(list(map(chr, range(0x4E00, 0x9FA6, 4))))
    vectors = table.encode(words, 0).floats()
    return np.asarray(vectors.sum(axis=0) / max(vectors.any(axis=1).sum(), 1), np.float32)
