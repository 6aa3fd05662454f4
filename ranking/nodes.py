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

_MOST_CLUSTERS, _MOST_CATEGORIES = 6, 10
_HITS_A_CLUSTER = 4
_LABEL_WORDS = 3
_STEM_LENGTH = 7
_SHARPNESS = 8


class Nodes(NamedTuple):
    """`affinities` go by hit and node, and a hit's add up to at most 1."""

    labels: list[str]
    affinities: np.ndarray


def category_nodes(categories: Sequence[str]) -> Nodes:
    labels = [label for label, _ in Counter(filter(None, categories)).most_common(_MOST_CATEGORIES)]
    return Nodes(labels, np.array([[own == label for label in labels] for own in categories], float))


def cluster_nodes(ranker: Ranker, texts: Sequence[str]) -> Nodes:
    """k-means in the hits' own latent space. A label holds the words that set a cluster apart."""
    from sklearn.cluster import KMeans

    featurizer, nothing = ranker.featurizer, Nodes([], np.empty((len(texts), 0)))
    tokens = with_ideograph_runs(featurizer.tokenize([text[:MAX_CHARACTERS] for text in texts]))
    vocabulary = Vocabulary.of([tokens], _STEM_LENGTH, fewest=2)
    if len(texts) < 3 or not len(vocabulary):
        return nothing
    counts, terms = vocabulary.counts(tokens), Words.of(vocabulary.words)
    # Among a few hits, small words and numbers can be as rare as the topics' own.
    weights = np.square(featurizer.weights.weigh(terms, int(not ranker.backwards))[0]) if not ranker.space else 1
    space = Space(n_components=3 * _MOST_CLUSTERS)
    is_telling = (terms.shapes != NUMBER) & (np.bincount(counts.indices, minlength=len(vocabulary)) > 1)
    rows = space.weighted(counts, space.term_weights(counts) * weights * is_telling).toarray()
    centred = rows - rows.mean(axis=0)
    places = unit_rows(centred @ np.linalg.svd(centred, full_matrices=False)[2][: space.n_components].T)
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
