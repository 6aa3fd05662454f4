"""The Ranker: text, word similarities, shortlist, pair features, classifier."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.languages import TABLE_LANGUAGES, Languages, parse_languages
from pairrank.corpus.limits import checked_pairs, checked_sentences
from pairrank.corpus.parallel import in_parallel, spans
from pairrank.features.featurizer import Featurizer
from pairrank.features.sentences import Sentences
from pairrank.ranking import saved
from pairrank.ranking.classifiers import Classifier, probability
from pairrank.ranking.shortlist import Pool

if TYPE_CHECKING:
    from pairrank.ranking.reranker import Reranker

DEFAULT_MODEL = Path(__file__).with_name("default_model")

_PAIRS_AT_ONCE = 8192
_WORTH_A_THREAD = 1000


class Match(NamedTuple):
    """`candidate` is a place in the list that was ranked, from 0."""

    candidate: int
    score: float


@dataclass(frozen=True, eq=False)
class Ranker:
    """Scores sentence pairs and ranks candidate translations.

    `languages` are those it was trained for, or None if it serves any two of the token table's. `shortlist`
    is how many candidates of a pool reach the classifier. With `weighs_by_pool`, `rank` fits word weights to
    the candidates.
    """

    featurizer: Featurizer
    classifier: Classifier
    languages: tuple[str, str] | None
    shortlist: int
    weighs_by_pool: bool
    validation: dict[str, Any] = field(default_factory=dict)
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
            return self
        if wanted not in (self.languages, self.languages[::-1]):
            raise PairrankError(f"this model is for {Languages(*self.languages)}, not for {wanted}")
        return replace(self, backwards=wanted != self.languages)

    def score(self, sources: Iterable[str], targets: Iterable[str]) -> np.ndarray:
        """For each pair, from that pair alone, the probability that it is a translation. A blank side gives 0."""
        return probability(self.log_odds(*checked_pairs(sources, targets)))

    def rank(self, queries: Iterable[str], candidates: Iterable[str], top: int = 10) -> list[list[Match]]:
        """For each query its `top` best candidates. Equal ones keep their order, and blank ones are left out."""
        _check_top(top)
        queries, candidates = (checked_sentences(queries, "queries"), checked_sentences(candidates, "candidates"))
        lines_of: dict[str, list[int]] = {}
        for line, candidate in enumerate(candidates):
            lines_of.setdefault(candidate.strip(), []).append(line)
        lines_of.pop("", None)
        lines = list(lines_of.values())
        chosen, log_odds = self.search(queries, list(lines_of), top)
        return [
            [
                Match(line, score)
                for candidate, score in zip(row[:found], scores, strict=False)
                for line in lines[candidate][:top]
            ][:top]
            for row, scores, found in zip(
                chosen.tolist(), probability(log_odds).tolist(), np.isfinite(log_odds).sum(axis=1), strict=True
            )
        ]

    def rank_lists(
        self, sources: Iterable[str], lists: Iterable[Iterable[str]], top: int | None = None
    ) -> list[list[Match]]:
        """Rank each source's own candidates, all of them unless `top` is given, by `score`."""
        _check_top(top)
        sources = checked_sentences(sources, "sources")
        own_lists = [checked_sentences(own, f"candidates of source {number}") for number, own in enumerate(lists, 1)]
        if len(sources) != len(own_lists):
            raise PairrankError(f"unequal counts: {len(sources):,} sources and {len(own_lists):,} lists")
        repeated = [source for source, own in zip(sources, own_lists, strict=True) for _ in own]
        log_odds = self.log_odds(repeated, [candidate for own in own_lists for candidate in own])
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

    def search(self, queries: Sequence[str], candidates: Sequence[str], top: int) -> tuple[np.ndarray, np.ndarray]:
        """`rank` as arrays, for distinct candidates: places and log-odds, with -inf where a side is blank."""
        if not self.reranker:
            return self._search_cheaply(queries, candidates, top)
        chosen, log_odds = self.reranker.search(self._search_cheaply, queries, candidates, max(top, self.shortlist))
        return chosen[:, :top], log_odds[:, :top]

    def _search_cheaply(
        self, queries: Sequence[str], candidates: Sequence[str], top: int
    ) -> tuple[np.ndarray, np.ndarray]:
        query_set, candidate_set = self._prepare(queries, candidates)
        pool = Pool(query_set, candidate_set)
        if self.weighs_by_pool:
            query_set, candidate_set = pool.queries, pool.candidates
        size = min(max(top, self.shortlist), len(candidates))
        chosen = np.empty((len(queries), min(top, size)), np.int64)
        log_odds = np.empty(chosen.shape, np.float32)

        def search_block(block: slice) -> None:
            shortlist = pool.shortlist(block, size)
            asking = np.repeat(np.arange(block.start, block.stop), size)
            odds = self._indexed_log_odds(query_set, candidate_set, asking, shortlist.ravel()).reshape(shortlist.shape)
            order = np.arange(len(odds))[:, None], np.lexsort((shortlist, -odds))[:, :top]
            chosen[block], log_odds[block] = shortlist[order], odds[order]

        if size:
            in_parallel(search_block, spans(len(queries), max(_PAIRS_AT_ONCE // 2 // size, 1)), "ranking")
        return chosen, log_odds

    def _prepare(self, queries: Sequence[str], candidates: Sequence[str]) -> list[Sentences]:
        def prepare(role: int) -> Sentences:
            return self.featurizer.prepare((queries, candidates)[role], role ^ self.backwards)

        if min(len(queries), len(candidates)) < _WORTH_A_THREAD:
            return [prepare(0), prepare(1)]
        return in_parallel(prepare, (0, 1))

    def log_odds(self, sources: Sequence[str], targets: Sequence[str]) -> np.ndarray:
        """`score` before the logistic function, which would round the surest pairs to a tie."""

        def score_batch(batch: slice) -> np.ndarray:
            places: dict[str, int] = {}
            source_index = np.array([places.setdefault(source, len(places)) for source in sources[batch]])
            source_set, target_set = self._prepare(list(places), targets[batch])
            return self._indexed_log_odds(source_set, target_set, source_index, np.arange(len(source_index)))

        size = min(max(len(sources) // 4, _WORTH_A_THREAD), _PAIRS_AT_ONCE)
        return np.concatenate(
            [np.empty(0, np.float32), *in_parallel(score_batch, spans(len(sources), size), "scoring")]
        )

    def _indexed_log_odds(
        self, left: Sentences, right: Sentences, left_index: np.ndarray, right_index: np.ndarray
    ) -> np.ndarray:
        if self.backwards:
            left, right, left_index, right_index = right, left, right_index, left_index
        rows = self.featurizer.rows(left, right, left_index, right_index, self.classifier.features)
        log_odds = self.classifier.log_odds(rows)
        log_odds[(left.tokens.lengths[left_index] == 0) | (right.tokens.lengths[right_index] == 0)] = -np.inf
        return log_odds


def _check_top(top: int | None) -> None:
    if top is not None and top < 1:
        raise PairrankError(f"top must be at least 1, not {top}")
