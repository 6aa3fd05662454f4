"""Words that lack a partner: what each looks like in its place, and what they come to in a sentence.

Every translation leaves some words unmatched. A small network reads a token's row and says how like a lost word it is.
"""

import numpy as np

from pairrank.corpus.kernels import kernel
from pairrank.corpus.words import CAPITALISED, NUMBER
from pairrank.embeddings.products import four_products
from pairrank.embeddings.similarity import UNIT
from pairrank.features.linked import Layout, LinkedPairs, sided
from pairrank.features.matching import LEVEL, NEAR_LEVEL, OWN_LEVEL, PARTNER, PLACE

TOKEN_NAMES = (
    "level",
    "own_level",
    "near_level",
    "facing_rarity",
    "rarity",
    "weight",
    "log_length",
    "is_name",
    "lower_neighbour",
    "higher_neighbour",
    "surroundings",
    "rest_of_side",
    "other_side",
    "facing_gap",
    "facing_name_gap",
    "facing_gap_length",
    "log_tokens",
    "length_ratio",
    "edge",
    "other_names",
    "side_rarity",
    "other_rarity",
    "faint_match",
    "faint_match_nearby",
    "floor",
)
_SIDE_NAMES = (
    "worst_gap",
    "second_gap",
    "third_gap",
    "gaps",
    "gap_share",
    "gap_run",
    "first_gaps",
    "last_gaps",
    "name_gap",
)
NAMES = sided(_SIDE_NAMES)

_LIGHTEST = 2.0
_WELL_MATCHED = 0.8
_FAINTEST = np.float32(0.25)
_NO_GAP = -5.0


def token_rows(pairs: LinkedPairs) -> tuple[np.ndarray, np.ndarray]:
    """The tokens that are in question, as places in the layout, and their features `TOKEN_NAMES`."""
    layout = pairs.layout
    asked = ((pairs.shapes < NUMBER) & (pairs.weights >= _LIGHTEST))[layout.words]
    asked &= layout.links[:, OWN_LEVEL] < _WELL_MATCHED
    tokens = np.flatnonzero(asked)
    rows = np.empty((len(tokens), len(TOKEN_NAMES)), np.float32)
    firsts = tokens.searchsorted(layout.starts)
    _describe_tokens(layout, tokens, firsts, pairs.weights, pairs.rarities, pairs.shapes, pairs.lengths, rows)
    source, target = (side.dense for side in pairs.sides)
    _find_faint_matches(
        layout,
        tokens,
        firsts,
        source.vectors,
        target.vectors,
        np.concatenate([source.floors, target.floors]),
        rows[:, -3:],
    )
    return tokens, rows


