"""The first pass over a pool: soft word matching through an inverted index, which never forms all pairs."""

from dataclasses import replace

import numpy as np

from pairrank.corpus.kernels import kernel
from pairrank.corpus.parallel import in_parallel, spans
from pairrank.corpus.words import NUMBER
from pairrank.embeddings.similarity import FULL
from pairrank.features.matching import soft_match
from pairrank.features.sentences import Sentences

_WEAKEST_LINK = 56
_TABLE_CELLS = 1 << 22
# The model's own word weights count as much as this many candidates.
_PRIOR_SENTENCES = 300
# A word that finds a match in more of the pool than this costs most of the time and says least.
_COMMONEST_RARITY = 1.2


class Pool:
    """Links from each query word to similar candidate words, and word weights that suit these candidates.

    A query word weighs by how few candidates have a match for it, and a candidate word by how few hold it.
    Neither depends on the other queries.
    """

    def __init__(self, queries: Sentences, candidates: Sentences) -> None:
        self._postings = candidates.tokens.postings
        self._links = _link_words(queries, candidates)
        matches = _matches_in_pool(self._links, self._postings, len(candidates))
        holders = self._postings[0][1:] - self._postings[0][:-1]
        self.queries = replace(queries, rarities=_blend(queries.rarities, matches, len(candidates)))
        self.candidates = replace(candidates, rarities=_blend(candidates.rarities, holders, len(candidates)))
        self._sides = _side_arrays(self.queries), _side_arrays(self.candidates)

    def shortlist(self, queries: slice, size: int) -> np.ndarray:
        """For each of these queries its `size` best candidates, the best first and equals in line order."""
        best = np.empty((queries.stop - queries.start, min(size, len(self.candidates))), np.int64)
        _best_candidates(queries.start, *self._sides, self._links, self._postings, best)
        return best


def _blend(rarities: np.ndarray, sentences_with_word: np.ndarray, sentences: int) -> np.ndarray:
    share = (sentences_with_word + _PRIOR_SENTENCES * np.exp(-rarities)) / (sentences + _PRIOR_SENTENCES)
    return np.clip(-np.log(share), 0.3, 9).astype(np.float32)


def _link_words(queries: Sentences, candidates: Sentences) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`starts, words, levels`: query word `w` is like `words[starts[w]:starts[w + 1]]`, the likest first."""
    own, other = queries.tokens.words, candidates.tokens.words

    def link(words: slice) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        table = np.zeros((words.stop - words.start, len(other)), np.uint8)
        for codes, other_codes in zip(queries.codes, candidates.codes, strict=True):
            codes.add_levels(words, other_codes, table)
        rows, columns = np.divmod(np.flatnonzero(table >= _WEAKEST_LINK), max(len(other), 1))
        both_numbers = (own.shapes[words][rows] == NUMBER) & (other.shapes[columns] == NUMBER)
        levels = table[rows, columns]
        kept = np.flatnonzero(~both_numbers | (own.keys[words][rows] == other.keys[columns]))
        kept = kept[np.lexsort((FULL - levels[kept], rows[kept].astype(np.uint16)))]
        return np.bincount(rows[kept], minlength=len(table)), columns[kept].astype(np.int32), levels[kept]

    rows_at_once = min(max(_TABLE_CELLS // max(len(other), 1), 64), 4096)
    blocks = in_parallel(link, spans(len(own), rows_at_once) or [slice(0, 0)], "linking words")
    counts, words, levels = (np.concatenate(parts) for parts in zip(*blocks, strict=True))
    return np.concatenate([[0], counts.cumsum()]), words, levels


def _side_arrays(sentences: Sentences) -> tuple[np.ndarray, ...]:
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
def _matches_in_pool(links: tuple[np.ndarray, ...], postings: tuple[np.ndarray, ...], size: int) -> np.ndarray:
    """For each query word, its best match in each candidate, squared and summed."""
    link_starts, linked_words, levels = links
    posting_starts, holders = postings
    matches = np.zeros(len(link_starts) - 1)
    seen_by = np.full(size, -1, np.int32)
    for word in range(len(matches)):
        for link in range(link_starts[word], link_starts[word + 1]):
            first_time = 0
            for candidate in holders[posting_starts[linked_words[link]] : posting_starts[linked_words[link] + 1]]:
                first_time += seen_by[candidate] != word
                seen_by[candidate] = word
            matches[word] += first_time * (levels[link] / FULL) ** 2
    return matches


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
        _keep_best(backward, best[row])
        backward[:] = 0


@kernel
def _keep_best(scores: np.ndarray, best: np.ndarray) -> None:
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
