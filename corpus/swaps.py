"""Notice sources and targets that are each in the other's language."""

from collections.abc import Iterable
from itertools import islice

import numpy as np

from pairrank.corpus.characters import code_points
from pairrank.corpus.errors import PairrankError
from pairrank.corpus.language_id import guess_languages
from pairrank.corpus.languages import Languages, language_name
from pairrank.corpus.tokens import Text

_SAMPLE = 200
# How far, as `Guesses.leads` measures it, a sentence must prefer one of the two languages to count.
_CLEAR_LEAD = 1.0


def check_direction(sources: Iterable[str], targets: Iterable[str], languages: Languages, name: str) -> None:
    if _is_in_other(sources, *languages) and _is_in_other(targets, *languages[::-1]):
        source, target = map(language_name, languages)
        raise PairrankError(
            f"{name}: the languages are swapped from line 1: the sources are {target} and the targets {source}; "
            f"use --langs {Languages(*languages[::-1])}"
        )


def _is_in_other(sentences: Iterable[str], own: str, other: str) -> bool:
    sample = list(islice(filter(str.strip, sentences), _SAMPLE))
    text = Text(*code_points(sample), np.empty((0, 2), np.int64))
    own_lead, other_lead = (guess_languages(text, language).leads for language in (own, other))
    against = np.sum((own_lead > _CLEAR_LEAD) & (other_lead == 0))
    return bool(3 * against > len(sample) and against > 5 * np.sum(other_lead > own_lead + _CLEAR_LEAD))
