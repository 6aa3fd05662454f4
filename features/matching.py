"""Soft word matching: each word takes its most similar word in the other sentence.

The sources' levels add up to one similarity, which most features describe. Each source also gets a few of its
own, so that a classifier can tell how far to trust it.
"""

from collections.abc import Sequence

import numpy as np

from pairrank.corpus.kernels import kernel, reordering_kernel
from pairrank.corpus.words import CAPITALISED, NUMBER, PUNCTUATION
from pairrank.embeddings.similarity import FULL, Grids
from pairrank.features.sentences import Sentences

_SIDE_FEATURES = (
    "coverage",
    "strong_coverage",
    "any_coverage",
    "mutual_coverage",
    "unshared_coverage",
    "diagonal_coverage",
    "phrase_coverage",
    "function_word_evidence",
    "common_word_evidence",
    "uncommon_word_evidence",
    "rare_word_evidence",
    "opening_coverage",
    "closing_coverage",
    "matched_weight",
    "unmatched_weight",
    "longest_unmatched_run",
    "drift",
    "reversals",
    "matched_numbers",
    "unmatched_numbers",
    "matched_names",
    "unmatched_names",
    "matched_punctuation",
    "unmatched_punctuation",
)
_PAIR_FEATURES = (
    "soft_match",
    "length_ratio",
    "length_gap",
    "scaled_length_gap",
    "pooled_cosine",
    "leftover_cosine",
    "log_length",
    "same_ending",
)
_SOURCE_FEATURES = ("source_coverage", "source_strong_coverage", "target_coverage", "target_strong_coverage")
_SIDE_COUNT, _PAIR_COUNT, _SOURCE_COUNT = len(_SIDE_FEATURES), len(_PAIR_FEATURES), len(_SOURCE_FEATURES)

_WEAKEST_LINK = 24
_CELLS_AT_ONCE = 1 << 21
_BEST, _DIAGONAL, _CLAIMS, _PLACE = range(4)
# A token's link: its strength, that strength if no other word has a claim on the partner, and near the diagonal;
# the token's place from 0 to 1, and its partner's index or -1.
LEVEL, OWN_LEVEL, NEAR_LEVEL, PLACE, PARTNER = range(5)


def matching_names(source_names: Sequence[str]) -> list[str]:
    sides = [f"{side}_{feature}" for side in ("source", "target") for feature in _SIDE_FEATURES]
    return [*_PAIR_FEATURES, *sides, *(f"{name}_{feature}" for name in source_names for feature in _SOURCE_FEATURES)]


def matching_features(
    source: Sentences,
    target: Sentences,
    source_index: np.ndarray,
    target_index: np.ndarray,
    links: np.ndarray | None = None,
) -> np.ndarray:
    """One row for each pair of `source[source_index[p]]` and `target[target_index[p]]`.

    `links` gets a row for each token: pair after pair, the source's and then the target's.
    """
    width = _PAIR_COUNT + 2 * _SIDE_COUNT + len(source.codes) * _SOURCE_COUNT
    features = np.zeros((len(source_index), width), np.float32)
    ends = np.cumsum(source.tokens.lengths[source_index] * target.tokens.lengths[target_index])
    links = np.empty((0, PARTNER + 1), np.float32) if links is None else links
    start = 0
    while start < len(ends):
        done = ends[start - 1] if start else 0
        stop = max(int(np.searchsorted(ends, done + _CELLS_AT_ONCE)), start + 1)
        grids = Grids(source.tokens, target.tokens, source_index[start:stop], target_index[start:stop])
        cells = np.empty((len(source.codes), ends[stop - 1] - done), np.uint8)
        for codes, target_codes, levels in zip(source.codes, target.codes, cells, strict=True):
            codes.fill_grids(target_codes, grids, levels)
        rows = features[start:stop]
        links = links[_describe_pairs(cells, grids.arrays(), source.word_arrays, target.word_arrays, rows, links) :]
        start = stop
    return features


