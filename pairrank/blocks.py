"""The searches of `mine`, as tasks that any worker can do, and that a rerun skips once they are done."""

import json
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from pairrank.cluster import Model, Workers, digest, ranker_of
from pairrank.corpus.output import clear_drafts, writing
from pairrank.corpus.parallel import spans
from pairrank.ranking.index import Index
from pairrank.ranking.index_files import is_index
from pairrank.ranking.mining import nearest
from pairrank.ranking.ranker import Ranker

# Each block links its words to all the candidates' anew, so small ones waste work.
_SMALLEST_BLOCK, _LARGEST_BLOCK = 500, 50_000


@dataclass(frozen=True)
class BlockSearch:
    """`mining.nearest`, in blocks of queries against one saved index. A query's result is the same in any block."""

    workers: Workers
    work: Path

    def __call__(self, ranker: Ranker, queries: Sequence[str], candidates: Sequence[str]) -> tuple[Any, Any]:
        model = self._shared(ranker)
        key = digest(model, _text_digest(candidates))
        if not is_index(index := self.work / f"index-{key}"):
            ranker.index(candidates).save(index)
        size = min(max(-(-len(queries) // 4), _SMALLEST_BLOCK), _LARGEST_BLOCK)
        blocks = [queries[block] for block in spans(len(queries), size)]
        results = [self.work / f"{digest(key, _text_digest(block))}.npz" for block in blocks]
        left = [(block, path) for block, path in zip(blocks, results, strict=True) if not path.exists()]
        for block, path in left:  # through the file system, to spare the scheduler
            with writing([path.with_suffix(".json")]) as (file,):
                file.write(json.dumps(block).encode())
        self.workers.run([partial(_search_block, model, index, path) for _, path in left], len(blocks), "blocks")
        clear_drafts(results)
        best, odds = zip(*(map(np.load(path).__getitem__, ("best", "odds")) for path in results), strict=True)
        return np.concatenate(best), np.concatenate(odds)

    def _shared(self, ranker: Ranker) -> Model:
        """A copy for the workers, since the ranker may have been adapted."""
        with tempfile.TemporaryDirectory(dir=self.work) as scratch:
            ranker.save(draft := Path(scratch, "model"))
            model = Model.of(ranker, draft)
            if not (folder := self.work / f"model-{model.digest}").exists():
                draft.rename(folder)
        return replace(model, folder=folder)


def _search_block(model: Model, index: Path, result: Path) -> None:
    queries = json.loads(result.with_suffix(".json").read_bytes())
    best, odds = nearest(ranker_of(model), queries, _index_at(index).candidates)
    with writing([result]) as (file,):
        np.savez(file, best=best, odds=odds)


_index_at = lru_cache(maxsize=1)(Index.load)


def _text_digest(texts: Sequence[str]) -> str:
    return digest(*(digest(*texts[part]) for part in spans(len(texts), 10_000)))
