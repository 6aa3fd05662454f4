"""A transformer's second opinion, asked only where the cheap scores leave a query's best candidate in doubt."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pairrank.corpus.languages import Languages
from pairrank.corpus.parallel import spans
from pairrank.embeddings.encoder import SentenceEncoder
from pairrank.embeddings.transformer import best_device, fast_precision, opening, transformers
from pairrank.ranking.cross_encoder import CrossEncoder

Judge = Callable[[Sequence[str], Sequence[str]], np.ndarray]
Search = Callable[[Sequence[str], Sequence[str], int], tuple[np.ndarray, np.ndarray]]

# Chosen with LaBSE, on the validation sets of de, it and pl and on Europarl in el and hu.
_WEAK = 2.0
_DEEP_SHORTLIST = 1500
_DEEP_AT_ONCE = 2000
# An encoder reads a candidate once for all queries, and a cross-encoder once for each.
_MOST_FOR_AN_ENCODER, _MOST_FOR_A_CROSS_ENCODER = 200, 6
_CHEAP_SHARE = 0.3
_EVEN_SIMILARITY = 0.35
_ODDS_PER_SIMILARITY = 40.0

_UNRELATED = (
    "The train leaves at seven.",
    "Please stir the soup slowly.",
    "Interest rates rose again last year.",
    "Her brother plays the violin.",
    "Could not open the file.",
    "Why are glaciers melting?",
    "The court dismissed the appeal.",
    "We won the match easily!",
)


@dataclass(frozen=True)
class Reranker:
    """`judge` gives the log-odds of pairs, for at `most` so many candidates of a query."""

    judge: Judge
    most: int = _MOST_FOR_AN_ENCODER

    @classmethod
    def load(cls, name: str | Path, languages: Languages | None = None) -> "Reranker":
        """A sentence encoder or a cross-encoder, from a folder or by its name on the Hugging Face hub."""
        with opening(str(name)):
            config, _ = transformers.PretrainedConfig.get_config_dict(name)
        if not any(kind.endswith("ForSequenceClassification") for kind in config.get("architectures") or ()):
            device = best_device()
            return cls(cosine_judge(SentenceEncoder(str(name), fast_precision(device), device).encode))
        judge = CrossEncoder.load(name).log_odds
        # It has only ever seen its source language come first.
        if languages and languages.source != languages.target == config.get("languages", "").partition("-")[0]:
            return cls(lambda sources, targets: judge(targets, sources), _MOST_FOR_A_CROSS_ENCODER)
        return cls(judge, _MOST_FOR_A_CROSS_ENCODER)

    def search(
        self, cheaply: Search, queries: Sequence[str], candidates: Sequence[str], size: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """The best `size` of the `cheaply` found candidates, once revised. A weak best calls for a deeper search."""
        chosen, log_odds = cheaply(queries, candidates, size)
        places, odds = list(chosen), list(log_odds)
        weak = np.flatnonzero(log_odds.max(axis=1, initial=-np.inf) < _WEAK).tolist()
        for part in spans(len(weak), _DEEP_AT_ONCE) if size < min(_DEEP_SHORTLIST, len(candidates)) else ():
            deeper = cheaply([queries[query] for query in weak[part]], candidates, _DEEP_SHORTLIST)
            best = (array[:, : max(size, self.most)].copy() for array in deeper)
            for query, own_places, own_odds in zip(weak[part], *best, strict=True):
                places[query], odds[query] = own_places, own_odds
        self.revise(queries, [[candidates[place] for place in own.tolist()] for own in places], odds)
        for query, (own_places, own_odds) in enumerate(zip(places, odds, strict=True)):
            order = np.lexsort((own_places, -own_odds))[:size]
            chosen[query], log_odds[query] = own_places[order], own_odds[order]
        return chosen, log_odds

    def revise(self, queries: Sequence[str], lists: Sequence[Sequence[str]], log_odds: Sequence[np.ndarray]) -> None:
        """Blend the judge's log-odds into `log_odds`, which go by query and then by the candidates of its list."""
        doubted = [_in_doubt(*own, self.most) for own in zip(queries, lists, log_odds, strict=True)]
        pairs = sorted({(query, text) for query, texts in zip(queries, doubted, strict=True) for text in texts})
        if not pairs:
            return
        opinions = dict(zip(pairs, self.judge(*zip(*pairs, strict=True)), strict=True))
        for query, texts, odds, asked in zip(queries, lists, log_odds, doubted, strict=True):
            for place, text in enumerate(texts if asked else ()):
                if text in asked:
                    odds[place] = _CHEAP_SHARE * odds[place] + (1 - _CHEAP_SHARE) * opinions[query, text]


def _in_doubt(query: str, texts: Sequence[str], log_odds: np.ndarray, most: int) -> set[str]:
    """The candidates near the best, if there are several.

    The reach is wider below a weak best, and for short pairs: few words say little, and cost the transformer little.
    """
    best = log_odds.max(initial=-np.inf)
    weakness, lengths = np.clip((3 - best) / 4, 0, 1), np.array([len(query) + len(text) for text in texts])
    reach = 2.3 + 3 * weakness - (1.5 + 3 * weakness) * np.log((lengths + 20) / 200)
    near = np.flatnonzero(log_odds > best - np.maximum(reach, 1))
    distinct = list(dict.fromkeys(texts[place] for place in near[np.argsort(-log_odds[near], kind="stable")]))
    return set(distinct[:most]) if len(distinct) > 1 else set()


def cosine_judge(encode: Callable[[Sequence[str]], np.ndarray]) -> Judge:
    """Encoders differ in how low their cosines go, so similarity counts from that of unrelated sentences."""
    unrelated = encode(_UNRELATED)
    floor = min((unrelated @ unrelated.T)[np.triu_indices(len(unrelated), 1)].mean(), 0.99)

    def judge(sources: Sequence[str], targets: Sequence[str]) -> np.ndarray:
        texts = list(dict.fromkeys([*sources, *targets]))
        vectors = dict(zip(texts, encode(texts), strict=True))
        cosines = np.array([vectors[source] @ vectors[target] for source, target in zip(sources, targets, strict=True)])
        return _ODDS_PER_SIMILARITY * ((cosines - floor) / (1 - floor) - _EVEN_SIMILARITY)

    return judge
