"""Learn a lexicon from parallel text: IBM Model 1 with a preference for the diagonal, in both directions."""

from collections.abc import Sequence

import numpy as np
import scipy.sparse as sparse

from pairrank.corpus.kernels import kernel
from pairrank.corpus.parallel import in_parallel
from pairrank.corpus.tokens import Tokens
from pairrank.corpus.words import NUMBER, PUNCTUATION
from pairrank.embeddings.lexicon import Lexicon, stems_of

STEM_LENGTHS = (4, 6, 12)
_ROUNDS = 5
_DIAGONAL_PULL = 3.0
_UNALIGNED_SHARE = 0.1
# Added to each stem's count: without it a rare stem claims every word that it ever stood beside.
_DOUBT = 2.0
_WEAKEST = 0.08


def fit_lexicon(source: Tokens, target: Tokens, stem_lengths: Sequence[int] = STEM_LENGTHS) -> Lexicon:
    keys = [np.array([stems_of(side.words, length) for length in stem_lengths]) for side in (source, target)]
    (source_stems, source_ids), (target_stems, target_ids) = (np.unique(side, return_inverse=True) for side in keys)

    def at_length(place: int) -> sparse.csr_array:
        units = (source_ids[place], len(source_stems)), (target_ids[place], len(target_stems))
        forward = _translation_table(source, *units[0], target, *units[1])
        backward = _translation_table(target, *units[1], source, *units[0])
        return (forward.sqrt() + backward.T.sqrt()) / 2

    strengths = sparse.csr_array(sum(in_parallel(at_length, range(len(stem_lengths)))))
    strengths.data[strengths.data < _WEAKEST] = 0
    strengths.eliminate_zeros()
    return Lexicon(
        tuple(stem_lengths),
        source_stems,
        target_stems,
        strengths.indptr.astype(np.int64),
        strengths.indices.astype(np.int32),
        (strengths.data / len(stem_lengths)).astype(np.float32),
    )


def dictionary_from_text(source: Tokens, target: Tokens, size: int = 5000) -> list[tuple[str, str]]:
    """The `size` word pairs that the text supports best, the most frequent first."""
    sides = []
    for tokens in (source, target):
        _, first, ids = np.unique(tokens.words.keys, return_index=True, return_inverse=True)
        sides.append((tokens, ids, len(first), first))
    agreed = _translation_table(*sides[0][:3], *sides[1][:3]).multiply(
        _translation_table(*sides[1][:3], *sides[0][:3]).T
    )
    left, right, strength = sparse.find(agreed)
    counts = np.bincount(sides[0][1][source.ids])[left]
    left, right = sides[0][3][left], sides[1][3][right]
    is_word = ~np.isin(source.words.shapes[left], (NUMBER, PUNCTUATION))
    best = np.argsort(-strength * is_word, kind="stable")[: min(size, int((is_word & (strength > 0.02)).sum()))]
    best = best[np.argsort(-counts[best], kind="stable")]
    words, other_words = source.words.strings(), target.words.strings()
    return [(words[left[pair]].lower(), other_words[right[pair]].lower()) for pair in best]


def _translation_table(
    given: Tokens, given_units: np.ndarray, height: int, wanted: Tokens, wanted_units: np.ndarray, width: int
) -> sparse.csr_array:
    """p(wanted unit | given unit), where `*_units` map each side's words to units such as stems."""
    units = given_units[given.ids]
    occurrences = np.argsort(units, kind="stable")
    occurrence_starts = np.concatenate([[0], np.bincount(units, minlength=height).cumsum()])
    sentences = np.repeat(np.arange(len(given), dtype=np.int32), given.lengths)[occurrences]
    side = occurrence_starts, sentences, _pulls(given)[occurrences]
    others = wanted_units[wanted.ids].astype(np.uint32)
    background = np.bincount(others, minlength=width) / max(len(others), 1)
    unaligned = (_UNALIGNED_SHARE * background[others] * np.repeat(given.lengths, wanted.lengths)).astype(np.float32)
    other_pulls = _pulls(wanted)
    other_side = wanted.starts, others, other_pulls, 1 / other_pulls
    table = np.zeros(height + 1, np.int64), np.zeros(0, np.uint32), np.zeros(0, np.float32)
    evidence = np.ones(len(others), np.float32)
    for round_number in range(_ROUNDS):
        totals = unaligned + np.float32(1e-6)
        table = _reestimate(side, other_side, table, round_number == 0, evidence, totals, width)
        evidence = 1 / totals
    return sparse.csr_array((table[2], table[1].astype(np.int64), table[0]), (height, width))


