"""Sentences that keep what a model has worked out for them, so that a second search starts at once."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any, cast

from pairrank.corpus.parallel import Result
from pairrank.corpus.tokens import Tokens
from pairrank.features.featurizer import Featurizer
from pairrank.features.sentences import Sentences
from pairrank.ranking.shortlist import InvertedIndex


class PreparedTexts(Sequence[str]):
    """`tokens` are those that are known already, by the name of the `Featurizer.tokenizer` that made them."""

    def __init__(self, texts: Sequence[str], tokens: dict[str, Tokens] | None = None) -> None:
        self._texts, self._tokens = texts, tokens or {}
        self._done: dict[Hashable, object] = {}

    @classmethod
    def of(cls, texts: Sequence[str]) -> "PreparedTexts":
        return texts if isinstance(texts, cls) else cls(texts)

    def __len__(self) -> int:
        return len(self._texts)

    def __getitem__(self, place: Any) -> Any:
        return self._texts[place]

    def tokens(self, featurizer: Featurizer) -> Tokens:
        if featurizer.tokenizer not in self._tokens:
            tokens = featurizer.tokenize(self._texts)
            # A search never reads the text, which is five times the size of the rest.
            self._tokens[featurizer.tokenizer] = Tokens(tokens.words, tokens.ids, tokens.starts)
        return self._tokens[featurizer.tokenizer]

    def any_tokens(self) -> tuple[str, Tokens]:
        return next(iter(self._tokens.items()))

    def sentences(self, featurizer: Featurizer, side: int) -> Sentences:
        prepare = partial(featurizer.prepare, self._texts, side)
        return self.once((Sentences, featurizer, side), lambda: prepare(tokens=self.tokens(featurizer)))

    def inverted(self, featurizer: Featurizer, side: int) -> InvertedIndex:
        return self.once((InvertedIndex, featurizer, side), lambda: InvertedIndex(self.sentences(featurizer, side)))

    def once(self, key: Hashable, work: Callable[[], Result]) -> Result:
        if key not in self._done:
            self._done[key] = work()
        return cast(Result, self._done[key])
