"""The first pass over a pool: soft word matching through an inverted index, which never forms all pairs."""

from dataclasses import replace

import numpy as np

from pairrank.corpus.kernels import kernel
from pairrank.embeddings.similarity import FULL
from pairrank.features.matching import soft_match
from pairrank.features.sentences import Sentences
from pairrank.ranking import pruning
from pairrank.ranking.word_links import link_words, matches_in_pool

# The model's own word weights count as much as this many candidates.
_PRIOR_SENTENCES = 300
# A word that finds a match in more of the pool than this costs most of the time and says least.
_COMMONEST_RARITY = 1.2
# Up to here, matching every candidate costs little more than pruning.
LARGEST_EXHAUSTIVE = 20_000
MOST_LINKS = 1024
_LEADERS_A_PLACE = 8


class InvertedIndex:
    """The candidates by their words, each of which weighs by how few hold it. A large pool is laid out for pruning."""

    def __init__(self, sentences: Sentences, exhaustive: bool = False) -> None:
        self.sentences = sentences
        holders, filled = np.diff(sentences.tokens.postings[0]), int(np.count_nonzero(sentences.tokens.lengths))
        self.weighted = replace(sentences, rarities=_blend(sentences.rarities, holders, filled))
        self.arrays = side_arrays(self.weighted)
        is_small = exhaustive or len(sentences) <= LARGEST_EXHAUSTIVE
        self.layout = None if is_small else pruning.Layout.of(sentences.tokens, *self.arrays[3:])


class Pool:
    """Queries linked to an index's candidates.

    A query word weighs by how few candidates have a match for it, which does not depend on the other queries.
    """

    def __init__(self, queries: Sentences, index: InvertedIndex) -> None:
        self.candidates, self._layout = index.weighted, index.layout
        tokens = self.candidates.tokens
        self._links = link_words(queries, index.sentences, MOST_LINKS if self._layout else len(tokens.words))
        matches = matches_in_pool(self._links, tokens)
        self.queries = replace(queries, rarities=_blend(queries.rarities, matches, len(tokens)))
        self._sides = side_arrays(self.queries), index.arrays
        if self._layout:
            weights = self._sides[0][2], self._sides[1][2]
            self._leads = pruning.leads_of(self._links, *weights, self._layout.posting_starts, len(tokens))

    def shortlist(self, queries: slice, size: int) -> np.ndarray:
        """For each of these queries its `size` best candidates, the best first and equals in line order."""
        count, wanted = queries.stop - queries.start, _LEADERS_A_PLACE * max(size, 12)
        if self._layout and wanted * pruning.BLOCK <= len(self.candidates):
            leaders, scores = np.empty((count, wanted), np.int64), np.empty((count, wanted), np.float32)
            arrays = *self._sides, self._links, self._leads, tuple(self._layout)
            pruning.leading_candidates(queries.start, *arrays, leaders, scores)
            return np.take_along_axis(leaders, np.lexsort((leaders, -scores))[:, :size], axis=1)
        best = np.empty((count, min(size, len(self.candidates))), np.int64)
        _best_candidates(queries.start, *self._sides, self._links, self.candidates.tokens.postings, best)
        return best


def _blend(rarities: np.ndarray, sentences_with_word: np.ndarray, sentences: int) -> np.ndarray:
    share = (sentences_with_word + _PRIOR_SENTENCES * np.exp(-rarities)) / (sentences + _PRIOR_SENTENCES)
    return np.clip(-np.log(share), 0.3, 9).astype(np.float32)


def side_arrays(sentences: Sentences) -> tuple[np.ndarray, ...]:
    tokens = sentences.tokens
    weights = np.where(sentences.rarities < _COMMONEST_RARITY, np.float32(0), sentences.weights)
    totals = _sentence_totals(tokens.ids, tokens.starts, weights, tokens.words.roman_lengths)
    return tokens.ids, tokens.starts, weights, *totals


@kernel
def _sentence_totals(
    ids: np.ndarray, starts: np.ndarray, weights: np.ndarray, lengths: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """One over each sentence's weight, and the log of its length."""
    shares, log_lengths = np.empty(len(starts) - 1, np.float32), np.empty(len(starts) - 1, np.float32)
    for sentence in range(len(shares)):
        weight, length = 1e-3, 1.0
        for word in ids[starts[sentence] : starts[sentence + 1]]:
            weight += weights[word]
            length += lengths[word] + 1
        shares[sentence], log_lengths[sentence] = 1 / weight, np.log(length)
    return shares, log_lengths


@kernel
def _best_candidates(
    first_query: int,
    queries: tuple[np.ndarray, ...],
    candidates: tuple[np.ndarray, ...],
    links: tuple[np.ndarray, ...],
    postings: tuple[np.ndarray, ...],
    best: np.ndarray,
) -> None:
    ids, starts, weights, shares, log_lengths = queries
    _, _, other_weights, other_shares, other_log_lengths = candidates
    link_starts, linked_words, levels = links
    posting_starts, holders = postings
    size = len(other_shares)
    forward, backward = np.zeros(size, np.float32), np.zeros(size, np.float32)
    seen_by = np.full(size, -1, np.int32)
    reached = np.zeros(len(other_weights), np.uint8)
    for row in range(len(best)):
        query = first_query + row
        tokens = range(starts[query], starts[query + 1])
        for token in tokens:
            word = ids[token]
            if weights[word] == 0:
                continue
            for link in range(link_starts[word], link_starts[word + 1]):
                other, level = linked_words[link], levels[link]
                if other_weights[other] == 0:
                    continue
                gain = weights[word] * np.float32(level / FULL)
                highest = max(reached[other], level)
                other_gain = other_weights[other] * np.float32((highest - reached[other]) / FULL)
                reached[other] = highest
                for candidate in holders[posting_starts[other] : posting_starts[other + 1]]:
                    # Links come strongest first, so the first to reach a candidate is this word's best there.
                    forward[candidate] += gain * np.float32(seen_by[candidate] != token)
                    seen_by[candidate] = token
                    backward[candidate] += other_gain
        for token in tokens:
            for other in linked_words[link_starts[ids[token]] : link_starts[ids[token] + 1]]:
                reached[other] = 0
        for candidate in range(size):
            ratio = log_lengths[query] - other_log_lengths[candidate]
            covered = forward[candidate] * shares[query] + np.float32(1e-3)
            other_covered = backward[candidate] * other_shares[candidate] + np.float32(1e-3)
            backward[candidate] = soft_match(covered, other_covered, ratio)
            forward[candidate] = 0
        keep_best(backward, best[row])
        backward[:] = 0


@kernel
def keep_best(scores: np.ndarray, best: np.ndarray) -> None:
    """Fill `best` with the places of the highest scores, by insertion: nearly all fail the first test."""
    filled, lowest = 0, np.float32(-1)
    for candidate in range(len(scores)):
        if scores[candidate] > lowest:
            place = min(filled, len(best) - 1)
            while place > 0 and scores[best[place - 1]] < scores[candidate]:
                best[place] = best[place - 1]
                place -= 1
            best[place] = candidate
            filled += 1
            if filled >= len(best):
                lowest = scores[best[-1]]
