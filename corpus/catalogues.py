"""Human translations from the gettext catalogues that Django and JupyterLab's language packs ship."""

import importlib.util
import pkgutil
import re
from collections.abc import Iterator
from pathlib import Path

import polib

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.languages import Languages
from pairrank.corpus.splits import Corpus, distinct_pairs

# %s, %(name)s, %1, {name} and markup are the same on both sides, and would give the answer away.
_PLACEHOLDERS = re.compile(r"%\(\w+\)[\d.]*[a-z]|%[\d.]*[sdrf]|%\d|\{[^{}]*\}|</?\w+[^<>]*>")
_FEWEST_WORDS = 3


def catalogue_pairs(languages: Languages) -> Corpus:
    """English messages of a few words or more, with their translations."""
    if languages.source != "en":
        raise PairrankError(f"packages are translated from English: give {languages} a corpus")
    language = languages.target
    pairs = []
    for path in sorted(_catalogues(language)):
        for entry in polib.mofile(str(path)):
            source, target = (" ".join(_PLACEHOLDERS.sub(" ", text).split()) for text in (entry.msgid, entry.msgstr))
            if target and source != target and len(source.split()) >= _FEWEST_WORDS:
                pairs.append((source, target))
    if not pairs:
        raise PairrankError(f"no installed package has translations into '{language}': give that pair a corpus")
    return distinct_pairs(pairs)


def _catalogues(language: str) -> Iterator[Path]:
    packs = [
        module.name
        for module in pkgutil.iter_modules()
        if module.name.startswith(f"jupyterlab_language_pack_{language}_")
    ]
    for package in ("django", *packs):
        found = importlib.util.find_spec(package)
        if found and found.origin:
            for locale in (language, f"{language}_*") if package in packs else (language,):
                yield from Path(found.origin).parent.glob(f"**/locale/{locale}/LC_MESSAGES/*.mo")
