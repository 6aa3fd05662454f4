"""Each classic method against its formula, worked out densely on a small case."""

import numpy as np
import pytest
from scipy import linalg, sparse
from scipy.optimize import minimize
from scipy.spatial.distance import cdist
from scipy.stats import entropy, spearmanr
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from pairrank import PairrankError
from pairrank.corpus.tokens import tokenize
from pairrank.embeddings.cl_lsi import CrossLanguageLSI
from pairrank.embeddings.mds import AnchorMDS
from pairrank.embeddings.multiview_cca import MultiviewCCA
from pairrank.embeddings.random_indexing import RandomIndexing
from pairrank.embeddings.terms import Vocabulary
from support import SOURCES


def counts_of(documents, views, terms=12, seed=0):
    """Views that share four topics, each with terms of its own."""
    random = np.random.default_rng(seed)
    topics = random.dirichlet([0.3] * 4, documents)
    own = [random.poisson(30 * topics @ random.dirichlet([0.5] * terms, 4) + 0.3) for _ in range(views)]
    return [np.pad(rows, ((0, 0), (view * terms, (views - 1 - view) * terms))) for view, rows in enumerate(own)]


def as_views(dense):
    return [sparse.csr_array(own.astype(np.float32)) for own in dense]


def log_entropy(train, rows):
    weights = 1 - entropy(train + 1e-300) / np.log(len(train) + 1)
    return normalize(np.log1p(rows) * weights * train.any(axis=0))


def test_counts_are_scikit_learns():
    texts = [*SOURCES[:30], "", "Bafu BAFU, bafu!"]
    vocabulary, reference = Vocabulary.of([tokenize(texts)]), CountVectorizer(token_pattern=r"\w+").fit(texts)
    columns = [reference.vocabulary_[word.lower()] for word in vocabulary.words]
    assert sorted(columns) == list(range(len(reference.vocabulary_)))
    assert (vocabulary.counts(tokenize(texts)).toarray() == reference.transform(texts).toarray()[:, columns]).all()


@pytest.mark.parametrize("documents", [40, 2600])
def test_lsi_is_the_truncated_svd_of_the_combined_documents(documents):
    dense = counts_of(documents, 2)
    axes = np.linalg.svd(log_entropy(sum(dense), sum(dense)), full_matrices=False)[2][:4].T
    space = CrossLanguageLSI(n_components=4).fit(views := as_views(dense))
    expected = [log_entropy(sum(dense), own[:9]) @ axes for own in dense]
    found = [space.transform(own[:9], view) for view, own in enumerate(views)]
    assert found[0] @ found[1].T == pytest.approx(expected[0] @ expected[1].T, abs=1e-3)


@pytest.mark.parametrize("cross_lingual", [True, False])
def test_mds_places_a_document_at_m_times_the_inverse_of_d_times_its_distances(cross_lingual):
    dense = counts_of(30, 2, terms=40)
    space = AnchorMDS(n_components=3, cross_lingual=cross_lingual).fit(as_views(own[:10] for own in dense))
    rows = [own * np.log(11 / np.maximum((own[:10] > 0).sum(axis=0), 1)) * own[:10].any(axis=0) for own in dense]
    anchors = rows[not cross_lingual][:10]
    projection = space.map_.T @ np.linalg.pinv(cdist(anchors, anchors, "cosine"))
    expected = cdist(rows[0][10:], rows[0][:10], "cosine") @ projection.T
    assert space.transform(as_views(dense)[0][10:], 0) == pytest.approx(expected, abs=2e-3)


