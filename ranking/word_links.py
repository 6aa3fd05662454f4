"""Links from the queries' words to the candidates' words that are like them."""

import numpy as np

from pairrank.corpus.kernels import kernel
from pairrank.corpus.parallel import in_parallel, spans
from pairrank.corpus.tokens import Tokens
from pairrank.corpus.words import NUMBER
from pairrank.embeddings.similarity import FULL
from pairrank.features.sentences import Sentences

_WEAKEST_LINK = 56
_TABLE_CELLS = 1 << 22


def link_words(queries: Sentences, candidates: Sentences, most: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`starts, words, levels`: query word `w` is like `words[starts[w]:starts[w + 1]]`, the `most` likest first."""
    own, other = queries.tokens.words, candidates.tokens.words

    def link(words: slice) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        table = np.zeros((words.stop - words.start, len(other)), np.uint8)
        for codes, other_codes in zip(queries.codes, candidates.codes, strict=True):
            codes.add_levels(words, other_codes, table)
        return _strongest(table, own.shapes[words], own.keys[words], other.shapes, other.keys, most)

    rows_at_once = min(max(_TABLE_CELLS // max(len(other), 1), 128), 4096)
    blocks = in_parallel(link, spans(len(own), rows_at_once) or [slice(0, 0)], "linking words")
    counts, words, levels = (np.concatenate(parts) for parts in zip(*blocks, strict=True))
    return np.concatenate([[0], counts.cumsum()]), words, levels


def matches_in_pool(links: tuple[np.ndarray, ...], candidates: Tokens) -> np.ndarray:
    """For each query word, its best match in each candidate, squared and summed."""

    def match(words: slice) -> np.ndarray:
        return _matches(links[0][words.start : words.stop + 1], links[1], links[2], postings, len(candidates))

    postings = candidates.postings
    return np.concatenate([np.empty(0), *in_parallel(match, spans(len(links[0]) - 1, 2048))])


@kernel
def _strongest(
    table: np.ndarray, shapes: np.ndarray, keys: np.ndarray, other_shapes: np.ndarray, other_keys: np.ndarray, most: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row's count of links, and their columns and levels, sorted by counting."""
    counts, found = np.zeros(len(table), np.int64), np.empty(table.shape[1] + 1, np.int32)
    columns = np.empty(len(table) * min(most, table.shape[1]), np.int32)
    levels, places, out = np.empty(len(columns), np.uint8), np.empty(FULL + 1, np.int64), 0
    for row in range(len(table)):
        own, count = table[row], 0
        # Vectors hold all numbers to be alike.
        for column in range(len(own) if shapes[row] == NUMBER else 0):
            own[column] *= other_shapes[column] != NUMBER or other_keys[column] == keys[row]
        for column in range(len(own)):
            found[np.uint64(count)] = column
            count += own[column] >= _WEAKEST_LINK
        places[:] = 0
        for column in found[:count]:
            places[own[column] - 1] += 1
        for level in range(FULL - 1, 0, -1):
            places[level] += places[level + 1]
        for column in found[:count]:
            place = places[own[column]]
            places[own[column]] += 1
            if place < most:
                columns[out + place], levels[out + place] = column, own[column]
        counts[row] = min(count, most)
        out += counts[row]
    return counts, columns[:out].copy(), levels[:out].copy()


@kernel
def _matches(
    link_starts: np.ndarray, linked_words: np.ndarray, levels: np.ndarray, postings: tuple[np.ndarray, ...], size: int
) -> np.ndarray:
    posting_starts, holders = postings
    matches = np.zeros(len(link_starts) - 1)
    seen_by = np.full(size, -1, np.int32)
    for word in range(len(matches)):
        for link in range(link_starts[word], link_starts[word + 1]):
            first_time = 0
            for candidate in holders[posting_starts[linked_words[link]] : posting_starts[linked_words[link] + 1]]:
                first_time += seen_by[np.uint32(candidate)] != word
                seen_by[np.uint32(candidate)] = word
            matches[word] += first_time * (levels[link] / FULL) ** 2
    return matches
