"""A shortlist from a large pool, at a tenth of the cost of matching every candidate.

A query reads only the postings that promise most for their number, among the candidates of about its own length.
That gives a rough score, and the candidates that lead by it get their full soft match. The settings were chosen on
Europarl en-fr and on Finnish training text.
"""

from typing import NamedTuple

import numpy as np

from pairrank.corpus.kernels import kernel
from pairrank.corpus.tokens import Tokens
from pairrank.embeddings.similarity import FULL
from pairrank.features.matching import soft_match

# Candidates lie in blocks of alike length and weight, so one factor scales all of a block's sums.
BLOCK = 32
_LENGTH_STEP = 0.1
_POSTINGS_A_CANDIDATE = 0.4
_LEAST_CHANCE = 0.002
_GRADES = 64
_BUCKETS = 1024


class Layout(NamedTuple):
    """The candidates by length and weight. Postings hold places in `order`; weights and lengths go by block."""

    order: np.ndarray
    posting_starts: np.ndarray
    holders: np.ndarray
    weights: np.ndarray
    log_lengths: np.ndarray

    @classmethod
    def of(cls, tokens: Tokens, shares: np.ndarray, log_lengths: np.ndarray) -> "Layout":
        steps = np.rint(log_lengths / _LENGTH_STEP)
        order = np.lexsort((shares, steps))
        blocks = np.pad(order, (0, -len(order) % BLOCK), "edge").reshape(-1, BLOCK)
        weights, lengths = (1 / shares)[blocks].mean(axis=1), steps[blocks].mean(axis=1) * _LENGTH_STEP
        return cls(order, *tokens.postings_in(order), weights, lengths)


@kernel
def leads_of(
    links: tuple[np.ndarray, ...], weights: np.ndarray, other_weights: np.ndarray, posting_starts: np.ndarray, size: int
) -> tuple[np.ndarray, ...]:
    """`starts, words, gains, grades`: the links of each query word that may be worth reading, the high grades first.

    A word's translation is likelier to be a close link, and one that many candidates hold.
    """
    link_starts, linked_words, levels = links
    starts, words = np.zeros(len(link_starts), np.int64), np.empty(len(linked_words), np.int32)
    gains, grades = np.empty(len(words), np.float32), np.empty(len(words), np.uint8)
    out = 0
    for word in range(len(weights)):
        own = range(link_starts[word], link_starts[word + 1] if weights[word] else 0)
        total = 2.0
        for link in own:
            other = linked_words[link]
            total += (levels[link] / FULL) ** 4 * (posting_starts[other + 1] - posting_starts[other])
        for link in own:
            other, level = linked_words[link], levels[link] / FULL
            holders = posting_starts[other + 1] - posting_starts[other]
            chance, gain = level**4 * holders / total, level * (weights[word] + other_weights[other])
            if other_weights[other] and chance > _LEAST_CHANCE:
                words[out], gains[out] = other, gain
                grades[out] = min(max(4 * np.log(chance * gain * size / (holders + 50)) + 16, 0), _GRADES - 1)
                out += 1
        starts[word + 1] = out
    return starts, words[:out].copy(), gains[:out].copy(), grades[:out].copy()


