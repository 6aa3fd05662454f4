"""Near misses to measure on. They share no code and no word list with those that models are trained on."""

import re
from collections.abc import Callable, Iterator
from random import Random

from pairrank.corpus.limits import MAX_CHARACTERS
from pairrank.corpus.splits import Corpus

_NOT = {
    "de": "nicht",
    "el": "δεν",
    "en": "not",
    "es": "no",
    "fi": "ei",
    "hu": "nem",
    "it": "non",
    "pl": "nie",
    "ru": "не",
}
_NAMES = ("Okafor", "Lindqvist", "Tanaka", "Moreau", "Kowalczyk", "Peru", "Vietnam", "Toronto", "Siemens", "Nairobi")
_NEGATED = re.compile(rf"\b(?:{'|'.join(_NOT.values())}|never|cannot)\b|n['’]t\b")
_WORD = re.compile(r"[^\W\d_]+")


def near_misses(test: Corpus, language: str | None, foreign: Corpus, most: int, seed: int) -> dict[str, Corpus]:
    """Up to `most` pairs of each kind, with the target spoiled. `foreign` are true pairs of another language."""
    random, (sources, targets) = Random(seed), test

    def long_words(line: int) -> list[re.Match[str]]:
        return [word for word in _WORD.finditer(targets[line]) if len(word[0]) >= 6 and word.start()]

    def swap(found: re.Match[str], new: str) -> str:
        return f"{found.string[: found.start()]}{new}{found.string[found.end() :]}"

    def changed_number(line: int) -> Iterator[str]:
        for number in re.finditer(r"\d{1,9}", targets[line]):
            if number[0] in sources[line]:
                yield swap(number, str(int(number[0]) + random.choice([1, 2, 3, 5, 8, 10, 20, 100])))

    def changed_name(line: int) -> Iterator[str]:
        for word in _WORD.finditer(targets[line]):
            if len(word[0]) > 3 and word[0].istitle() and re.search(rf"\w {word[0]}\b", sources[line]):
                yield swap(word, random.choice(_NAMES))

    def other_word(like: re.Match[str]) -> str:
        donors = [word[0] for _ in range(20) for word in long_words(random.randrange(len(targets)))]
        return next((word for word in donors if word.istitle() == like[0].istitle() and word != like[0]), like[0])

    def replaced_word(line: int) -> Iterator[str]:
        for word in random.sample(long_words(line), min(len(long_words(line)), 1)):
            yield swap(word, other_word(word))

    def replaced_words(line: int) -> Iterator[str]:
        if len(words := long_words(line)) >= 3:
            chosen = {word.start() for word in random.sample(words, 3)}
            yield _WORD.sub(lambda word: other_word(word) if word.start() in chosen else word[0], targets[line])

    def lost_negation(line: int) -> Iterator[str]:
        if language in _NOT and _NEGATED.search(sources[line]):
            yield from (swap(word, "") for word in re.finditer(rf" {_NOT[language]}\b", targets[line]))

    def added_negation(line: int) -> Iterator[str]:
        if language in _NOT and _NOT[language] not in targets[line].lower().split():
            yield from (swap(word, f"{_NOT[language]} {word[0]}") for word in long_words(line))

    def cut_short(line: int) -> Iterator[str]:
        if len(words := targets[line].split()) >= 8:
            yield " ".join(words[: 2 * len(words) // 3]).rstrip(",") + "."

    def added_clause(line: int) -> Iterator[str]:
        donor = targets[random.randrange(len(targets))].rstrip(".")
        for clause in donor.split(", "):
            if 5 <= len(clause.split()) <= 15:
                yield f"{targets[line].rstrip('.')}, {clause}."

    def symbol_soup(line: int) -> Iterator[str]:
        yield re.sub(r"\w", lambda letter: random.choice("#*|<>~^=+_/$%@" + letter[0] * 4), targets[line])

    kinds: dict[str, Callable[[int], Iterator[str]]] = {
        "changed number": changed_number,
        "changed name": changed_name,
        "one word replaced": replaced_word,
        "three words replaced": replaced_words,
        "lost negation": lost_negation,
        "added negation": added_negation,
        "last third cut off": cut_short,
        "added clause": added_clause,
        "neighbouring sentence": lambda line: iter(targets[line + 1 : line + 2]),
        "untranslated copy": lambda line: iter([sources[line]]),
        "symbol soup": symbol_soup,
        "garbled encoding": lambda line: iter([targets[line].encode(errors="ignore").decode("cp1252", "ignore")]),
    }
    spoiled: dict[str, Corpus] = {}
    for kind, spoil in kinds.items():
        for line in random.sample(range(len(targets)), len(targets)):
            if forms := [form for form in spoil(line) if form != targets[line] and len(form) <= MAX_CHARACTERS]:
                own = spoiled.setdefault(kind, ([], []))
                own[0].append(sources[line])
                own[1].append(random.choice(forms))
                if len(own[0]) == most:
                    break
    return spoiled | ({"wrong language": (foreign[0][:most], foreign[1][:most])} if foreign[0] else {})


def random_pairs(test: Corpus, seed: int) -> Corpus:
    """Each source with another's target."""
    order = Random(seed).sample(range(len(test[0])), len(test[0]))
    return [test[0][line] for line in order], [test[1][line] for line in order[1:] + order[:1]]


def with_wrong_pairs(corpus: Corpus, share: float, seed: int) -> Corpus:
    """The same sentences, with the targets of a `share` of the pairs passed on among these."""
    lines, targets = Random(seed).sample(range(len(corpus[0])), round(share * len(corpus[0]))), corpus[1].copy()
    for line, other in zip(lines, lines[1:] + lines[:1], strict=True):
        targets[line] = corpus[1][other]
    return corpus[0], targets