@kernel
def _describe_pairs(
    cells: np.ndarray,
    grids: tuple[np.ndarray, ...],
    source_words: tuple[np.ndarray, ...],
    target_words: tuple[np.ndarray, ...],
    features: np.ndarray,
    links: np.ndarray,
) -> int:
    """Returns how many tokens the pairs have."""
    ids, starts, target_ids, target_starts, source_index, target_index = grids
    longest = 0
    for pair in range(len(features)):
        longest = max(longest, starts[source_index[pair] + 1] - starts[source_index[pair]])
        longest = max(longest, target_starts[target_index[pair] + 1] - target_starts[target_index[pair]])
    state = np.empty((2, 4, longest), np.float32)
    partners = np.empty((2, longest), np.int32)
    peaks = np.empty((2, len(cells), longest), np.uint8)
    pooled = np.empty((2, 2, source_words[4].shape[1]), np.float32)
    totals, linked = np.zeros(cells.shape[1], np.uint8), np.empty(longest, np.int64)
    for source in range(len(cells)):
        levels = cells[source]
        for cell in range(len(totals)):
            totals[cell] = min(np.int32(totals[cell] + levels[cell]), np.int32(FULL))
    corner = tokens = 0
    for pair in range(len(features)):
        words = ids[starts[source_index[pair]] : starts[source_index[pair] + 1]]
        others = target_ids[target_starts[target_index[pair]] : target_starts[target_index[pair] + 1]]
        own_links, tokens = links[tokens:], tokens + len(words) + len(others)
        if len(words) == 0 or len(others) == 0:
            continue
        row = features[pair]
        length = _reset_side(words, source_words, state[0], partners[0], peaks[0])
        other_length = _reset_side(others, target_words, state[1], partners[1], peaks[1])
        _link_words(cells, totals, corner, words, others, source_words, target_words, state, partners, peaks, linked)
        corner += len(words) * len(others)
        for side in range(2):
            side_ids, side_words = (words, source_words) if side == 0 else (others, target_words)
            first = _PAIR_COUNT + side * _SIDE_COUNT
            _describe_side(side_ids, side_words, state[side], state[1 - side], partners[side], row[first:])
            for source in range(len(cells)):
                first = _PAIR_COUNT + 2 * _SIDE_COUNT + source * _SOURCE_COUNT + 2 * side
                row[first], row[first + 1] = _coverage(side_ids, side_words[0], peaks[side, source])
        forward, backward = row[_PAIR_COUNT], row[_PAIR_COUNT + _SIDE_COUNT]
        ratio = np.log(length / other_length)
        row[0] = soft_match(forward, backward, ratio)
        row[1] = ratio
        row[2] = abs(ratio)
        row[3] = np.log1p(abs(length - other_length) / np.sqrt(length + other_length))
        _pool_vectors(words, source_words[0], source_words[4], state[0, _BEST], pooled[0])
        _pool_vectors(others, target_words[0], target_words[4], state[1, _BEST], pooled[1])
        row[4] = _cosine(pooled[0, 0], pooled[1, 0])
        row[5] = _cosine(pooled[0, 1], pooled[1, 1])
        row[6] = np.log(length + other_length)
        for source in range(len(cells)):  # not `.max()`, whose implementation takes 0.1 s to import
            row[7] = max(row[7], cells[source, corner - 1] / FULL)
        if len(links):
            _write_links(state[0], state[1], partners[0], own_links[: len(words)])
            _write_links(state[1], state[0], partners[1], own_links[len(words) : len(words) + len(others)])
    return tokens


@kernel
def _write_links(own: np.ndarray, other: np.ndarray, partners: np.ndarray, links: np.ndarray) -> None:
    for token in range(len(links)):
        level, partner = own[_BEST, token], partners[token]
        links[token, LEVEL], links[token, NEAR_LEVEL] = level, own[_DIAGONAL, token]
        links[token, OWN_LEVEL] = level * min(level / other[_CLAIMS, partner], 1) if level else 0
        links[token, PLACE], links[token, PARTNER] = own[_PLACE, token], partner


@kernel
def soft_match(forward: float, backward: float, log_length_ratio: float) -> float:
    """The harmonic mean of both sides' coverage, lowered where their lengths differ."""
    return 2 * forward * backward / (forward + backward + 1e-9) / (1 + log_length_ratio * log_length_ratio)


