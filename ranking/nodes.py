"""Labelled nodes among a search's hits, as in SearchPoint: clusters of their words, or their own categories."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pairrank.corpus.ideographs import with_ideograph_runs
from pairrank.corpus.limits import MAX_CHARACTERS
from pairrank.corpus.words import NUMBER, Words
from pairrank.embeddings.mapping import unit_rows
from pairrank.embeddings.spaces import Space
from pairrank.embeddings.terms import Vocabulary
from pairrank.ranking.ranker import Ranker
from pairrank.ranking.topics import mean_vectors

_MOST_CLUSTERS, _MOST_CATEGORIES = 6, 10
_HITS_A_CLUSTER = 4
_LABEL_WORDS = 3
_STEM_LENGTH = 7
_SHARPNESS = 8
_SMALL_WORD_RARITY = 5


class Nodes(NamedTuple):
    """`affinities` go by hit and node, and a hit's add up to at most 1."""

    labels: list[str]
    affinities: np.ndarray


def category_nodes(categories: Sequence[str]) -> Nodes:
    labels = [label for label, _ in Counter(filter(None, categories)).most_common(_MOST_CATEGORIES)]
    return Nodes(labels, np.array([[own == label for label in labels] for own in categories], float))


def cluster_nodes(ranker: Ranker, texts: Sequence[str]) -> Nodes:
    """k-means along the hits' main axes. A label holds the words that set a cluster apart."""
    from sklearn.cluster import KMeans

    featurizer, nothing = ranker.featurizer, Nodes([], np.empty((len(texts), 0)))
    texts = [text[:MAX_CHARACTERS] for text in texts]
    tokens = with_ideograph_runs(featurizer.tokenize(texts))
    vocabulary = Vocabulary.of([tokens], _STEM_LENGTH, fewest=2)
    if len(texts) < 3 or not len(vocabulary):
        return nothing
    counts, terms = vocabulary.counts(tokens), Words.of(vocabulary.words)
    space, weights = Space(), (terms.shapes != NUMBER) * (np.bincount(counts.indices, minlength=len(terms)) > 1) * 1.0
    side = int(not ranker.backwards)
    if not ranker.space:  # among a few hits, small words can be as rare as a topic's own
        weights *= np.maximum(featurizer.weights.weigh(terms, side)[0] - _SMALL_WORD_RARITY, 0.01)
    rows = space.weighted(counts, space.term_weights(counts) * weights).toarray()
    centred = rows - rows.mean(axis=0)
    # Short texts share few words, so where the model has vectors, those say which are alike.
    spread = mean_vectors(featurizer, texts) if featurizer.table else rows
    spread = spread - spread.mean(axis=0)
    places = unit_rows(spread @ np.linalg.svd(spread, full_matrices=False)[2][: 2 * _MOST_CLUSTERS].T)
    count = min(max(len(texts) // _HITS_A_CLUSTER, 2), _MOST_CLUSTERS, len(np.unique(places.round(2), axis=0)))
    if count < 2:
        return nothing
    clusters = KMeans(count, n_init=4, random_state=0).fit(places)
    order = list(dict.fromkeys(clusters.labels_.tolist()))  # by their best hits
    labels = []
    for cluster in order:
        own = clusters.labels_ == cluster
        telling = np.argsort(-centred[own].mean(axis=0) * (rows[own] > 0).mean(axis=0), kind="stable")[:_LABEL_WORDS]
        labels.append(", ".join(vocabulary.words[term] for term in telling))
    closeness = np.exp(_SHARPNESS * places @ unit_rows(clusters.cluster_centers_[order]).T)
    return Nodes(labels, closeness / closeness.sum(axis=1, keepdims=True))
