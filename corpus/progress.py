"""Progress bars on standard error, for work that turns out to be long."""

import logging
import sys
from collections.abc import Iterable
from typing import Any

log = logging.getLogger("pairrank")


def progress(items: Iterable[Any] | None, label: str, **options: Any) -> Any:
    """A tqdm bar. It stays hidden for short work, and unless the `pairrank` logger shows INFO."""
    from tqdm import tqdm

    on_terminal = sys.stderr.isatty()
    return tqdm(
        items,
        label,
        delay=1 if on_terminal else 10,
        mininterval=0.2 if on_terminal else 10,
        leave=False,
        disable=not log.isEnabledFor(logging.INFO),
        **options,
    )


def log_to_stderr() -> None:
    """Show pairrank's messages and progress, as the command and the pipeline do."""
    log.handlers = [logging.StreamHandler(sys.stderr)]
    log.setLevel(logging.INFO)
    log.propagate = False
