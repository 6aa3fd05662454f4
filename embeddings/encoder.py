"""A transformer sentence encoder such as LaBSE: the peer that pairrank is measured against."""

import hashlib
import sqlite3
import time
import warnings
from collections.abc import Sequence
from contextlib import closing
from functools import cached_property
from typing import Any

import numpy as np

from pairrank.corpus.errors import PairrankError, import_extra
from pairrank.corpus.parallel import spans
from pairrank.corpus.progress import progress
from pairrank.corpus.storage import cache_folder
from pairrank.embeddings.checkpoint import LABSE

PRECISIONS = ("float32", "bfloat16", "int8")
_BATCH = 16
_TIMED_BATCHES = 16
_KEPT_AT_ONCE = 2048


class SentenceEncoder:
    """Any sentence-transformers model, on the CPU."""

    def __init__(self, name: str = LABSE, precision: str = "float32") -> None:
        if precision not in PRECISIONS:
            raise PairrankError(f"unknown precision '{precision}': use one of {', '.join(PRECISIONS)}")
        self.name = name
        self.precision = precision

    @cached_property
    def model(self) -> Any:
        torch = import_extra("torch", "transformers")
        library = import_extra("sentence_transformers", "transformers")
        model = library.SentenceTransformer(self.name, device="cpu")
        if self.precision != "int8":
            return model.to(getattr(torch, self.precision))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # torch announces that this interface will move
            quantization = torch.ao.quantization
            per_channel = {torch.nn.Linear: quantization.per_channel_dynamic_qconfig}
            return quantization.quantize_dynamic(model, per_channel, inplace=True)

    def batches(self, sentences: Sequence[str]) -> list[np.ndarray]:
        """The library sorts by characters. Sorting by tokens pads less, so the peer is timed at its best."""
        tokens = self.model.tokenizer(list(sentences), truncation=True)["input_ids"]
        order = np.argsort([len(ids) for ids in tokens], kind="stable")
        return [order[batch] for batch in spans(len(order), _BATCH)]

    def encode(self, sentences: Sequence[str]) -> np.ndarray:
        """Unit vectors, one row a sentence."""
        batches = self.batches(sentences)
        vectors = [
            self.model.encode([sentences[line] for line in batch], normalize_embeddings=True)
            for batch in progress(batches, "encoding")
        ]
        return np.concatenate(vectors, dtype=np.float32)[np.argsort(np.concatenate(batches))]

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


def reference_precision() -> str:
    """The fastest precision that leaves the vectors as they are. int8 does not: LaBSE's keep a cosine of only 0.56."""
    return "bfloat16" if import_extra("torch", "transformers").cpu._is_avx512_bf16_supported() else "float32"


def speeds_by_precision(name: str, sentences: Sequence[str]) -> dict[str, float]:
    """Sentences a second, on batches that are spread over all lengths and as little padded as in a whole run."""
    speeds = {}
    for precision in PRECISIONS:
        encoder = SentenceEncoder(name, precision)
        batches = encoder.batches(sentences)
        count = min(_TIMED_BATCHES, len(batches))
        sample = [batches[(2 * step + 1) * len(batches) // (2 * count)] for step in range(count)]
        # A CPU without bfloat16 emulates it many times slower, and then two batches show as much.
        if precision == "bfloat16" and reference_precision() != precision:
            sample = sample[count // 2 :][:2]
        encoder.encode(sentences[:2])
        start = time.perf_counter()
        encoded = sum(len(encoder.encode([sentences[line] for line in batch])) for batch in sample)
        speeds[precision] = encoded / (time.perf_counter() - start)
    return speeds
