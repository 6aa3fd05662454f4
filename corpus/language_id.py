"""Which language a sentence is in, by py3langid's naive Bayes model of byte sequences.

The library takes most of a second to load and longer over a sentence than all of `score`. So its tables are kept in
the user's cache and read by a kernel. They are its internals, so pyproject.toml caps its version.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pairrank.corpus.characters import CHARACTERS, LOWER
from pairrank.corpus.kernels import kernel
from pairrank.corpus.storage import cached
from pairrank.corpus.tokens import Text

_TABLES = ("languages", "moves", "rows", "features", "costs")
_STEPS_A_NAT = 16
# Most sentences have shown themselves to be in the expected language by now.
_FIRST_BYTES = 28
_MOST_BYTES = 400
# People write any of these under the name of another, and a sentence seldom tells them apart.
_VARIETIES = ("no nb nn", "bs hr sr", "id ms", "fil tl", "zh wuu yue", "ar ary arz", "ku sdh", "uz uzs", "en pcm")


class Guesses(NamedTuple):
    """For each sentence its likeliest language, as a place in `known_languages`, and how far, in nats a square root
    of a byte, that one is ahead of the expected language."""

    languages: np.ndarray
    leads: np.ndarray


def known_languages() -> list[str]:
    return list(_tables()["languages"].tolist())


def guess_languages(text: Text, expected: str | None) -> Guesses:
    """With no `expected` language, or one that the model lacks, every lead is 0."""
    tables = _tables()
    guesses = Guesses(np.zeros(len(text.starts) - 1, np.int32), np.zeros(len(text.starts) - 1, np.float32))
    model = tables["moves"], tables["rows"], tables["features"], tables["costs"]
    _guess(text.points, text.starts, CHARACTERS, *model, _columns_of(expected), *guesses)
    return guesses


@cache
def _columns_of(language: str | None) -> np.ndarray:
    names = next((group.split() for group in _VARIETIES if language in group.split()), [language])
    return np.flatnonzero([known in names for known in known_languages()])


@cache
def _tables() -> dict[str, np.ndarray]:
    folder = cached("languages/py3langid-0.4", _write_tables)
    return {name: np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in _TABLES}


def _write_tables(folder: Path) -> None:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    model = LanguageIdentifier.from_model_file(MODEL_FILE)
    costs = np.rint(-_STEPS_A_NAT * model.nb_ptc.astype(np.float32)).clip(0, 255).astype(np.uint8)
    folder.mkdir()
    arrays = model.nb_classes, model.tk_nextmove, model.tk_row, np.array(model.tk_output, np.int32), costs
    for name, array in zip(_TABLES, arrays, strict=True):
        np.save(folder / f"{name}.npy", np.asarray(array))


@kernel
def _guess(
    points: np.ndarray,
    starts: np.ndarray,
    characters: np.ndarray,
    moves: np.ndarray,
    rows: np.ndarray,
    features: np.ndarray,
    costs: np.ndarray,
    expected: np.ndarray,
    languages: np.ndarray,
    leads: np.ndarray,
) -> None:
    totals = np.empty(costs.shape[1], np.int32)
    for sentence in range(len(leads)):
        totals[:] = 0
        place, state, read = starts[sentence], 0, 0
        for limit in (_FIRST_BYTES, _MOST_BYTES):
            while place < starts[sentence + 1] and read < limit:
                point = int(np.int64(characters[points[place], LOWER]))
                following = (point > 0x7F) + (point > 0x7FF) + (point > 0xFFFF)
                for later in range(following, -1, -1):  # its bytes in UTF-8
                    bits = point >> 6 * later
                    byte = 0x80 | bits & 0x3F if later < following else bits | (0, 0xC0, 0xE0, 0xF0)[following]
                    state = int(np.int64(moves[np.int64(rows[state]) * 256 + byte]))
                    if features[state] >= 0:
                        own = costs[features[state]]
                        for language in range(len(totals)):
                            totals[language] += own[language]
                place, read = place + 1, read + following + 1
            best = 0
            for language in range(len(totals)):
                if totals[language] < totals[best]:
                    best = language
            lead = 1 << 30 if len(expected) else 0
            for language in expected:
                lead = min(lead, totals[language] - totals[best])
            languages[sentence], leads[sentence] = best, lead / (_STEPS_A_NAT * np.sqrt(read + 1))
            if len(expected) and lead == 0:
                break
