"""Put together all that a pair's features need. Each side's training text gives only its own word counts."""

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.languages import parse_languages
from pairrank.corpus.tagging import Tagged
from pairrank.corpus.tokens import tokenize
from pairrank.embeddings.aligned_folder import read_mapping, read_report
from pairrank.embeddings.aligned_space import AlignedSpace, KeyedVectors
from pairrank.embeddings.alignment import METHODS
from pairrank.embeddings.spelling import Spelling
from pairrank.embeddings.vectors import Vectors
from pairrank.embeddings.word_counts import WordCounts
from pairrank.features.featurizer import Featurizer
from pairrank.features.lemma_spaces import LemmaSpaces
from pairrank.features.study import Study
from pairrank.pipeline.run import Run
from pairrank.ranking import saved


def main(run: Run, pair: str) -> None:
    languages, matching = parse_languages(pair), run.params["featurize"]["soft_matching"]
    if matching not in METHODS:
        raise PairrankError(f"featurize.soft_matching must be one of {', '.join(METHODS)}, not '{matching}'")
    vectors = tuple(KeyedVectors.of(Vectors.load(run.path("vectors", pair, f"{name}.npz"))) for name in languages)
    spaces = {method: AlignedSpace(vectors, read_mapping(run.path("alignments", pair, method))) for method in METHODS}
    lemmas = [Tagged.load(run.path("tags", pair, f"train.{language}.npz")).lemmas for language in languages]
    study = Study(tuple(languages), tuple(run.fetched(pair, "taggers")), LemmaSpaces.of(list(spaces.values()), lemmas))
    if not read_report(run.path("alignments", pair, matching)).get("converged", True):
        matching = "procrustes"
    texts = [tokenize(side) for side in run.split(pair, "train")]
    featurizer = Featurizer((spaces[matching].centred_on(texts), Spelling()), WordCounts.of(texts), study)
    saved.save(featurizer, run.path("featurizers", pair))
