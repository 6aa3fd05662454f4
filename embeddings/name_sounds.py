"""Similarity of names by their consonants, which is about all that is left of a name in ideographs."""

import re
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from anyascii import anyascii

from pairrank.corpus.ideographs import SOUND_LETTERS, ideographs_among
from pairrank.corpus.words import CAPITALISED, Words
from pairrank.embeddings.similarity import SparseCodes

_PINYIN = [
    (re.compile(old), new) for old, new in ((r"\ber\b", "l"), (r"ng\b", "n"), ("[zcs]h|[xzcqj]", "s"), (" ", ""))
]
_LATIN = [
    (re.compile(old), new)
    for old, new in (
        ("ph", "f"),
        ("x", "ks"),
        ("ng", "n"),
        ("[cst]?ch|[st]h|c(?=[eiy])|t[sz]|[zj]", "s"),
        ("[cq]", "k"),
    )
]
_SKELETON = [
    (re.compile(old), new) for old, new in (("^[aeiouy]+", "a"), ("(?<=.)[^b-df-gj-np-tv-xz]", ""), (r"(.)\1+", r"\1"))
]
_ALIKE = str.maketrans("rvgdb", "lwktp")


@dataclass(frozen=True)
class NameSounds:
    """The cosine of consonant triples, between a capitalised word and a run of ideographs that may spell a name."""

    name: ClassVar[str] = "sounds"
    floor: float = 0.3
    rise: float = 0.9

    def encode(self, words: Words, side: int) -> SparseCodes:
        counts, columns, spellings = np.zeros(len(words) + 1, np.int64), [], words.strings()
        in_ideographs = ideographs_among(words)
        for word in np.flatnonzero(in_ideographs | (words.shapes == CAPITALISED)).tolist():
            sounds = f" {_skeleton(spellings[word], in_ideographs[word])} ".encode()
            # Each script has its own half of the columns, crosswise for the two sides, so neither matches itself.
            half = int(in_ideographs[word] != side) << 15
            triples = {
                half | a % 32 << 10 | b % 32 << 5 | c % 32
                for a, b, c in zip(sounds, sounds[1:], sounds[2:], strict=False)
            }
            if len(sounds) > 3:
                counts[word + 1] = len(triples)
                columns += sorted(triples)
        # Short names agree by chance, so they cannot reach a full match.
        values = np.repeat(1 / np.sqrt(np.maximum(counts, (counts + 4) / 2)), counts).astype(np.float32)
        return SparseCodes(counts.cumsum(), np.array(columns, np.int32), values, 1 << 16, self.floor, self.rise)


def _skeleton(word: str, in_ideographs: bool) -> str:
    if len(word) < 3 - in_ideographs or (in_ideographs and not SOUND_LETTERS.issuperset(word)):
        return ""
    sounds = anyascii(" ".join(word) if in_ideographs else word).lower()
    for old, new in _PINYIN if in_ideographs else _LATIN:
        sounds = old.sub(new, sounds)
    sounds = sounds.translate(_ALIKE)
    for old, new in _SKELETON:
        sounds = old.sub(new, sounds)
    return sounds
