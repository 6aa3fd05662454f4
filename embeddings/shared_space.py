"""A fitted space together with its vocabulary and the language of each view."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.tokens import Tokens, tokenize
from pairrank.embeddings.mapping import unit_rows
from pairrank.embeddings.spaces import LinearSpace
from pairrank.embeddings.terms import Vocabulary


@dataclass(frozen=True, eq=False)
class SharedSpace:
    vocabulary: Vocabulary
    space: LinearSpace
    languages: tuple[str, ...]

    @classmethod
    def of(cls, space: LinearSpace, texts: Mapping[str, Sequence[str]], stem_length: int) -> "SharedSpace":
        """Fit the `space` on aligned texts, which go by language."""
        tokens = [replace(tokenize(own), text=None) for own in texts.values()]
        # In a large corpus, the terms that occur once are half of the vocabulary and teach nothing.
        vocabulary = Vocabulary.of(tokens, stem_length, 1 if len(tokens[0]) < 5000 else 2)
        counts = [vocabulary.counts(own) for own in tokens]
        if not all(own.nnz for own in counts):
            raise PairrankError("a language's text holds no words to learn from")
        return cls(vocabulary, space.fit(counts), tuple(texts))

    def places(self, tokens: Tokens, language: str | None) -> np.ndarray:
        """The texts, as `Space.similarities` takes them."""
        return self.space.comparable(self.space.transform(self.vocabulary.counts(tokens), self._view(language)))

    def translations(self, word: str, language: str, top: int = 1) -> dict[str, list[str]]:
        """For each other language, the terms whose vectors are nearest to this word's. None if it is unknown."""
        view, terms = self._view(language), self.vocabulary.counts(tokenize([word])).indices
        own = self.space.components_[view][np.isin(self.space.terms_[view], terms)]
        found = {}
        for other, name in enumerate(self.languages):
            if other != view:
                cosines = unit_rows(self.space.components_[other]) @ own.sum(axis=0)
                best = self.space.terms_[other][np.argsort(-cosines, kind="stable")[: top if len(own) else 0]]
                found[name] = [self.vocabulary.words[term] for term in best]
        return found

    def _view(self, language: str | None) -> int:
        if language not in self.languages:
            raise PairrankError(f"this model is for {', '.join(self.languages)}, not for '{language}'")
        return self.languages.index(language)
