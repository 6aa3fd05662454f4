"""Fit one linear SVM on labelled texts in any languages."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.tokens import tokenize
from pairrank.embeddings.random_indexing import RandomIndexing
from pairrank.embeddings.terms import Vocabulary
from pairrank.ranking.ranker import Ranker
from pairrank.ranking.topics import TopicClassifier

STEM_LENGTH = 5


def train_classifier(
    texts: Iterable[str], labels: Iterable[str], method: str = "lri", dimensions: int = 100_000, seed: int = 0
) -> TopicClassifier:
    """The `method` is "lri", for Lightweight Random Indexing, or "vectors", for the default model's word vectors.

    Rows with a blank text or label are left out.
    """
    from sklearn.svm import LinearSVC

    rows = [(text, label) for text, label in zip(texts, labels, strict=True) if text.strip() and label.strip()]
    if len({label for _, label in rows}) < 2:
        raise PairrankError("training a classifier needs texts with at least two different labels")
    texts, labels = zip(*rows, strict=True)
    model = TopicClassifier((), np.empty(0), np.empty(0))
    if method == "vectors":
        model = replace(model, featurizer=Ranker.load().featurizer)
    elif method == "lri":
        vocabulary = Vocabulary.of([tokens := tokenize(texts)], STEM_LENGTH)
        indexing = RandomIndexing(n_components=dimensions, random_state=seed).fit([vocabulary.counts(tokens)])
        model = replace(model, vocabulary=vocabulary, indexing=indexing)
    else:
        raise PairrankError(f"unknown method '{method}': choose lri or vectors")
    svm = LinearSVC(class_weight="balanced", random_state=seed).fit(model.rows(texts), labels)
    # For two classes, scikit-learn keeps only the second one's margin.
    signs = np.array([-1, 1] if len(svm.classes_) == 2 else [1], np.float32)
    weights, biases = (own.astype(np.float32) * signs for own in (svm.coef_.T, svm.intercept_))
    return replace(model, labels=tuple(svm.classes_.tolist()), weights=np.ascontiguousarray(weights), biases=biases)
