"""What a list of sentences must be, and what a pair must score."""

from collections.abc import Iterable

from pairrank.corpus.errors import PairrankError

# Matching a pair costs the product of its lengths.
MAX_CHARACTERS = 10_000
# These bound the memory that a file can take.
MAX_LINE = 16_000_000
MAX_XML_BYTES = 64 << 20
MAX_XML_DEPTH = 200
# The lowest score that `filter` keeps. A score assumes that half of all pairs are wrong, which few corpora are: at
# 0.5 it would drop more than one in twenty of Europarl's.
THRESHOLD = 0.3
# A mined pair's score already counts how rare translations are in its two files.
MINING_THRESHOLD = 0.5


def checked_sentences(texts: Iterable[str], what: str, longest: int | None = MAX_CHARACTERS) -> list[str]:
    if isinstance(texts, str):
        raise PairrankError(f"{what} must be a list of sentences, not one string")
    texts = list(texts)
    for number, text in enumerate(texts, 1):
        if not isinstance(text, str):
            raise PairrankError(f"{what}: item {number} is {text!r}, not text")
        if longest and len(text) > longest:
            raise PairrankError(
                f"{what}: line {number} has {len(text):,} characters; the limit for a sentence is {MAX_CHARACTERS:,}"
            )
    return texts


def checked_pairs(sources: Iterable[str], targets: Iterable[str]) -> tuple[list[str], list[str]]:
    sources, targets = checked_sentences(sources, "sources"), checked_sentences(targets, "targets")
    if len(sources) != len(targets):
        raise PairrankError(f"unequal counts: {len(sources):,} sources and {len(targets):,} targets")
    return sources, targets