def gap_features(pairs: LinkedPairs, tokens: np.ndarray, log_odds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The features `NAMES` and each token's chance of being lost, from the log-odds that `tokens` are in order."""
    lost = np.full(len(pairs.layout.words), -np.inf, np.float32)
    lost[tokens] = -log_odds
    features, chances = np.zeros((2 * len(pairs), len(_SIDE_NAMES)), np.float32), np.zeros_like(lost)
    _pool_gaps(pairs.layout, lost, pairs.shapes, features, chances)
    return features.reshape(len(pairs), len(NAMES)), chances


@kernel
def _describe_tokens(
    layout: Layout,
    asked: np.ndarray,
    firsts: np.ndarray,
    weights: np.ndarray,
    rarities: np.ndarray,
    shapes: np.ndarray,
    lengths: np.ndarray,
    rows: np.ndarray,
) -> None:
    """Half `h` of the layout has the tokens `asked[firsts[h]:firsts[h + 1]]`."""
    starts, words, links = layout.starts, layout.words, layout.links
    sums = np.zeros((2, 5), np.float32)
    for half in range(len(starts) - 1):
        first, end, other_first, other_end = starts[half], starts[half + 1], starts[half ^ 1], starts[(half ^ 1) + 1]
        if half % 2 == 0:
            for side in range(2):
                total, covered, letters, names, rarity = 1e-3, 0.0, 1.0, 0.0, 0.0
                for token in range(starts[half + side], starts[half + side + 1]):
                    word = words[token]
                    total, covered = total + weights[word], covered + weights[word] * links[token, OWN_LEVEL]
                    letters, rarity = letters + lengths[word] + 1, rarity + rarities[word] * lengths[word]
                    names += shapes[word] == CAPITALISED
                tokens = starts[half + side + 1] - starts[half + side]
                sums[side] = total, covered, np.log(letters), names / (tokens + 1), rarity / letters
        own, other, log_tokens = sums[half % 2], sums[1 - half % 2], np.log(end - first + 1)
        for number in range(firsts[half], firsts[half + 1]):
            token = asked[number]
            word, link, row = words[token], links[token], rows[number]
            # Where its partner should be: by those of its neighbours, or else at its own place.
            near, matched, pull, expected = 1.0, 0.5, 0.05, 0.05 * link[PLACE]
            for neighbour in range(max(token - 3, first), min(token + 4, end)):
                if neighbour != token:
                    weight, level = weights[words[neighbour]] / abs(neighbour - token), links[neighbour, OWN_LEVEL]
                    near, matched = near + weight, matched + weight * level
                    if level > 0:
                        shift = links[other_first + int(links[neighbour, PARTNER]), PLACE] - links[neighbour, PLACE]
                        pull, expected = pull + weight * level**2, expected + weight * level**2 * (link[PLACE] + shift)
            gap = name_gap = gap_length = gap_rarity = 0.0
            expected /= pull
            for facing_number in range(firsts[half ^ 1], firsts[(half ^ 1) + 1]):
                facing = asked[facing_number]
                distance = (links[facing, PLACE] - expected) * (other_end - other_first)
                size = weights[words[facing]] * (1 - links[facing, OWN_LEVEL]) / (1 + distance * distance / 9)
                if size > gap:
                    gap, gap_length = size, (lengths[words[facing]] - lengths[word]) / (lengths[word] + 4)
                    gap_rarity = rarities[words[facing]]
                if shapes[words[facing]] == CAPITALISED and facing > other_first:
                    name_gap = max(name_gap, size)
            left = links[token - 1, LEVEL] if token > first else np.float32(1)
            right = links[token + 1, LEVEL] if token + 1 < end else np.float32(1)
            row[0], row[1], row[2], row[3] = link[LEVEL], link[OWN_LEVEL], link[NEAR_LEVEL], gap_rarity
            row[4], row[5], row[6] = rarities[word], weights[word], np.log(min(lengths[word], 20) + 1)
            row[7] = shapes[word] == CAPITALISED and token > first
            row[8], row[9], row[10] = min(left, right), max(left, right), matched / near
            row[11] = (own[1] - weights[word] * link[OWN_LEVEL] + 1) / (own[0] - weights[word] + 2)
            row[12], row[13], row[14], row[15] = other[1] / other[0], gap, name_gap, min(gap_length, 2)
            row[16], row[17], row[18] = log_tokens, own[2] - other[2], abs(link[PLACE] - 0.5)
            row[19], row[20], row[21] = other[3] - own[3], own[4], other[4]


@kernel
def _find_faint_matches(
    layout: Layout,
    tokens: np.ndarray,
    firsts: np.ndarray,
    vectors: np.ndarray,
    target_vectors: np.ndarray,
    floors: np.ndarray,
    out: np.ndarray,
) -> None:
    """Cosines among the tokens in question. Those too low for a link still tell a loose rendering from a wrong word."""
    starts, words, places = layout.starts, layout.words, layout.links[:, PLACE]
    for row in range(len(tokens)):
        out[row, 0], out[row, 1], out[row, 2] = -_FAINTEST, 0, floors[words[tokens[row]]] / UNIT**2
    for half in range(0, len(starts) - 1 if vectors.shape[1] else 0, 2):
        first, middle, end = firsts[half], firsts[half + 1], firsts[half + 2]
        spread = np.float32((starts[half + 2] - starts[half]) / 8)
        for corner in range(first, middle, 4):
            rows = (corner, min(corner + 1, middle - 1), min(corner + 2, middle - 1), min(corner + 3, middle - 1))
            four = (words[tokens[rows[0]]], words[tokens[rows[1]]], words[tokens[rows[2]]], words[tokens[rows[3]]])
            for other in range(middle, end):
                sums = four_products(vectors, four, target_vectors, words[tokens[other]] - len(vectors))
                for one in range(4):
                    cosine = np.float32(sums[one] / UNIT**2) - out[rows[one], 2] - out[other, 2]
                    distance = (places[tokens[rows[one]]] - places[tokens[other]]) * spread
                    nearby = (cosine + _FAINTEST) / (1 + distance * distance)
                    for row in (rows[one], other):
                        out[row, 0], out[row, 1] = max(out[row, 0], cosine), max(out[row, 1], nearby)


@kernel
def _pool_gaps(layout: Layout, lost: np.ndarray, shapes: np.ndarray, out: np.ndarray, chances: np.ndarray) -> None:
    for half in range(len(out)):
        first, end, row = layout.starts[half], layout.starts[half + 1], out[half]
        worst = second = third = name = _NO_GAP
        total = run = longest = opening = closing = 0.0
        for token in range(first, end):
            odds, place = lost[token], layout.links[token, PLACE]
            if odds > -np.inf:
                chances[token] = 1 / (1 + np.exp(1 - odds))
                worst, second, third = max(worst, odds), max(second, min(worst, odds)), max(third, min(second, odds))
                if shapes[layout.words[token]] == CAPITALISED and token > first:
                    name = max(name, odds)
                total, run = total + chances[token], max(run + chances[token] - 0.15, 0.0)
                opening += chances[token] * max(1 - 3 * place, 0.0)
                closing += chances[token] * max(3 * place - 2, 0.0)
            else:
                run = max(run - 0.3 * layout.links[token, OWN_LEVEL] ** 2, 0.0)
            longest = max(longest, run)
        row[0], row[1], row[2], row[3], row[4] = worst, second, third, np.log1p(total), total / (end - first + 1)
        row[5], row[6], row[7], row[8] = np.log1p(longest), np.log1p(opening), np.log1p(closing), name
