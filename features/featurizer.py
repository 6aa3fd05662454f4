"""From text to feature rows, by the same way in training, evaluation and use."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from pairrank.corpus.tokens import Tokens, tokenize
from pairrank.embeddings.similarity import WordSource
from pairrank.embeddings.token_table import TokenTable
from pairrank.embeddings.word_counts import WordWeights
from pairrank.features.matching import matching_features, matching_names
from pairrank.features.sentences import Sentences

if TYPE_CHECKING:
    from pairrank.corpus.tagging import Tagged
    from pairrank.features.study import Study


@dataclass(frozen=True, eq=False)
class Featurizer:
    """Sources of word similarity and word weights for soft matching and, if given, the study's features."""

    sources: tuple[WordSource, ...]
    weights: WordWeights
    study: "Study | None" = None

    @cached_property
    def table(self) -> TokenTable | None:
        return next((source for source in self.sources if isinstance(source, TokenTable)), None)

    @cached_property
    def matching_names(self) -> tuple[str, ...]:
        names = [source.name for source in self.sources]
        # An adapted model may have a second lexicon.
        return tuple(matching_names([name + "'" * names[:place].count(name) for place, name in enumerate(names)]))

    @cached_property
    def names(self) -> tuple[str, ...]:
        return (*self.matching_names, *(self.study.names if self.study else ()))

    @property
    def tokenizer(self) -> str:
        """Featurizers that agree on this name make the same tokens."""
        return self.table.fingerprint if self.table else "letters"

    def tokenize(self, texts: Sequence[str]) -> Tokens:
        return tokenize(texts, self.table.pieces if self.table else None)

    def prepare(
        self, texts: Sequence[str], side: int, tagged: "Tagged | None" = None, tokens: Tokens | None = None
    ) -> Sentences:
        """Do the work for each word and sentence of side 0 (source) or 1 (target). Tags, unless `tagged`."""
        tokens = self.tokenize(texts) if tokens is None else tokens
        codes = [source.encode(tokens.words, side) for source in self.sources]
        study = self.study.prepare(texts, tokens, side, tagged) if self.study else None
        return Sentences(tokens, *self.weights.weigh(tokens.words, side), codes, study)

    def rows(
        self,
        source: Sentences,
        target: Sentences,
        source_index: np.ndarray,
        target_index: np.ndarray,
        names: tuple[str, ...] | None = None,
    ) -> np.ndarray:
        """The features `names` (by default all) of each indexed pair. A group that is not named is skipped."""
        names = names or self.names
        blocks = []
        computed: list[str] = []
        if not set(names).isdisjoint(self.matching_names):
            blocks.append(matching_features(source, target, source_index, target_index))
            computed += self.matching_names
        if self.study and source.study and target.study and not set(names).isdisjoint(self.study.names):
            from pairrank.features.study import study_features  # it brings scipy, which the default model spares

            blocks.append(study_features(source.study, target.study, source_index, target_index))
            computed += self.study.names
        return pick_columns(blocks[0] if len(blocks) == 1 else np.hstack(blocks), computed, names)


def pick_columns(rows: np.ndarray, names: Sequence[str], wanted: Sequence[str]) -> np.ndarray:
    if tuple(names) == tuple(wanted):
        return rows
    return rows.take([names.index(name) for name in wanted], axis=-1)
