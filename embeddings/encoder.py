"""A transformer sentence encoder such as LaBSE: the peer that pairrank is measured against, and a re-ranker."""

import hashlib
import sqlite3
import time
import warnings
from collections.abc import Sequence
from contextlib import closing
from functools import cached_property
from typing import Any

import numpy as np

from pairrank.corpus.errors import import_extra
from pairrank.corpus.parallel import spans
from pairrank.corpus.storage import cache_folder
from pairrank.embeddings.checkpoint import LABSE
from pairrank.embeddings.mapping import unit_rows
from pairrank.embeddings.transformer import fast_precision, length_batches, map_batches, opening, torch

PRECISIONS = ("float32", "bfloat16", "int8")
_TIMED_BATCHES = 16
_KEPT_AT_ONCE = 2048


class SentenceEncoder:
    """Any sentence-transformers model."""

    def __init__(self, name: str = LABSE, precision: str = "float32", device: str = "cpu") -> None:
        self.name = name
        self.precision = precision
        self.device = device

    @cached_property
    def model(self) -> Any:
        library = import_extra("sentence_transformers", "transformers")
        with opening(self.name):
            model = library.SentenceTransformer(self.name, device=self.device)
        if self.precision != "int8":
            return model.to(getattr(torch, self.precision))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # torch announces that this interface will move
            quantization = torch.ao.quantization
            per_channel = {torch.nn.Linear: quantization.per_channel_dynamic_qconfig}
            return quantization.quantize_dynamic(model, per_channel, inplace=True)

    def batches(self, sentences: Sequence[str]) -> list[np.ndarray]:
        """The library sorts by characters. Sorting by tokens pads less."""
        tokens = self.model.tokenizer(list(sentences), truncation=True)["input_ids"]
        return length_batches([len(ids) for ids in tokens], self.device)

    def encode(self, sentences: Sequence[str]) -> np.ndarray:
        """Unit vectors, one row a sentence."""

        def encode_batch(batch: np.ndarray) -> Any:
            return self.model.encode([sentences[line] for line in batch], batch_size=len(batch), convert_to_tensor=True)

        return unit_rows(map_batches(encode_batch, self.batches(sentences), "encoding"))

    def encode_once(self, sentences: Sequence[str]) -> np.ndarray:
        """`encode`, kept in the user's cache: a test set takes minutes, and reports and benchmarks share it."""
        key = hashlib.sha256(f"{self.name} {self.precision}".encode()).hexdigest()[:16]
        (cache_folder() / "encodings").mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(cache_folder() / "encodings" / f"{key}.sqlite", timeout=60)) as store:
            store.execute("CREATE TABLE IF NOT EXISTS vectors (sentence TEXT PRIMARY KEY, vector BLOB)")

            def kept(sentence: str) -> tuple[bytes] | None:
                return store.execute("SELECT vector FROM vectors WHERE sentence = ?", [sentence]).fetchone()

            new = sorted({sentence for sentence in sentences if not kept(sentence)}, key=lambda text: (len(text), text))
            for part in spans(len(new), _KEPT_AT_ONCE):
                rows = zip(new[part], map(np.ndarray.tobytes, self.encode(new[part])), strict=True)
                with store:
                    store.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
            return np.array([np.frombuffer(found[0], np.float32) for found in map(kept, sentences) if found])


def speeds_by_precision(name: str, sentences: Sequence[str]) -> dict[str, float]:
    """Sentences a second, on batches that are spread over all lengths and as little padded as in a whole run."""
    speeds = {}
    for precision in PRECISIONS:
        encoder = SentenceEncoder(name, precision)
        batches = encoder.batches(sentences)
        count = min(_TIMED_BATCHES, len(batches))
        sample = [batches[(2 * step + 1) * len(batches) // (2 * count)] for step in range(count)]
        # A CPU without bfloat16 emulates it many times slower, and then two batches show as much.
        if precision == "bfloat16" and fast_precision("cpu") != precision:
            sample = sample[count // 2 :][:2]
        encoder.encode(sentences[:2])
        start = time.perf_counter()
        encoded = sum(len(encoder.encode([sentences[line] for line in batch])) for batch in sample)
        speeds[precision] = encoded / (time.perf_counter() - start)
    return speeds