def _pulls(tokens: Tokens) -> np.ndarray:
    """exp(pull × place in the sentence): the ratio of two of them is the diagonal prior, with no exp a cell."""
    offsets = np.arange(len(tokens.ids)) - np.repeat(tokens.starts[:-1], tokens.lengths)
    return np.exp(_DIAGONAL_PULL * (offsets + 0.5) / np.repeat(tokens.lengths, tokens.lengths)).astype(np.float32)


@kernel
def _reestimate(
    side: tuple[np.ndarray, ...],
    other_side: tuple[np.ndarray, ...],
    table: tuple[np.ndarray, np.ndarray, np.ndarray],
    uniform: bool,
    evidence: np.ndarray,
    totals: np.ndarray,
    width: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """One round of EM, a given unit at a time, so that its row stays in the processor's cache.

    `evidence` is one over each wanted token's total probability under `table`; the new totals go to `totals`.
    """
    occurrence_starts, sentences, pulls = side
    starts, others, other_pulls, other_inverse_pulls = other_side
    old_starts, old_columns, old_values = table
    new_starts = np.zeros(len(old_starts), np.int64)
    columns, values = np.empty(4 * width, np.uint32), np.empty(4 * width, np.float32)
    row = np.zeros(width, np.float32)
    met = np.empty(width + 1, np.uint32)
    out = 0
    for unit in range(len(old_starts) - 1):
        occurrences = range(occurrence_starts[unit], occurrence_starts[unit + 1])
        met_count = 0
        for occurrence in occurrences:
            pull, inverse = pulls[occurrence], np.float32(1) / pulls[occurrence]
            for token in range(np.uint64(starts[sentences[occurrence]]), np.uint64(starts[sentences[occurrence] + 1])):
                met[met_count] = others[token]
                met_count += row[others[token]] == 0
                prior = min(pull * other_inverse_pulls[token], inverse * other_pulls[token])
                row[others[token]] += prior * evidence[token]
        if out + met_count > len(columns):
            columns, values = np.concatenate((columns, columns)), np.concatenate((values, values))
        first, total = out, 0.0 if uniform else _DOUBT
        for entry in range(met_count if uniform else old_starts[unit + 1] - old_starts[unit]):
            column = met[entry] if uniform else old_columns[old_starts[unit] + entry]
            columns[out] = column
            values[out] = row[column] * (1 if uniform else old_values[old_starts[unit] + entry])
            total += values[out]
            out += 1
        for entry in range(met_count):
            row[met[entry]] = 0
        kept = first
        for entry in range(first, out):
            if values[entry] > total * (1e-5 if uniform else 3e-4):
                columns[kept], values[kept] = columns[entry], values[entry] / total
                row[columns[kept]] = values[kept]
                kept += 1
        new_starts[unit + 1] = out = kept
        for occurrence in occurrences:
            pull, inverse = pulls[occurrence], np.float32(1) / pulls[occurrence]
            for token in range(np.uint64(starts[sentences[occurrence]]), np.uint64(starts[sentences[occurrence] + 1])):
                prior = min(pull * other_inverse_pulls[token], inverse * other_pulls[token])
                totals[token] += prior * row[others[token]]
        for entry in range(first, out):
            row[columns[entry]] = 0
    return new_starts, columns[:out].copy(), values[:out].copy()
