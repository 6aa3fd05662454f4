"""The figures of the study "Cross-Lingual Information Retrieval" (Bui, Langenbahn and Sabel 2021).

They are MAP over 100 queries against 5,000 candidates, on the official Europarl v7.
"""

from collections.abc import Iterable

UNSUPERVISED_VALID = {
    "procrustes_mean_cosine": 0.4833,
    "procrustes_tfidf_cosine": 0.5509,
    "procrustes_jaccard": 0.7515,
    "bootstrap_mean_cosine": 0.4417,
    "bootstrap_tfidf_cosine": 0.5309,
    "bootstrap_jaccard": 0.7376,
    "vecmap_mean_cosine": 0.5721,
    "vecmap_tfidf_cosine": 0.6234,
    "vecmap_jaccard": 0.7366,
}

# With all features, after forward selection, and after grid search.
CLASSIFIERS_VALID = {
    "naive_bayes": (0.3244, 0.8068, 0.8068),
    "logistic_regression": (0.6661, 0.8321, 0.8323),
    "xgboost": (0.7100, 0.8330, 0.8357),
    "mlp": (0.6198, 0.8477, 0.8477),
}

DOCUMENTS = {
    "vecmap_jaccard": "0.1181",
    "naive_bayes": "0.0003",
    "logistic_regression": "0.0079",
    "xgboost": "0.0022",
    "mlp": "0.0004",
}
# All features, those selected, and how many of these are embedding-based and text-based.
SUBSET_SIZES = {
    "naive_bayes": (97, 12, 4, 8),
    "logistic_regression": (97, 14, 7, 7),
    "xgboost": (97, 8, 3, 5),
    "mlp": (97, 9, 5, 4),
}

TEST = {
    ranker: dict(zip(("en-de", "en-it", "en-pl"), figures, strict=True))
    for ranker, figures in {
        "vecmap_jaccard": (0.7778, 0.7945, 0.7752),
        "naive_bayes/study/final": (0.8128, 0.7947, 0.8242),
        "logistic_regression/study/final": (0.8367, 0.8311, 0.8381),
        "xgboost/study/final": (0.8431, 0.8686, 0.8665),
        "mlp/study/final": (0.8459, 0.8725, 0.8691),
        "downsampled": (0.9287, 0.8849, 0.9235),
        "weighted": (0.9351, 0.9040, 0.9155),
    }.items()
}
# The study gave these two only on valid.
TEST |= {"layer 1 cosine": {"en-de": 0.0355}, "layer 12 cosine": {"en-de": 0.0060}}


def table_cell(ranker: str, pairs: Iterable[str]) -> str | None:
    figures = [TEST.get(ranker, {}).get(pair) for pair in pairs]
    return " / ".join(f"{value:.4f}" if value else "–" for value in figures) if any(figures) else None