def test_a_metric_map_keeps_distances_and_a_non_metric_one_their_order():
    dense = counts_of(25, 1, terms=40)
    distances = cdist(*[dense[0] * np.log(26 / np.maximum((dense[0] > 0).sum(axis=0), 1))] * 2, "cosine").ravel()
    maps = [AnchorMDS(n_components=2, metric=own, map_view=0).fit(as_views(dense)).map_ for own in (True, False)]
    metric, ordinal = (cdist(own, own).ravel() for own in maps)
    least = minimize(
        lambda flat: np.square(cdist(*[flat.reshape(-1, 2)] * 2).ravel() - distances).sum(), maps[0].ravel()
    )
    assert np.square(metric - distances).sum() == pytest.approx(least.fun, rel=0.05)
    assert spearmanr(ordinal, distances)[0] > spearmanr(metric, distances)[0] + 0.01


def covariances(dense, ridge):
    rows = [log_entropy(own, own)[:, own.any(axis=0)] for own in dense]
    rows, kappa = [own - own.mean(axis=0) for own in rows], ridge / (len(rows[0]) + ridge)
    crossed = [[one.T @ other / len(one) for other in rows] for one in rows]
    return crossed, [(1 - kappa) * own[at] + kappa * np.eye(len(own[at])) for at, own in enumerate(crossed)]


def test_two_views_agree_with_the_generalised_eigenproblem():
    dense = counts_of(200, 2)
    crossed, regularised = covariances(dense, 0.5)
    between = np.block([[0 * crossed[0][0], crossed[0][1]], [crossed[1][0], 0 * crossed[1][1]]])
    values, vectors = (own[..., ::-1][..., :3] for own in linalg.eigh(between, linalg.block_diag(*regularised)))
    space = MultiviewCCA(n_components=3, ridge=0.5, max_iter=300).fit(as_views(dense))
    assert space.correlations_ == pytest.approx(values, abs=1e-3)
    found = np.vstack(space.components_) / np.sqrt(2)
    assert found * np.sign((found * vectors).sum(axis=0)) == pytest.approx(vectors, abs=0.02)


def test_three_views_reach_a_fixed_point_of_horsts_step_with_uncorrelated_directions():
    dense = counts_of(200, 3)
    crossed, regularised = covariances(dense, 1)
    directions = MultiviewCCA(n_components=3, max_iter=200).fit(as_views(dense)).components_
    for view, own in enumerate(directions):
        assert own.T @ regularised[view] @ own == pytest.approx(np.eye(3), abs=1e-3)
        pull = sum(crossed[view][other] @ directions[other][:, 0] for other in range(3) if other != view)
        step = np.linalg.solve(regularised[view], pull)
        assert step / np.sqrt(step @ regularised[view] @ step) == pytest.approx(own[:, 0], abs=0.01)


@pytest.mark.parametrize("k", [2, 10])
def test_a_random_index_is_the_sum_of_its_terms_vectors_and_keeps_cosines(k):
    dense = counts_of(20, 2, terms=60)
    space = RandomIndexing(n_components=4000, k=k).fit(views := as_views(dense))
    vectors = space.term_vectors().toarray() * np.sqrt(k)
    assert {((own > 0.99).sum(), (own < -0.99).sum(), (own != 0).sum()) for own in vectors} == {(k // 2, k // 2, k)}
    rows = normalize(dense[0] * np.log(41 / np.maximum((np.vstack(dense) > 0).sum(axis=0), 1)))
    found = space.transform(views[0]).toarray()
    assert found == pytest.approx(rows @ vectors / np.sqrt(k), abs=1e-5)
    assert found @ found.T == pytest.approx(rows @ rows.T, abs=0.08)


@pytest.mark.parametrize("kind", [CrossLanguageLSI, AnchorMDS, MultiviewCCA, RandomIndexing])
def test_each_is_a_scikit_learn_estimator_that_takes_too_few_and_repeated_documents(kind):
    views = as_views(np.tile(own, (3, 1)) for own in counts_of(4, 2))
    space = clone(kind(n_components=5)).set_params(n_components=50)
    places = space.fit(views).transform(views[1], 1)
    assert np.isfinite(places.sum())
    assert (places.shape[0], clone(space).get_params()) == (12, kind(n_components=50).get_params())
    with pytest.raises(PairrankError, match="no setting 'size'"):
        space.set_params(size=3)
