"""Make a training language behave like others, so that the default classifier does not lean on its habits.

The training languages share their word order, their articles and their length with English. Japanese, Turkish
or Finnish do not, and the table knows their words less well.
"""

import random as python_random
from collections.abc import Sequence


def distort(
    sentences: Sequence[str], seed: int, reordered: float = 0, short_words_lost: float = 0, words_garbled: float = 0
) -> list[str]:
    """Each argument is a share: of sentences with their phrases reversed, or of words lost or made unknown."""
    random = python_random.Random(seed)

    def distorted(sentence: str) -> str:
        body = sentence.rstrip(".?!")
        words = [
            word[::-1].lower() if word.isalpha() and len(word) > 4 and random.random() < words_garbled else word
            for word in body.split()
            if not (word.isalpha() and len(word) <= 3 and random.random() < short_words_lost)
        ]
        if random.random() < reordered:
            words = _reverse_phrases(words, random)
        return " ".join(words) + sentence[len(body) :]

    return [distorted(sentence) for sentence in sentences]


def _reverse_phrases(words: list[str], random: python_random.Random) -> list[str]:
    """As in a verb-final language: the subject stays, and the phrases after it come in the opposite order."""
    kept = random.randint(0, len(words) // 3)
    result, place = words[:kept], kept
    while place < len(words):
        size = random.randint(1, 4)
        result[kept:kept] = words[place : place + size]
        place += size
    return result