@kernel
def _reset_side(
    ids: np.ndarray, words: tuple[np.ndarray, ...], state: np.ndarray, partners: np.ndarray, peaks: np.ndarray
) -> float:
    """Clear the links, place each word from 0 to 1 along its sentence, and return the sentence's length."""
    lengths = words[3]
    length = 0.0
    for word in ids:
        length += lengths[word] + 1
    before = 0.0
    for token, word in enumerate(ids):
        state[_BEST, token] = state[_DIAGONAL, token] = state[_CLAIMS, token] = 0
        state[_PLACE, token] = (before + (lengths[word] + 1) / 2) / length
        before += lengths[word] + 1
        partners[token] = -1
        for source in range(len(peaks)):
            peaks[source, token] = 0
    return length


@kernel
def _link_words(
    cells: np.ndarray,
    totals: np.ndarray,
    corner: int,
    words: np.ndarray,
    others: np.ndarray,
    source_words: tuple[np.ndarray, ...],
    target_words: tuple[np.ndarray, ...],
    state: np.ndarray,
    partners: np.ndarray,
    peaks: np.ndarray,
    linked: np.ndarray,
) -> None:
    """Give each word its best partner; of two nearly as good, the one nearer the diagonal."""
    shapes, keys = source_words[1], source_words[2]
    other_shapes, other_keys = target_words[1], target_words[2]
    for row in range(len(words)):
        is_number = shapes[words[row]] == NUMBER
        # Few cells hold a link. Listing them without a branch is faster than testing each.
        first, count = corner + row * len(others), 0
        for column in range(len(others)):
            linked[np.uint64(count)] = column
            count += totals[np.uint64(first + column)] >= _WEAKEST_LINK
        for link in range(count):
            column = linked[link]
            cell = first + column
            # Vectors hold all numbers to be alike.
            if is_number and other_shapes[others[column]] == NUMBER and keys[words[row]] != other_keys[others[column]]:
                continue
            for source in range(len(cells)):
                peaks[0, source, row] = max(peaks[0, source, row], cells[source, cell])
                peaks[1, source, column] = max(peaks[1, source, column], cells[source, cell])
            level = np.float32(totals[cell] / FULL)
            distance = abs(state[0, _PLACE, row] - state[1, _PLACE, column])
            near = level / (1 + 30 * distance * distance)
            preference = level * (1 - np.float32(0.5) * distance)
            for side, token, partner in ((0, row, column), (1, column, row)):
                state[side, _DIAGONAL, token] = max(state[side, _DIAGONAL, token], near)
                if preference > state[side, _CLAIMS, token]:
                    state[side, _CLAIMS, token] = preference
                    state[side, _BEST, token] = level
                    partners[side, token] = partner
    counts = (len(words), len(others))
    for side in range(2):
        for token in range(counts[side]):
            state[side, _CLAIMS, token] = 0
    for side in range(2):
        for token in range(counts[side]):
            if partners[side, token] >= 0:
                state[1 - side, _CLAIMS, partners[side, token]] += state[side, _BEST, token]


@kernel
def _coverage(ids: np.ndarray, weights: np.ndarray, levels: np.ndarray) -> tuple[float, float]:
    total = covered = strongly = 0.0
    for token, word in enumerate(ids):
        level = levels[token] * (1 / FULL)
        total += weights[word]
        covered += weights[word] * level
        strongly += weights[word] * level * level * level
    return covered / total, strongly / total


