"""Content lemmas, parts of speech and tenses, from spaCy."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from pairrank.corpus.errors import import_extra
from pairrank.corpus.progress import progress
from pairrank.corpus.spacy_pipelines import load_pipeline
from pairrank.corpus.tokens import Tokens, tokenize
from pairrank.corpus.words import Words

TAG_COUNTS = ("nouns", "verbs", "adjectives", "present_tense", "past_tense", "no_tense")
_PARTS_OF_SPEECH = {"NOUN": 0, "PROPN": 0, "VERB": 1, "AUX": 1, "ADJ": 2}
_CONTENT_TAGS = {"NOUN", "PROPN", "VERB", "ADJ", "ADV"}
_TENSES = {"Pres": 3, "Past": 4, "Imp": 4, "Pqp": 4, "": 5}


@dataclass(frozen=True)
class Tagged:
    """Lower-cased lemmas without stop words, numbers or punctuation; and `TAG_COUNTS`, if there was a tagger."""

    lemmas: Tokens
    counts: np.ndarray

    def save(self, path: Path) -> None:
        lemmas, words = self.lemmas, self.lemmas.words
        np.savez(path, words.letters, words.starts, lemmas.ids, lemmas.starts, self.counts)

    @classmethod
    def load(cls, path: Path) -> "Tagged":
        with np.load(path) as stored:
            letters, word_starts, ids, starts, counts = (stored[f"arr_{place}"] for place in range(5))
        # Through strings, since a process learns what its characters are only from text that it has read.
        return cls(Tokens(Words.of(Words(letters, word_starts).strings()), ids, starts), counts)


def tag(texts: Sequence[str], language: str, tagger: str | None) -> Tagged:
    """With no `tagger`, words stand in for lemmas, and nothing is counted."""
    counts = np.zeros((len(texts), len(TAG_COUNTS) if tagger else 0), np.float32)
    if tagger is None:
        stop_words = _stop_words(language)
        lowered = [[word.lower() for word in words if word[0].isalpha()] for words in tokenize(texts).strings()]
        return Tagged(_flatten([[word for word in words if word not in stop_words] for words in lowered]), counts)
    sentences = []
    documents = progress(_tagger(tagger).pipe(texts, batch_size=64), f"tagging {language}", total=len(texts))
    for row, document in zip(counts, documents, strict=True):
        for token in document:
            if (column := _PARTS_OF_SPEECH.get(token.pos_)) is not None:
                row[column] += 1
            if column == 1 and (tense := _TENSES.get("".join(token.morph.get("Tense")[:1]))):
                row[tense] += 1
        sentences.append([(token.lemma_ or token.text).lower() for token in document if _is_content(token)])
    return Tagged(_flatten(sentences), counts)


def _is_content(token: Any) -> bool:
    """Stop lists differ widely: Italian's holds "governo" and "lavoro". A content word's tag overrules them."""
    is_word = token.text[0].isalpha() and not token.like_num
    return bool(is_word and (not token.is_stop or token.pos_ in _CONTENT_TAGS))


@lru_cache(maxsize=2)
def _tagger(name: str) -> Any:
    return load_pipeline(name, without=["parser", "senter", "ner"])


def _stop_words(language: str) -> set[str]:
    try:
        return set(import_extra("spacy", "vectors").util.get_lang_class(language).Defaults.stop_words)
    except ImportError:  # how spaCy says that it has no such language
        return set()


def _flatten(sentences: list[list[str]]) -> Tokens:
    places: dict[str, int] = {}
    ids = np.array([places.setdefault(word, len(places)) for words in sentences for word in words], np.int32)
    return Tokens(Words.of(list(places)), ids, np.cumsum([0, *map(len, sentences)]))
