"""A fitted space together with its vocabulary and the language of each view."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.tokens import Tokens, tokenize
from pairrank.embeddings.spaces import LinearSpace
from pairrank.embeddings.terms import Vocabulary


@dataclass(frozen=True, eq=False)
class SharedSpace:
    """`lexicons` hold the terms that each language uses more than once, as it spells them."""

    vocabulary: Vocabulary
    space: LinearSpace
    languages: tuple[str, ...]
    lexicons: tuple[Vocabulary, ...]

    @classmethod
    def of(cls, space: LinearSpace, texts: Mapping[str, Sequence[str]], stem_length: int) -> "SharedSpace":
        """Fit the `space` on aligned texts, which go by language."""
        tokens = [replace(tokenize(own), text=None) for own in texts.values()]
        # In a large corpus, the terms that occur once are half of the vocabulary and teach nothing.
        vocabulary = Vocabulary.of(tokens, stem_length, 1 if len(tokens[0]) < 5000 else 2)
        counts = [vocabulary.counts(own) for own in tokens]
        if not all(own.nnz for own in counts):
            raise PairrankError("a language's text holds no words to learn from")
        return cls(
            vocabulary, space.fit(counts), tuple(texts), tuple(Vocabulary.of([own], stem_length, 2) for own in tokens)
        )

    def places(self, tokens: Tokens, language: str | None) -> np.ndarray:
        """The texts, as `Space.similarities` takes them."""
        return self.space.comparable(self.space.transform(self.vocabulary.counts(tokens), self._view(language)))

    def translations(self, word: str, language: str, top: int = 1) -> dict[str, list[str]]:
        """For each other language, the words that this one finds as a query. There are none if it is unknown."""
        (own,) = self._vectors([word], self._view(language))
        return {
            name: [words.words[term] for term in np.argsort(vectors @ -own, kind="stable")[: top * bool(own.any())]]
            for name, words, vectors in zip(self.languages, self.lexicons, self._lexicon_vectors, strict=True)
            if name != language
        }

    @cached_property
    def _lexicon_vectors(self) -> list[np.ndarray]:
        return [self._vectors(own.words, view) for view, own in enumerate(self.lexicons)]

    def _vectors(self, words: Sequence[str], view: int) -> np.ndarray:
        return self.space.transform(self.vocabulary.counts(tokenize(words)), view) - self.space.offsets_[view]

    def _view(self, language: str | None) -> int:
        if language not in self.languages:
            raise PairrankError(f"this model is for {', '.join(self.languages)}, not for '{language}'")
        return self.languages.index(language)