@kernel
def _describe_side(
    ids: np.ndarray,
    words: tuple[np.ndarray, ...],
    own: np.ndarray,
    other: np.ndarray,
    partners: np.ndarray,
    out: np.ndarray,
) -> None:
    """Write `_SIDE_FEATURES`, in that order."""
    weights, shapes = words[0], words[1]
    total = covered = strong = faint = mutual = unshared = diagonal = phrases = 0.0
    bands = np.zeros((2, 5))
    opening = opening_total = closing = closing_total = 0.0
    run = longest_run = drift = anchored = reversals = 0.0
    numbers = lost_numbers = names = lost_names = marks = lost_marks = 0.0
    previous_anchor = -1
    for token, word in enumerate(ids):
        weight, level, place, partner = weights[word], own[_BEST, token], own[_PLACE, token], partners[token]
        alone = 0.0
        if partner >= 0:
            alone = level * min(level / other[_CLAIMS, partner], 1.0)
            returned = level * min(level / other[_BEST, partner], 1.0)
            mutual += weight * returned
            support = 0.0
            for neighbour in range(max(token - 2, 0), min(token + 3, len(ids))):
                if neighbour != token and partners[neighbour] >= 0 and 0 < abs(partners[neighbour] - partner) <= 3:
                    support = max(support, own[_BEST, neighbour])
            phrases += weight * level * support
            anchor = weight * returned * level
            anchored += anchor
            drift += anchor * abs(place - other[_PLACE, partner])
            if returned > 0.5 and weight > 2:
                reversals += anchor * (partner < previous_anchor)
                previous_anchor = partner
        total += weight
        covered += weight * level
        strong += weight * level * level * level
        faint += weight * min(2.5 * level, 1.0)
        unshared += weight * alone
        diagonal += weight * own[_DIAGONAL, token]
        # Each word is shared between the two nearest of four bands of rarity.
        band = min(max((weight - 1) / 2.5, 0.0), 3.0)
        for nearest, share in ((int(band), 1 - band % 1), (int(band) + 1, band % 1)):
            bands[0, nearest] += share * (level - 0.5)
            bands[1, nearest] += share
        early, late = weight * max(1 - 3 * place, 0.0), weight * max(3 * place - 2, 0.0)
        opening_total += early
        opening += early * level
        closing_total += late
        closing += late * level
        run = max(run + weight * (0.5 - level), 0.0)
        longest_run = max(longest_run, run)
        if shapes[word] == NUMBER:
            numbers += level
            lost_numbers += 1 - level
        elif shapes[word] == PUNCTUATION:
            marks += weight * alone
            lost_marks += weight * (1 - alone)
        elif shapes[word] == CAPITALISED and token > 0:
            names += weight * level * level
            lost_names += weight * (1 - level) * (1 - level)
    values = (
        covered / total,
        strong / total,
        faint / total,
        mutual / total,
        unshared / total,
        diagonal / total,
        phrases / total,
        bands[0, 0] / np.sqrt(bands[1, 0] + 1),
        bands[0, 1] / np.sqrt(bands[1, 1] + 1),
        bands[0, 2] / np.sqrt(bands[1, 2] + 1),
        bands[0, 3] / np.sqrt(bands[1, 3] + 1),
        (opening + 0.25) / (opening_total + 0.5),
        (closing + 0.25) / (closing_total + 0.5),
        np.log1p(unshared),
        np.log1p(max(total - covered, 0.0)),
        np.log1p(longest_run),
        (drift + 0.3) / (anchored + 1),
        (reversals + 0.3) / (anchored + 1),
        np.log1p(numbers),
        np.log1p(lost_numbers),
        np.log1p(names),
        np.log1p(lost_names),
        np.log1p(marks),
        np.log1p(lost_marks),
    )
    for feature in range(_SIDE_COUNT):
        out[feature] = values[feature]


@reordering_kernel
def _pool_vectors(
    ids: np.ndarray, weights: np.ndarray, vectors: np.ndarray, levels: np.ndarray, pooled: np.ndarray
) -> None:
    """The weighted sum of all words' vectors, and that of the words left unmatched.

    Sums catch what no single link shows, such as a compound that stands for three words.
    """
    whole, leftover = pooled[0], pooled[1]
    for axis in range(len(whole)):
        whole[axis] = leftover[axis] = 0
    for token, word in enumerate(ids):
        vector, weight, unmatched = (vectors[word], weights[word], weights[word] * (np.float32(1.1) - levels[token]))
        for axis in range(len(whole)):
            whole[axis] += weight * np.float32(vector[axis])
            leftover[axis] += unmatched * np.float32(vector[axis])


@reordering_kernel
def _cosine(left: np.ndarray, right: np.ndarray) -> float:
    product = left_square = right_square = np.float32(0)
    for axis in range(len(left)):
        product += left[axis] * right[axis]
        left_square += left[axis] * left[axis]
        right_square += right[axis] * right[axis]
    return product / (np.sqrt(left_square) * np.sqrt(right_square) + 1e-9)
