"""Ways to spoil a true pair for training. Those for evaluation are written apart, in `evaluation/spoilers.py`."""

import random as python_random
import re
import string
from collections.abc import Callable, Sequence

from pairrank.corpus.negations import NEGATIONS

COUNTS = dict(enumerate(["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], 2))
_COUNT = re.compile(rf"\b(?:{'|'.join(COUNTS.values())})\b")
_SYMBOLS = string.punctuation + "§¶•©®™±×÷€£¥←→★♦■□▲"
_CODE_PAGES = ("latin_1", "cp1252", "cp1252", "cp1250", "cp1251")

# From a sentence and its translation to that sentence spoiled, or None if it does not lend itself.
Spoil = Callable[[str, str], str | None]


class Spoiler:
    """For one side of a corpus. Each public method is a `Spoil`."""

    def __init__(self, own: Sequence[str], other: Sequence[str], language: str, random: python_random.Random) -> None:
        self._sentences, self._random = own, random
        running = [word for sentence in own for word in sentence.split()[1:] if len(word) > 3 and word.isalpha()]
        self._words = running + sorted(set(running)) * 3
        self._names = sorted({name for pair in zip(own, other, strict=True) for name in shared_names(*pair)})
        self._negations = NEGATIONS.get(language, "").partition("|")[0].split()

    def change_number(self, sentence: str, _: str) -> str | None:
        random, runs = self._random, list(re.finditer("[0-9]+", sentence))
        if not runs:
            word = _COUNT.search(sentence) if random.random() < 0.25 else None
            count = random.choice(list(COUNTS))
            return word and _replace(word, random.choice([str(count), COUNTS[count]]))
        run = random.choice(runs)
        digits, place = run[0], random.randrange(len(run[0]))
        slipped = digits[:place] + random.choice(string.digits) + digits[place + 1 :]
        others = slipped, str(int(digits[:15]) + random.randint(1, 9)), str(random.randint(2, 3000)), digits + "0", ""
        return _replace(run, random.choices(others, [4, 3, 2, 1, 1])[0])

    def change_name(self, sentence: str, other: str) -> str | None:
        names = shared_names(sentence, other)
        if not names or not self._names:
            return None
        old, new = (self._random.choice(self._random.choice(own).split()) for own in (names, self._names))
        return sentence.replace(old, new, 1)

    def replace_words(self, sentence: str, _: str) -> str | None:
        random, words = self._random, sentence.split()
        places = [place for place, word in enumerate(words) if len(word) > 4 and word.rstrip(".,;:?!").isalpha()]
        if not places or not self._words:
            return None
        for place in random.sample(places, min(random.choice([1, 1, 1, 2, 2, 3, 5]), len(places))):
            new, old = random.choice(self._words), words[place]
            words[place] = (new.capitalize() if old[0].isupper() else new.lower()) + old[len(old.rstrip(".,;:?!")) :]
        return " ".join(words)

    def flip_negation(self, sentence: str, _: str) -> str | None:
        random, words = self._random, sentence.split()
        found = [place for place, word in enumerate(words) if word.lower().strip(".,;:?!") in self._negations]
        if found:
            del words[random.choice(found)]
        elif self._negations and len(words) > 2 and random.random() < 0.25:
            words.insert(random.randint(1, len(words) - 1), self._negations[0])
        return " ".join(words)

    def omit(self, sentence: str, _: str) -> str | None:
        random, words = self._random, sentence.split()
        if len(words) < 6:
            return None
        count = max(round(len(words) * random.uniform(0.2, 0.6)), 2)
        start = random.choice([0, len(words) - count, len(words) - count, random.randint(0, len(words) - count)])
        return self._closed(" ".join(words[:start] + words[start + count :]), sentence)

    def add(self, sentence: str, _: str) -> str | None:
        random, words, extra = self._random, sentence.split(), self._random.choice(self._sentences).split()
        if random.random() < 0.3:
            return " ".join(extra + words if random.random() < 0.3 else words + extra)
        count = max(round(len(words) * random.uniform(0.2, 0.7)), 4)
        start = random.randint(0, max(len(extra) - count, 0))
        place = random.choice([0, len(words), len(words), random.randint(0, len(words))])
        if place == len(words):
            words[-1] = words[-1].rstrip(".?!") + random.choice(["", ","])
        return self._closed(" ".join(words[:place] + extra[start : start + count] + words[place:]), sentence)

    def copy(self, sentence: str, other: str) -> str | None:
        words, own = other.split(), sentence.split()
        if not any(map(str.isalpha, words)):
            return None
        half_done = " ".join(own[: len(own) // 3] + words[len(words) // 3 :])
        forms = other, other.lower(), other.rstrip(".?!"), half_done
        return self._random.choices(forms, [6, 1, 1, len(words) > 11])[0]

    def damage(self, sentence: str, _: str) -> str | None:
        random, way = self._random, self._random.random()
        if way < 0.3:
            marks = random.sample(_SYMBOLS, random.randint(2, 20)) + list(random.choice(["", "0123", "abc x"]))
            return "".join(random.choices([*marks, " ", " "], k=random.randint(4, 80))).strip()
        if way < 0.4:
            return " ".join(
                word if random.random() < 0.3 else "".join(random.choices(_SYMBOLS, k=len(word)))
                for word in sentence.split()
            )
        if way < 0.85:
            return sentence.encode("utf-8", "replace").decode(random.choice(_CODE_PAGES), "replace")
        return re.sub(r"[^\x00-\x7f]", random.choice("?\ufffd"), sentence)

    def _closed(self, spoiled: str, sentence: str) -> str:
        """Mostly with the old last mark, which must not give the fault away."""
        if sentence[-1] in ".?!" and self._random.random() < 0.7:
            return spoiled.rstrip(".,;:?!") + sentence[-1]
        return spoiled


def shared_names(sentence: str, other: str) -> list[str]:
    """Runs of capitalised words that stand in both sentences, other than at the start."""
    runs = re.findall(r"(?<=\w )[A-Z][^\W\d]{2,}(?: [A-Z][^\W\d]{2,})*", sentence)
    return [name for name in runs if name in other]


def _replace(found: re.Match[str], new: str) -> str:
    return found.string[: found.start()] + new + found.string[found.end() :]
