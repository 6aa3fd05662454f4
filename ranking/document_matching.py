"""Soft word matching of a query with whole documents and with their best passages.

A score blends six shares from 0 to 1, of which some find a question's answer, some a sentence and some a whole
document. The blend was chosen on XQuAD in Spanish and Greek, and on Europarl en-fr.
"""

import numpy as np

from pairrank.corpus.kernels import kernel
from pairrank.corpus.parallel import in_parallel, spans
from pairrank.embeddings.similarity import FULL
from pairrank.features.matching import soft_match
from pairrank.features.sentences import Sentences
from pairrank.ranking.shortlist import MOST_LINKS, InvertedIndex, keep_best, side_arrays
from pairrank.ranking.word_links import link_words

# Of the query: what the document matches often for its length, as in BM25; what it matches closely; and what one
# passage matches.
_OFTEN, _CLOSELY, _IN_A_PASSAGE = 0.13, 0.145, 0.17
# The share of the document that is matched, and the query's soft match with the best passage and with the whole.
_OF_THE_DOCUMENT, _AS_A_PASSAGE, _AS_A_WHOLE = 0.19, 0.155, 0.21
_PASSAGES_AT_ONCE = 1 << 20


def best_documents(
    queries: Sentences, passages: InvertedIndex, starts: np.ndarray, top: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each query's best documents and their scores, the best first and equals in their order."""
    size = min(top, len(starts) - 1)
    chosen, scores = np.empty((len(queries), size), np.int64), np.empty((len(queries), size), np.float32)
    if not size:
        return chosen, scores
    owners = np.repeat(np.arange(len(starts) - 1, dtype=np.uint32), np.diff(starts))
    weights = np.add.reduceat(1 / passages.arrays[3], starts[:-1])
    log_lengths = np.log(np.add.reduceat(np.exp(passages.arrays[4]), starts[:-1]))
    filled = weights[np.diff(passages.sentences.tokens.starts[starts]) > 0]
    usual = np.float32(filled.mean(dtype=np.float64) if len(filled) else 1)
    documents = starts, owners, weights, log_lengths, 0.125 + 0.375 * weights / usual

    # A query word keeps the model's weight. By the pool's, a small word that the other language lacks would be rare.
    arrays = side_arrays(queries), passages.arrays, link_words(queries, passages.sentences, MOST_LINKS)

    def search(block: slice) -> None:
        _search(
            block.start,
            *arrays,
            passages.sentences.tokens.postings,
            documents,
            chosen[block],
            scores[block],
        )

    in_parallel(search, spans(len(queries), max(_PASSAGES_AT_ONCE // len(owners), 1)), "searching")
    return chosen, scores


@kernel
def _search(
    first_query: int,
    queries: tuple[np.ndarray, ...],
    passages: tuple[np.ndarray, ...],
    links: tuple[np.ndarray, ...],
    postings: tuple[np.ndarray, ...],
    documents: tuple[np.ndarray, ...],
    chosen: np.ndarray,
    scores: np.ndarray,
) -> None:
    ids, token_starts, weights, _, log_lengths = queries
    _, _, other_weights, shares, other_log_lengths = passages
    starts, _, document_weights, document_log_lengths, _ = documents
    uses = np.zeros(len(weights), np.int32)
    for row in range(len(chosen)):
        query = first_query + row
        tokens = ids[token_starts[query] : token_starts[query + 1]]
        for word in tokens:
            uses[word] += 1
        by_passage, by_document = np.zeros((len(shares), 3), np.float32), np.zeros((len(starts) - 1, 3), np.float32)
        reached, touched = np.zeros(len(other_weights), np.uint8), np.empty(len(starts), np.uint32)
        total, number = np.float32(1e-9), 0
        for word in tokens:
            if uses[word] and weights[word]:
                weight, number = np.float32(weights[word] * np.sqrt(uses[word])), number + 1
                total += weight
                state = reached, touched, by_passage, by_document
                _add_word(word, number, weight, other_weights, links, postings, documents, state)
            uses[word] = 0
        blended = np.empty(len(by_document), np.float32)
        for document in range(len(blended)):
            most = likest = matched = 0.0
            for passage in range(starts[document], starts[document + 1]):
                covered, ratio = by_passage[passage, 0] / total, log_lengths[query] - other_log_lengths[passage]
                most, matched = max(most, covered), matched + by_passage[passage, 1]
                likest = max(likest, soft_match(covered, by_passage[passage, 1] * shares[passage], ratio))
            found, matched = by_document[document, 0] / total, matched / document_weights[document]
            ratio = 1.5 * (log_lengths[query] - document_log_lengths[document])
            whole = _OF_THE_DOCUMENT * matched + _AS_A_WHOLE * soft_match(found / (_OFTEN + _CLOSELY), matched, ratio)
            blended[document] = found + whole + _IN_A_PASSAGE * most + _AS_A_PASSAGE * likest
        keep_best(blended, chosen[row])
        for place in range(chosen.shape[1]):
            scores[row, place] = blended[chosen[row, place]]


@kernel
def _add_word(
    word: int,
    number: int,
    weight: np.float32,
    other_weights: np.ndarray,
    links: tuple[np.ndarray, ...],
    postings: tuple[np.ndarray, ...],
    documents: tuple[np.ndarray, ...],
    state: tuple[np.ndarray, ...],
) -> None:
    """A passage holds what it matches of the query, what is matched of it, and the `number` of the last word there.

    A document holds its sum so far, and for this word its best match and the sum of its passages' matches.
    """
    link_starts, linked_words, levels = links
    posting_starts, holders = postings
    _, owners, _, _, saturations = documents
    reached, touched, by_passage, by_document = state
    count, stamp = np.uint64(0), np.float32(number)
    for link in range(link_starts[word], link_starts[word + 1]):
        other, level = linked_words[link], np.float32(levels[link] / FULL)
        highest = max(reached[other], levels[link])
        other_gain = other_weights[other] * np.float32((highest - reached[other]) / FULL)
        reached[other] = highest
        for holder in holders[posting_starts[other] : posting_starts[other + 1] if other_weights[other] else 0]:
            passage = np.uint32(holder)
            # Links come strongest first, so the first to reach a passage or a document is this word's best there.
            own, document = level * np.float32(by_passage[passage, 2] != stamp), owners[passage]
            by_passage[passage, 0] += weight * own
            by_passage[passage, 1] += other_gain
            by_passage[passage, 2] = stamp
            touched[count] = document
            count += np.uint64(by_document[document, 1] == 0)
            by_document[document, 1] = max(by_document[document, 1], level)
            by_document[document, 2] += own * own
    for document in touched[:count]:
        best, often = by_document[document, 1], by_document[document, 2]
        by_document[document, 0] += weight * (_CLOSELY * best * best + _OFTEN * often / (often + saturations[document]))
        by_document[document, 1] = by_document[document, 2] = 0
