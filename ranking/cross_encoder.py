"""A transformer that reads both sentences of a pair at once. It is stored in the transformers library's own form."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.storage import replacing_folder
from pairrank.embeddings.transformer import (
    best_device,
    fast_precision,
    length_batches,
    map_batches,
    mixed_precision,
    opening,
    torch,
    transformers,
)

_FILES = {"config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"}


@dataclass(frozen=True)
class CrossEncoder:
    model: Any
    tokenizer: Any
    device: str
    precision: str

    @classmethod
    def load(cls, name: str | Path, **config: Any) -> "CrossEncoder":
        device = best_device()
        with opening(str(name)):
            model = transformers.AutoModelForSequenceClassification.from_pretrained(name, dtype="float32", **config)
            tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        if model.config.num_labels != 1:
            raise PairrankError(f"{name} gives {model.config.num_labels} scores for a pair, and ranking needs one")
        return cls(model.to(device), tokenizer, device, fast_precision(device))

    @classmethod
    def untrained(cls, name: str, max_tokens: int, seed: int, **config: Any) -> "CrossEncoder":
        """A pretrained encoder under a random head. It cuts a longer pair to `max_tokens`, the longer side first."""
        torch.manual_seed(seed)
        encoder = cls.load(name, num_labels=1, **config)
        encoder.tokenizer.model_max_length = min(max_tokens, encoder.tokenizer.model_max_length)
        return encoder

    def save(self, folder: Path) -> None:
        with replacing_folder(folder, lambda _: _FILES) as draft, opening(str(folder)):
            self.model.save_pretrained(draft)
            self.tokenizer.save_pretrained(draft)

    def forward(self, sources: Sequence[str], targets: Sequence[str]) -> Any:
        """One batch's log-odds as a tensor, padded only to its longest pair."""
        inputs = self.tokenizer(list(sources), list(targets), truncation=True, padding=True, return_tensors="pt")
        with mixed_precision(self.device, self.precision):
            return self.model(**inputs.to(self.device)).logits[:, 0].float()

    def log_odds(self, sources: Sequence[str], targets: Sequence[str]) -> np.ndarray:
        lengths = self.tokenizer(list(sources), list(targets), truncation=True, return_length=True)["length"]
        self.model.eval()
        return map_batches(
            lambda batch: self.forward([sources[line] for line in batch], [targets[line] for line in batch]),
            length_batches(lengths, self.device),
            "reading pairs",
        )
