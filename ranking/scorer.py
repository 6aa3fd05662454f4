"""From texts to log-odds, in batches on all cores: what a Ranker's methods are made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from operator import call
from typing import Any

import numpy as np

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.parallel import Result, in_parallel, is_alone, spans
from pairrank.features.featurizer import Featurizer
from pairrank.features.linked import LinkedPairs
from pairrank.features.sentences import Sentences
from pairrank.ranking.checker import HIDDEN_FAULTS, Checker, Findings
from pairrank.ranking.classifiers import Classifier
from pairrank.ranking.index import DocumentIndex
from pairrank.ranking.prepared import PreparedTexts
from pairrank.ranking.shortlist import InvertedIndex, Pool

_PAIRS_AT_ONCE = 8192
_WORTH_A_THREAD = 1000
# In a ranking, only candidates above these log-odds are worth checking for near misses.
_PLAUSIBLE = 0.0

_Indexed = tuple[Sentences, Sentences, np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Scorer:
    """`languages` are in the model's order. If it runs `backwards`, the texts that come first are its targets."""

    featurizer: Featurizer
    classifier: Classifier
    checker: Checker | None
    languages: Sequence[str | None]
    weighs_by_pool: bool
    backwards: bool

    def log_odds(self, sources: Sequence[str], targets: Sequence[str]) -> np.ndarray:
        """`score` before the logistic function, which would round the surest pairs to a tie."""
        if not self.checker:
            return self.ranking_log_odds(sources, targets)
        return np.concatenate([np.empty(0, np.float32), *self.examine(sources, targets, Findings.log_odds)])

    def ranking_log_odds(self, sources: Sequence[str], targets: Sequence[str]) -> np.ndarray:
        """These tell a translation from similar sentences better than those of `score` do."""
        log_odds = np.concatenate([np.empty(0, np.float32), *self._by_batch(sources, targets, self._classify)])
        self._penalise(log_odds, lambda pair: (sources[pair], targets[pair]), True)
        return log_odds

    def search(
        self, queries: Sequence[str], candidates: Sequence[str], size: int, checks_all: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each query's shortlist, the best first: places and log-odds, with -inf where a side is blank.

        Checking gains a pool's ranking nothing on valid, so without `checks_all` only the query's copies are checked.
        """
        prepared = partial(PreparedTexts.of(queries).sentences, self.featurizer, int(self.backwards))
        query_set, index = _both(prepared, partial(self.inverted, candidates), min(len(queries), len(candidates)))
        pool = Pool(query_set, index)
        sides = (pool.queries, pool.candidates) if self.weighs_by_pool else (query_set, index.sentences)
        size = min(size, len(candidates))
        chosen, log_odds = np.empty((len(queries), size), np.int64), np.empty((len(queries), size), np.float32)

        def search_block(block: slice) -> None:
            chosen[block] = pool.shortlist(block, size)
            asking = np.repeat(np.arange(block.start, block.stop), size)
            pairs = self._in_model_order(sides[0], sides[1], asking, chosen[block].ravel())
            log_odds[block] = self._classify(pairs).reshape(-1, size)

        if size:
            in_parallel(search_block, spans(len(queries), max(_PAIRS_AT_ONCE // 2 // size, 1)), "ranking")
        self._penalise(
            log_odds.ravel(), lambda pair: (queries[pair // size], candidates[chosen.item(pair)]), checks_all
        )
        order = np.arange(len(chosen))[:, None], np.lexsort((chosen, -log_odds))
        return chosen[order], log_odds[order]

    def search_documents(self, queries: Sequence[str], index: DocumentIndex, top: int) -> tuple[np.ndarray, np.ndarray]:
        """Each query's best documents and their scores. One that scores 0 is no hit."""
        from pairrank.features.searching import for_search
        from pairrank.ranking.document_matching import best_documents

        def prepare(texts: PreparedTexts, side: int) -> Sentences:
            return for_search(self.featurizer, texts, texts.tokens(self.featurizer), side)

        def invert() -> InvertedIndex:
            return InvertedIndex(prepare(index.passages, int(not self.backwards)), exhaustive=True)

        asking = partial(prepare, PreparedTexts(queries), int(self.backwards))
        inverted = partial(index.passages.once, (self.featurizer, self.backwards), invert)
        query_set, passages = _both(asking, inverted, min(len(queries), len(index.passages)))
        return best_documents(query_set, passages, index.starts, top)

    def inverted(self, candidates: Sequence[str]) -> InvertedIndex:
        return PreparedTexts.of(candidates).inverted(self.featurizer, int(not self.backwards))

    def examine(
        self,
        sources: Sequence[str],
        targets: Sequence[str],
        read: Callable[[Findings], Result],
        faults: Sequence[str] | None = None,
    ) -> list[Result]:
        """What `read` makes of the checker's findings on each batch."""
        if not self.checker:
            raise PairrankError("this model does not look for near misses: make one that does with 'pairrank train'")

        def on_batch(pairs: _Indexed) -> Result:
            assert self.checker
            return read(self.checker.examine(self.featurizer, LinkedPairs.of(*pairs), self.languages, faults))

        return self._by_batch(sources, targets, on_batch)

    def _penalise(self, log_odds: np.ndarray, texts_of: Callable[[int], tuple[str, str]], checks_all: bool) -> None:
        plausible = {pair: texts_of(pair) for pair in np.flatnonzero(log_odds > _PLAUSIBLE).tolist()}
        checked = {pair: texts for pair, texts in plausible.items() if checks_all or _bare(texts[0]) == _bare(texts[1])}
        if self.checker and checked:
            sources, targets = zip(*checked.values(), strict=True)
            penalties, ceilings = np.hstack(
                self.examine(sources, targets, Findings.penalties_and_ceilings, HIDDEN_FAULTS)
            )
            log_odds[list(checked)] = np.minimum(log_odds[list(checked)] - penalties, ceilings)

    def _classify(self, pairs: _Indexed) -> np.ndarray:
        source, target, source_index, target_index = pairs
        log_odds = self.classifier.log_odds(self.featurizer.rows(*pairs, self.classifier.features))
        log_odds[(source.tokens.lengths[source_index] == 0) | (target.tokens.lengths[target_index] == 0)] = -np.inf
        return log_odds

    def _by_batch(
        self, sources: Sequence[str], targets: Sequence[str], work: Callable[[_Indexed], Result]
    ) -> list[Result]:
        def on_batch(batch: slice) -> Result:
            places: dict[str, int] = {}
            source_index = np.array([places.setdefault(source, len(places)) for source in sources[batch]])
            source_set, target_set = self._prepare(list(places), targets[batch])
            return work(self._in_model_order(source_set, target_set, source_index, np.arange(len(source_index))))

        size = min(max(-(-len(sources) // (1 if is_alone() else 4)), _WORTH_A_THREAD), _PAIRS_AT_ONCE)
        return in_parallel(on_batch, spans(len(sources), size), "scoring")

    def _prepare(self, queries: Sequence[str], candidates: Sequence[str]) -> list[Sentences]:
        first = partial(self.featurizer.prepare, queries, int(self.backwards))
        second = partial(self.featurizer.prepare, candidates, int(not self.backwards))
        return _both(first, second, min(len(queries), len(candidates)))

    def _in_model_order(
        self, left: Sentences, right: Sentences, left_index: np.ndarray, right_index: np.ndarray
    ) -> _Indexed:
        return (right, left, right_index, left_index) if self.backwards else (left, right, left_index, right_index)


def _both(first: Callable[[], Any], second: Callable[[], Any], sentences: int) -> list[Any]:
    return [first(), second()] if sentences < _WORTH_A_THREAD else in_parallel(call, (first, second))


def _bare(text: str) -> str:
    return text.strip(" .!?").lower()
