"""Read each language's word vectors, or train them on its side of the training text."""

from pairrank.corpus.languages import parse_languages
from pairrank.embeddings.vectors import read_vectors, train_vectors
from pairrank.pipeline.run import Run


def main(run: Run, pair: str) -> None:
    sides = zip(parse_languages(pair), run.fetched(pair, "vectors"), run.split(pair, "train"), strict=True)
    for language, name, text in sides:
        vectors = read_vectors(name, run.params["embed"]["max_words"]) if name else train_vectors(text, run.seed)
        vectors.save(run.folder("vectors", pair) / f"{language}.npz")
