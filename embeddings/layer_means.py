"""Sentence vectors from a transformer that was not trained to give any: the mean of one layer's token vectors."""

from collections.abc import Sequence
from typing import Any

import numpy as np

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


class LayerMeans:
    def __init__(self, name: str, max_tokens: int) -> None:
        self._device = best_device()
        with opening(name):
            self._model = transformers.AutoModel.from_pretrained(name, dtype="float32").to(self._device)
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        self._cut = {"truncation": True, "max_length": min(max_tokens, self._tokenizer.model_max_length)}
        self.layers = (1, self._model.config.num_hidden_layers)

    def encode(self, sentences: Sequence[str]) -> np.ndarray:
        """Sentences by `layers` by dimensions."""

        def pool(batch: np.ndarray) -> Any:
            texts = [sentences[line] for line in batch]
            inputs = self._tokenizer(texts, padding=True, return_tensors="pt", **self._cut).to(self._device)
            with mixed_precision(self._device, fast_precision(self._device)):
                states = self._model(**inputs, output_hidden_states=True).hidden_states  # the embeddings come first
            shares = inputs.attention_mask / inputs.attention_mask.sum(1, keepdim=True)
            return torch.stack([(states[layer] * shares[..., None]).sum(1) for layer in self.layers], 1)

        lengths = self._tokenizer(list(sentences), return_length=True, **self._cut)["length"]
        return map_batches(pool, length_batches(lengths, self._device), "encoding")
