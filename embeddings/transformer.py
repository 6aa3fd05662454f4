"""What every use of a transformer needs: its files, a device, a precision, and batches with little padding."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from pairrank.corpus.errors import PairrankError, import_extra
from pairrank.corpus.progress import progress

torch = import_extra("torch", "transformers")
transformers = import_extra("transformers", "transformers")

_BATCHES = {"cpu": 16, "cuda": 128}
_LONG = 48


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def fast_precision(device: str) -> str:
    """The fastest precision that leaves a model's results as they are.

    int8 does not: LaBSE's vectors keep a cosine of only 0.56.
    """
    if device == "cuda":
        return "bfloat16" if torch.cuda.is_bf16_supported(including_emulation=False) else "float16"
    return "bfloat16" if torch.cpu._is_avx512_bf16_supported() else "float32"


def hardware() -> str:
    """What a transformer runs on here, in words."""
    device = best_device()
    name = torch.cuda.get_device_name() if device == "cuda" else f"{torch.get_num_threads()} CPU cores"
    return f"{name}, {fast_precision(device)}"


def mixed_precision(device: str, precision: str) -> Any:
    """Products in `precision`, with the weights left in float32."""
    return torch.autocast(device, getattr(torch, precision), enabled=precision != "float32")


@contextmanager
def opening(name: str) -> Iterator[None]:
    """Load quietly, since the library warns of every unused weight, and fail with one line."""
    logging = transformers.logging
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    hook = logging.set_tqdm_hook(lambda bar, words, options: bar(*words, **options | {"disable": True}))
    try:
        yield
    except PairrankError:
        raise
    except Exception as error:  # the hub, tokenizers and safetensors each raise their own kinds
        cause = str(error).strip().partition("\n")[0]
        raise PairrankError(f"cannot open the transformer {name}: {cause}") from error
    finally:
        logging.set_verbosity(verbosity)
        logging.set_tqdm_hook(hook)


def length_batches(lengths: Sequence[int], device: str) -> list[np.ndarray]:
    """Short sentences go in larger batches, since a product of few rows leaves the processor waiting."""
    order, batches = np.argsort(lengths, kind="stable"), []
    while len(order):
        size = _BATCHES[device] * int(np.clip(_LONG // max(lengths[order[0]], 1), 1, 8))
        batches.append(order[:size])
        order = order[size:]
    return batches


def map_batches(work: Callable[[np.ndarray], Any], batches: Sequence[np.ndarray], label: str) -> np.ndarray:
    """The rows of the tensors that `work` gives, put back in the order of the lines."""
    with torch.inference_mode():
        rows = [work(batch).float().cpu().numpy() for batch in progress(batches, label)]
    return np.concatenate(rows)[np.argsort(np.concatenate(batches))]
