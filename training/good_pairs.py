"""True pairs of kinds that running text has too few of, and that a checker would otherwise take for faults."""

import random as python_random
import re
from collections.abc import Callable

import numpy as np

from pairrank.corpus.splits import Corpus
from pairrank.features.linked import LinkedPairs
from pairrank.features.matching import OWN_LEVEL, PARTNER
from pairrank.training.spoilers import COUNTS, shared_names

_STYLES: tuple[Callable[[str], str], ...] = (str, str, str, str.title, str.upper)
# What surrounds headings in documents and in the strings of software.
_FRAMES = (
    *("{} {}", "{} {}", "{1}. {0}", "({} {}-9)", "{}:", "(a) {};", "— {},", "‘{}’", "{}...", "[{}]"),
    *("{}: %s", "{} (%(count)d)", "<b>{}</b>", "{} {{name}}", '{} "%s"?', "&{}"),
)


def good_pairs(corpus: Corpus, linked: LinkedPairs, random: python_random.Random) -> Corpus:
    """Headings, bare names and figures, and numbers in another form. `linked` is the corpus, pair by pair."""
    pairs = []
    for line, (source, target) in enumerate(zip(*corpus, strict=True)):
        if line % 5 == 0 and (heading := _heading(linked, line, random)):
            pairs.append(heading)
        if line % 3 == 0 and (heading := _loose_heading(linked, line, random)):
            pairs.append(heading)
        if line % 4 == 0 and (names := shared_names(source, target)):
            pairs.append((names[0], names[0]))
        if line % 100 == 0:
            figure = f"{random.random() * 10 ** random.randint(1, 7):,.{random.randint(0, 2)}f}"
            frame = random.choice(["{}", "{}", "{} %", "({})", "EUR {}"])
            turned = figure.translate(str.maketrans(",.", random.choice([".,", " ,"])))
            pairs.append((frame.format(figure), frame.format(turned)))
        count = random.choice(list(COUNTS))
        if (in_digits := re.sub(rf"\b{COUNTS[count]}\b", str(count), source)) != source:
            pairs.append((in_digits, target))
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]


def _heading(linked: LinkedPairs, line: int, random: python_random.Random) -> tuple[str, str] | None:
    """A few words between two that are surely linked, and what lies between their partners."""
    layout, (first, middle) = linked.layout, linked.layout.starts[2 * line : 2 * line + 2]
    links = layout.links[first:middle]
    sure = np.flatnonzero((links[:, OWN_LEVEL] > 0.5) & (linked.weights[layout.words[first:middle]] > 4)).tolist()
    if not sure:
        return None
    start = random.choice(sure)
    ends = [token for token in sure if start <= token <= start + random.randint(0, 5)]
    partners = links[ends, PARTNER].astype(int)
    if abs(np.ptp(partners) - (ends[-1] - start)) > 2:
        return None
    return _styled(
        linked, [(first + start, first + ends[-1]), (middle + partners.min(), middle + partners.max())], random
    )


def _loose_heading(linked: LinkedPairs, line: int, random: python_random.Random) -> tuple[str, str] | None:
    """What lies between two sure links on both sides. It may match badly, as compounds and terms of art do."""
    layout, (first, middle) = linked.layout, linked.layout.starts[2 * line : 2 * line + 2]
    sure = np.flatnonzero(layout.links[first:middle, OWN_LEVEL] > 0.85)
    ends = np.stack([first + sure, middle + layout.links[first + sure, PARTNER].astype(int)])
    for gap in random.sample(range(len(sure) - 1), max(len(sure) - 1, 0)):
        bounds = [(own[gap] + 1, own[gap + 1] - 1) for own in ends]
        words = [layout.words[start : end + 1] for start, end in bounds]
        if all(1 <= len(own) <= 4 and linked.weights[own[[0, -1]]].min() > 4 for own in words):
            return _styled(linked, bounds, random)
    return None


def _styled(linked: LinkedPairs, bounds: list[tuple[int, int]], random: python_random.Random) -> tuple[str, str]:
    style = random.choice(_STYLES)
    texts = [
        style(text.between(*linked.layout.places[list(own)])) for text, own in zip(linked.texts, bounds, strict=True)
    ]
    frame, number = random.choice(_FRAMES) if random.random() < 0.4 else "{}", random.randint(1, 120)
    return frame.format(texts[0], number), frame.format(texts[1], number)
