"""Learn a lexicon from two monolingual texts, through the pairs that mining is sure of."""

import logging
from collections.abc import Iterable
from dataclasses import replace

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.limits import checked_sentences
from pairrank.ranking.mining import Nearest, nearest
from pairrank.ranking.ranker import Ranker
from pairrank.training.word_alignment import fit_lexicon

log = logging.getLogger(__name__)

_SURE = 0.8
_FEWEST_PAIRS = 200
# Fainter than a trained model's lexicon. It rests on few pairs, and the classifiers are not fitted again: on valid,
# that let more wrong pairs through.
_FLOOR, _RISE = 0.15, 0.9


def adapt(ranker: Ranker, sources: Iterable[str], targets: Iterable[str], search: Nearest = nearest) -> Ranker:
    """A ranker that also knows these texts' words, or the same one if too few pairs are sure."""
    if ranker.space:
        raise PairrankError("a model of a shared space has no lexicon to adapt")
    sources, targets = checked_sentences(sources, "sources"), checked_sentences(targets, "targets")
    sure = sorted(ranker.mine(sources, targets, _SURE, search))
    if len(sure) < _FEWEST_PAIRS:
        log.info("Not adapting: %d pairs are sure, and it takes %d", len(sure), _FEWEST_PAIRS)
        return ranker
    log.info("Adapting to %s sure pairs", f"{len(sure):,}")
    featurizer = ranker.featurizer
    sides = [sources[pair.source] for pair in sure], [targets[pair.target] for pair in sure]
    source, target = map(featurizer.tokenize, sides[::-1] if ranker.backwards else sides)
    lexicon = fit_lexicon(source, target)
    sources_of_similarity = (*featurizer.sources, replace(lexicon, floor=_FLOOR, rise=_RISE))
    return replace(ranker, featurizer=replace(featurizer, sources=sources_of_similarity))
