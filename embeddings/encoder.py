"""A transformer sentence encoder such as LaBSE: the peer that pairrank is measured against."""

import hashlib
import json
import sys
import warnings
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from pairrank.corpus.errors import PairrankError, import_extra
from pairrank.corpus.storage import cached
from pairrank.embeddings.checkpoint import LABSE


PRECISIONS = ("float32", "bfloat16", "int8")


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

    def encode(self, sentences: Sequence[str]) -> np.ndarray:
        """Unit vectors, one row a sentence."""
        vectors = self.model.encode(
            list(sentences), batch_size=16, normalize_embeddings=True, show_progress_bar=sys.stderr.isatty()
        )
        return np.asarray(vectors, dtype=np.float32)

    def encode_once(self, sentences: Sequence[str]) -> np.ndarray:
        """`encode`, kept in the user's cache: a test set takes minutes, and reports and benchmarks share it."""
        key = hashlib.sha256(json.dumps([self.name, self.precision, list(sentences)]).encode()).hexdigest()
        return np.load(cached(f"encodings/{key}.npy", lambda path: np.save(path, self.encode(sentences))))
