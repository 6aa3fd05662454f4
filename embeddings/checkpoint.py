"""The input token table of a BERT checkpoint such as LaBSE's, from Hugging Face or from a folder."""

import hashlib
import logging
from pathlib import Path

import numpy as np

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.parallel import spans

log = logging.getLogger(__name__)

LABSE = "sentence-transformers/LaBSE"
LABSE_REVISION = "836121a0533e5664b21c7aacc5d22951f2b8b25b"

_FILES = ("vocab.txt", "model.safetensors")
_TENSOR = "embeddings.word_embeddings.weight"


class Checkpoint:
    def __init__(self, folder: Path) -> None:
        for name in _FILES:
            if not (folder / name).is_file():
                raise PairrankError(f"{folder} has no {name}: a token table is LaBSE's {' and '.join(_FILES)}")
        self.folder = folder
        self.vocabulary = (folder / "vocab.txt").read_text(encoding="utf-8").removesuffix("\n").split("\n")

    @classmethod
    def download(cls, repository: str, revision: str, scratch: Path | None = None) -> "Checkpoint":
        """From Hugging Face's own cache if it is there; else downloaded, to `scratch` if one is given."""
        import huggingface_hub as hub

        paths = [hub.try_to_load_from_cache(repository, name, revision=revision) for name in _FILES]
        if not all(isinstance(path, str) for path in paths):
            log.info("Downloading the token table of %s from Hugging Face, once (1.9 GB)", repository)
            try:
                paths = [hub.hf_hub_download(repository, name, revision=revision, local_dir=scratch) for name in _FILES]
            except Exception as error:  # the client raises its HTTP library's errors as well as its own
                raise PairrankError(
                    f"could not download {repository} from Hugging Face ({str(error).partition(chr(10))[0]}); "
                    f"with no network, give --table a folder that holds its {' and '.join(_FILES)}"
                ) from error
        return cls(Path(str(paths[0])).parent)

    def blocks(self) -> list[slice]:
        return spans(len(self.vocabulary), 16384)

    def chosen_rows(self, sorted_rows: np.ndarray) -> np.ndarray:
        return np.concatenate(
            [
                self.unit_rows(
                    block, sorted_rows[(sorted_rows >= block.start) & (sorted_rows < block.stop)] - block.start
                )
                for block in self.blocks()
            ]
        )

    def unit_rows(self, rows: slice, among_them: np.ndarray | slice = slice(None)) -> np.ndarray:
        from safetensors import SafetensorError, safe_open

        # Opened for each block, so that the pages already read do not stay in this process's memory.
        try:
            with safe_open(self.folder / "model.safetensors", "numpy") as file:
                block = file.get_slice(_TENSOR)[rows][among_them].astype(np.float32, copy=False)
        except SafetensorError as error:
            raise PairrankError(f"{self.folder / 'model.safetensors'} holds no token table: {error}") from error
        return block / np.maximum(np.sqrt(np.einsum("ij,ij->i", block, block)), 1e-9)[:, None]

    def fingerprint(self) -> str:
        """Tells tables apart without reading gigabytes: the vocabulary, and the signs of the last rows."""
        size = len(self.vocabulary)
        signs = np.packbits(self.unit_rows(slice(max(size - 64, 0), size)) > 0)
        return hashlib.sha256("\n".join(self.vocabulary).encode() + signs.tobytes()).hexdigest()