@kernel
def leading_candidates(
    first_query: int,
    queries: tuple[np.ndarray, ...],
    candidates: tuple[np.ndarray, ...],
    links: tuple[np.ndarray, ...],
    leads: tuple[np.ndarray, ...],
    layout: tuple[np.ndarray, ...],
    leaders: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Fill a row of `leaders` for each query, and `scores` with their soft matches. It takes a block for each."""
    ids, starts, weights, shares, log_lengths = queries
    order, posting_starts, holders, block_weights, block_lengths = layout
    blocks, wanted = len(block_weights), leaders.shape[1]
    sums = np.zeros(blocks * BLOCK, np.uint16)
    heads, seen_in = np.zeros(len(candidates[2]), np.int32), np.zeros(len(candidates[2]), np.int64)
    for row in range(len(leaders)):
        query = first_query + row
        tokens, weight, length = ids[starts[query] : starts[query + 1]], 1 / shares[query], log_lengths[query]
        reach = 0.4 + 3 * np.exp(-length / 2)  # short sentences differ more in length
        first, end = _first_from(block_lengths, length - reach), _first_from(block_lengths, length + reach)
        first = max(min(first, end - wanted), 0)
        end = min(max(end, first + wanted), blocks)
        # The budget counts whole postings, of which only the part within reach is read. Sums must fit in 16 bits.
        budget, unit = _POSTINGS_A_CANDIDATE * len(order) * blocks / (end - first), 2048 / (weight + 10)
        _read_postings(tokens, leads, posting_starts, holders, first * BLOCK, end * BLOCK, budget, unit, sums)
        factors = np.empty(end - first, np.float32)
        own_lengths, own_weights = block_lengths[first:end], block_weights[first:end]
        for block in range(len(factors)):
            ratio = length - own_lengths[block]
            spread = (np.float32(weight) + own_weights[block]) * (np.float32(1) + ratio * ratio)
            factors[block] = np.float32(_BUCKETS / 2 / unit) / spread
        _pick_leaders(factors, sums[first * BLOCK : end * BLOCK], order[first * BLOCK :], leaders[row])
        own = tokens, weights, shares[query], length
        _match_fully(own, candidates, links, leaders[row], heads, seen_in, row * wanted + 1, scores[row])


@kernel
def _first_from(rising: np.ndarray, least: float) -> int:
    """`np.searchsorted` without a branch, which halves the time of a short posting."""
    first, count = 0, len(rising)
    while count > 1:
        half = count // 2
        first += half * (rising[np.uint64(first + half - 1)] < least)
        count -= half
    return first + int(count == 1 and rising[first] < least)


@kernel
def _read_postings(
    tokens: np.ndarray,
    leads: tuple[np.ndarray, ...],
    posting_starts: np.ndarray,
    holders: np.ndarray,
    first: int,
    end: int,
    budget: float,
    unit: float,
    sums: np.ndarray,
) -> None:
    """Add each lead's gain to the `sums` of its holders, down to the grade at which the budget is spent."""
    starts, words, gains, grades = leads
    costs = np.zeros(_GRADES, np.int64)
    for word in tokens:
        for lead in range(starts[word], starts[word + 1]):
            costs[grades[lead]] += posting_starts[words[lead] + 1] - posting_starts[words[lead]]
    lowest = _GRADES
    while lowest > 0 and budget > costs[lowest - 1] / 2:
        lowest -= 1
        budget -= costs[lowest]
    for word in tokens:
        for lead in range(starts[word], starts[word + 1]):
            if grades[lead] >= lowest:
                own = holders[posting_starts[words[lead]] : posting_starts[words[lead] + 1]]
                gain = np.uint16(gains[lead] * unit + 1)
                for candidate in own[_first_from(own, first) :]:
                    if candidate >= end:
                        break
                    sums[np.uint32(candidate)] += gain


@kernel
def _pick_leaders(factors: np.ndarray, sums: np.ndarray, order: np.ndarray, leaders: np.ndarray) -> None:
    """The best candidates lie in the blocks with the best peaks, so only those are read one by one. Clears `sums`."""
    peaks = np.empty(len(factors), np.uint16)
    for block in range(len(factors)):
        peak = np.uint16(0)
        for place in range(BLOCK):
            peak = max(peak, sums[np.uint64(block * BLOCK + place)])
        peaks[block] = min(np.float32(peak) * factors[block], np.float32(_BUCKETS - 1))
    blocks = _highest(peaks, len(leaders))
    rough = np.empty(len(blocks) * BLOCK, np.uint16)
    for place, block in enumerate(blocks):
        own, out, factor = sums[block * BLOCK :], rough[place * BLOCK :], factors[block]
        for candidate in range(BLOCK):
            out[candidate] = min(np.float32(own[candidate]) * factor, np.float32(_BUCKETS - 1))
    for place, leader in enumerate(_highest(rough, len(leaders))):
        leaders[place] = order[blocks[leader // BLOCK] * BLOCK + leader % BLOCK]
    sums[:] = 0


@kernel
def _highest(values: np.ndarray, count: int) -> np.ndarray:
    """The places of the `count` highest values, which are below _BUCKETS. Of equals, the first."""
    counts = np.zeros(_BUCKETS, np.int32)
    for value in values:
        counts[value] += 1
    lowest, room = _BUCKETS - 1, count
    while lowest > 0 and counts[lowest] < room:
        room -= counts[lowest]
        lowest -= 1
    places, filled = np.empty(count, np.int64), 0
    for place in range(len(values)):
        if values[place] >= lowest and (values[place] > lowest or room > 0):
            room -= values[place] == lowest
            places[filled] = place
            filled += 1
    return places[:filled]


@kernel
def _match_fully(
    query: tuple[np.ndarray, np.ndarray, np.float32, np.float32],
    candidates: tuple[np.ndarray, ...],
    links: tuple[np.ndarray, ...],
    leaders: np.ndarray,
    heads: np.ndarray,
    seen_in: np.ndarray,
    first_stamp: int,
    scores: np.ndarray,
) -> None:
    """Chain the query's links by the candidates' word, and walk each leader's words."""
    tokens, weights, share, log_length = query
    other_ids, other_starts, other_weights, other_shares, other_log_lengths = candidates
    link_starts, linked_words, levels = links
    most = 1
    for word in tokens:
        most += link_starts[word + 1] - link_starts[word]
    chain, used = np.empty((most, 3), np.int32), 0
    for token, word in enumerate(tokens):
        for link in range(link_starts[word], link_starts[word + 1] if weights[word] else 0):
            if other_weights[linked_words[link]]:
                used += 1
                chain[used, 0], chain[used, 1], chain[used, 2] = token, link, heads[linked_words[link]]
                heads[linked_words[link]] = used
    best = np.zeros(len(tokens), np.uint8)
    for place, candidate in enumerate(leaders):
        forward = backward = np.float32(0)
        for other in other_ids[other_starts[candidate] : other_starts[candidate + 1]]:
            entry = heads[other]
            if entry and seen_in[other] != first_stamp + place:
                seen_in[other], highest = first_stamp + place, np.uint8(0)
                while entry:
                    token, level = chain[entry, 0], levels[chain[entry, 1]]
                    best[token], highest = max(best[token], level), max(highest, level)
                    entry = chain[entry, 2]
                backward += other_weights[other] * np.float32(highest)
        for token in range(len(tokens)):
            forward += weights[tokens[token]] * np.float32(best[token])
            best[token] = 0
        covered, other_covered = float(forward * share) / FULL + 1e-3, backward * other_shares[candidate] / FULL + 1e-3
        scores[place] = soft_match(covered, other_covered, log_length - other_log_lengths[candidate])
    for entry in range(1, used + 1):
        heads[linked_words[chain[entry, 1]]] = 0
