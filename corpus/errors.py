"""The error for whatever the user can put right."""

import importlib
from types import ModuleType


class PairrankError(ValueError):
    """Bad input or a missing resource. The message is one line that names the cause."""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra brings it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise PairrankError(
            f"this needs {error.name}: install pairrank with its '{extra}' extra (pip install '.[{extra}]')"
        ) from error
