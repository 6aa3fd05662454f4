"""The Ranker: a model, and all that users ask of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pairrank.corpus.documents import Documents
from pairrank.corpus.errors import PairrankError
from pairrank.corpus.languages import TABLE_LANGUAGES, Languages, parse_languages
from pairrank.corpus.limits import MINING_THRESHOLD, THRESHOLD, checked_pairs, checked_sentences
from pairrank.features.featurizer import Featurizer
from pairrank.ranking import saved
from pairrank.ranking.checker import Checker
from pairrank.ranking.classifiers import Classifier, probability
from pairrank.ranking.index import DocumentIndex, Index
from pairrank.ranking.index_files import check_language
from pairrank.ranking.mining import MinedPair, Nearest, mutual_pairs, nearest
from pairrank.ranking.scorer import Scorer
from pairrank.ranking.space_scorer import SpaceScorer

if TYPE_CHECKING:
    from pairrank.embeddings.shared_space import SharedSpace
    from pairrank.ranking.explanations import Explanation
    from pairrank.ranking.reranker import Reranker

DEFAULT_MODEL = Path(__file__).with_name("default_model")


class Match(NamedTuple):
    """`candidate` is a place in the list that was ranked, from 0."""

    candidate: int
    score: float


@dataclass(frozen=True, eq=False)
class Ranker:
    """Scores sentence pairs and ranks candidate translations.

    `languages` are those it was trained for, or None if it serves any two of the token table's. `shortlist`
    is how many candidates of a pool reach the classifier. With `weighs_by_pool`, `rank` fits word weights to
    the candidates. The `checker` gives scores and reasons; without one, the classifier's score stands. With a
    `space`, the classifier's one feature is the similarity there, and any two of its languages can be asked for.
    """

    featurizer: Featurizer
    classifier: Classifier
    languages: tuple[str, str] | None
    shortlist: int
    weighs_by_pool: bool
    validation: dict[str, Any] = field(default_factory=dict)
    checker: Checker | None = None
    space: "SharedSpace | None" = None
    asked_for: tuple[str, str] | None = field(default=None, metadata={"saved": False})
    backwards: bool = field(default=False, metadata={"saved": False})
    reranker: "Reranker | None" = field(default=None, metadata={"saved": False})

    @classmethod
    def load(
        cls,
        model: str | Path | None = None,
        langs: str | tuple[str, str] | None = None,
        table: str | Path | None = None,
        rerank: str | Path | None = None,
    ) -> "Ranker":
        """Open a model folder, or the default model.

        `langs` is checked against the model, which also works the other way round. `table` is a folder with
        LaBSE's files, to read instead of downloading them. `rerank` names a transformer that settles the rankings
        which are in doubt.
        """
        ranker = saved.load(DEFAULT_MODEL if model is None else Path(model))
        if not isinstance(ranker, cls):
            raise PairrankError(f"{model} does not hold a ranker")
        if table is not None and ranker.featurizer.table:
            if not Path(table).is_dir():
                raise PairrankError(f"the table folder {table} does not exist")
            ranker.featurizer.table.folder = Path(table)
        if langs is not None:
            ranker = ranker.for_languages(langs)
        if rerank is None:
            return ranker
        from pairrank.ranking.reranker import Reranker  # it brings torch

        return replace(ranker, reranker=Reranker.load(rerank, None if langs is None else parse_languages(langs)))

    def save(self, folder: str | Path) -> None:
        """Write the model. An older model there is replaced once this one is whole; anything else is refused."""
        saved.save(self, Path(folder))

    def for_languages(self, langs: str | tuple[str, str]) -> "Ranker":
        wanted = parse_languages(langs)
        if self.languages is None:
            for language in wanted:
                if language not in TABLE_LANGUAGES:
                    raise PairrankError(
                        f"the default model does not know the language '{language}': make one with 'pairrank train'"
                    )
            return replace(self, asked_for=wanted, backwards=False)
        if self.space:
            if not set(wanted) <= set(self.space.languages):
                raise PairrankError(f"this model is for {', '.join(self.space.languages)}, not for {wanted}")
            return replace(self, languages=wanted, backwards=False)
        if wanted not in (self.languages, self.languages[::-1]):
            raise PairrankError(f"this model is for {Languages(*self.languages)}, not for {wanted}")
        return replace(self, backwards=wanted != self.languages)

    @property
    def scorer(self) -> Scorer:
        languages = self.languages or self.asked_for or (None, None)
        parts = self.featurizer, self.classifier, self.checker, languages, self.weighs_by_pool, self.backwards
        return SpaceScorer(*parts, self.space) if self.space else Scorer(*parts)

    @property
    def target_language(self) -> str | None:
        return self.scorer.languages[not self.backwards]

    def reversed(self) -> "Ranker":
        """The same model, with its sources as targets."""
        return replace(self, backwards=not self.backwards)

    def score(self, sources: Iterable[str], targets: Iterable[str]) -> np.ndarray:
        """For each pair, from that pair alone, the probability that it is a translation. A blank side gives 0."""
        return probability(self.scorer.log_odds(*checked_pairs(sources, targets)))

    def explain(
        self, sources: Iterable[str], targets: Iterable[str], below: float = THRESHOLD, links: bool = True
    ) -> "list[Explanation]":
        """For each pair its score, the faults that lower it, and its word links and marked words.

        A pair that scores `below` this has a reason even if no fault stands out.
        """
        from pairrank.ranking.explanations import explanations

        read = partial(explanations, backwards=self.backwards, below=below, with_links=links)
        return [own for batch in self.scorer.examine(*checked_pairs(sources, targets), read) for own in batch]

    def sift(
        self, sources: Iterable[str], targets: Iterable[str], threshold: float = THRESHOLD
    ) -> "dict[int, Explanation]":
        """The places of the pairs that score below the `threshold`, with their scores and reasons."""
        from pairrank.ranking.explanations import rejections

        read = partial(rejections, backwards=self.backwards, below=threshold)
        batches = self.scorer.examine(*checked_pairs(sources, targets), read)
        return {place: own for place, own in enumerate(chain.from_iterable(batches)) if own}

    def mine(
        self,
        sources: Iterable[str],
        targets: Iterable[str],
        threshold: float = MINING_THRESHOLD,
        search: Nearest = nearest,
    ) -> list[MinedPair]:
        """The translations in two lists where most sentences may have none: one to one, the surest first.

        A cluster brings its own `search`.
        """
        sides = checked_sentences(sources, "sources"), checked_sentences(targets, "targets")
        return [pair for pair in mutual_pairs(self, *sides, search) if pair.score >= threshold]

    def index(self, candidates: Iterable[str]) -> Index:
        """Make candidates ready for many calls of `rank`, or for `Index.save`."""
        index = Index.of(checked_sentences(candidates, "candidates"), self.target_language)
        index.candidates.tokens(self.featurizer)
        return index

    def rank(self, queries: Iterable[str], candidates: Iterable[str] | Index, top: int = 10) -> list[list[Match]]:
        """For each query its `top` best candidates. Equal ones keep their order, and blank ones are left out."""
        _check_top(top)
        queries = checked_sentences(queries, "queries")
        if not isinstance(candidates, Index):
            candidates = Index.of(checked_sentences(candidates, "candidates"), None)
        check_language(candidates.language, self.target_language)
        chosen, log_odds = self.nearest(queries, candidates.candidates, top)
        return [
            [Match(line, scores[place]) for place, line in candidates.lines_of(row[:found], top)]
            for row, scores, found in zip(
                chosen.tolist(), probability(log_odds).tolist(), np.isfinite(log_odds).sum(axis=1), strict=True
            )
        ]

    def rank_lists(
        self, sources: Iterable[str], lists: Iterable[Iterable[str]], top: int | None = None
    ) -> list[list[Match]]:
        """Rank each source's own candidates, all of them unless `top` is given."""
        _check_top(top)
        sources = checked_sentences(sources, "sources")
        own_lists = [checked_sentences(own, f"candidates of source {number}") for number, own in enumerate(lists, 1)]
        if len(sources) != len(own_lists):
            raise PairrankError(f"unequal counts: {len(sources):,} sources and {len(own_lists):,} lists")
        repeated = [source for source, own in zip(sources, own_lists, strict=True) for _ in own]
        log_odds = self.scorer.ranking_log_odds(repeated, [candidate for own in own_lists for candidate in own])
        bounds = list(pairwise(accumulate(map(len, own_lists), initial=0)))
        if self.reranker:
            self.reranker.revise(sources, own_lists, [log_odds[start:end] for start, end in bounds])
        odds, scores = log_odds.tolist(), probability(log_odds).tolist()
        return [
            [
                Match(pair - start, scores[pair])
                for pair in sorted(range(start, end), key=odds.__getitem__, reverse=True)[:top]
            ]
            for start, end in bounds
        ]

    def index_documents(self, documents: Iterable[str] | Documents) -> DocumentIndex:
        """Make documents ready for many calls of `search`, or for `DocumentIndex.save`."""
        if not isinstance(documents, Documents):
            documents = Documents.of(checked_sentences(documents, "documents", None))
        index = DocumentIndex.of(documents, self.target_language)
        index.passages.tokens(self.featurizer)
        return index

    def search(
        self, queries: Iterable[str], documents: Iterable[str] | Documents | DocumentIndex, top: int = 10
    ) -> list[list[Match]]:
        """For each query its `top` best documents, less those that match nothing. Both may be of any length."""
        _check_top(top)
        queries = checked_sentences(queries, "queries", None)
        index = documents if isinstance(documents, DocumentIndex) else self.index_documents(documents)
        check_language(index.language, self.target_language)
        chosen, scores = self.scorer.search_documents(queries, index, top)
        return [
            [Match(*hit) for hit in zip(*own, strict=True) if hit[1] > 0]
            for own in zip(chosen.tolist(), scores.tolist(), strict=True)
        ]

    def nearest(self, queries: Sequence[str], candidates: Sequence[str], top: int) -> tuple[np.ndarray, np.ndarray]:
        """`rank` as arrays, for distinct candidates: places and log-odds, with -inf where a side is blank."""
        search = partial(self.reranker.search, self.scorer.search) if self.reranker else self.scorer.search
        chosen, log_odds = search(queries, candidates, max(top, self.shortlist))
        return chosen[:, :top], log_odds[:, :top]


def _check_top(top: int | None) -> None:
    if top is not None and top < 1:
        raise PairrankError(f"top must be at least 1, not {top}")
