"""Run tasks on a Dask cluster or in this process, and keep a record of those that are done.

Workers read and write the same paths as this process, so they need its file system and its version of pairrank.
"""

import hashlib
import logging
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from pairrank.corpus.errors import PairrankError, import_extra
from pairrank.corpus.parallel import on_this_thread, thread_count
from pairrank.corpus.progress import progress
from pairrank.corpus.storage import cache_folder
from pairrank.ranking.ranker import DEFAULT_MODEL, Ranker

log = logging.getLogger(__name__)

_CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Model:
    """What a worker needs to open a ranker. The `digest` tells a model from a later one in the same folder."""

    # A run is known by its model's repr, and stays the same run if the model moves.
    folder: Path = field(repr=False)
    table: Path | None
    languages: tuple[str, str] | None
    asked_for: tuple[str, str] | None
    backwards: bool
    digest: str

    @classmethod
    def of(cls, ranker: Ranker, folder: str | Path | None) -> "Model":
        folder = Path(folder or DEFAULT_MODEL).resolve()
        table = ranker.featurizer.table and ranker.featurizer.table.folder
        contents = (
            hashlib.sha256(path.read_bytes()).hexdigest() for path in sorted(folder.iterdir()) if path.is_file()
        )
        return cls(
            folder,
            table.resolve() if table else None,
            ranker.languages,
            ranker.asked_for,
            ranker.backwards,
            digest(*contents),
        )


@lru_cache(maxsize=2)
def ranker_of(model: Model) -> Ranker:
    ranker = Ranker.load(model.folder, table=model.table)
    return replace(ranker, languages=model.languages, asked_for=model.asked_for, backwards=model.backwards)


def digest(*parts: object) -> str:
    return hashlib.sha256(repr((_version(), parts)).encode("utf-8", "surrogatepass")).hexdigest()[:24]


@contextmanager
def work_folder(named: str | Path | None, *run: object) -> Iterator[Path]:
    """The user's folder, or one in the cache for this `run`, which stays only until the run has succeeded."""
    if named:
        Path(named).mkdir(parents=True, exist_ok=True)
        yield Path(named).resolve()
        return
    from filelock import FileLock

    folder = cache_folder().resolve() / "runs" / digest(Path.cwd(), *run)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        folder.mkdir(mode=0o700, exist_ok=True)
        yield folder
        shutil.rmtree(folder)


class Workers(ExitStack):
    """The scheduler at `address`, a cluster of our own for "local", or this process for None. It starts when needed."""

    def __init__(self, address: str | None) -> None:
        super().__init__()
        self._address, self._client = address, None

    def run(self, tasks: Sequence[Callable[[], object]], total: int, what: str) -> None:
        """Run `tasks`, which are those of `total` that are left. One that fails does not stop the others."""
        if len(tasks) < total:
            log.info("Skipping %d finished %s of %d", total - len(tasks), what, total)
        outcomes = self._on_cluster(tasks) if self._address and tasks else map(_attempt, tasks)
        failures = sorted(filter(None, progress(outcomes, what, total=len(tasks))))
        if failures:
            others = f" ({len(failures)} of {total} {what} failed; a rerun skips the others)" * (total > 1)
            raise PairrankError(failures[0] + others)

    def _on_cluster(self, tasks: Sequence[Callable[[], object]]) -> Iterator[str]:
        distributed = import_extra("distributed", "cluster")
        client = self._client = self._client or self._connect(distributed)
        futures = [client.submit(_on_worker, task, _version(), pure=False) for task in tasks]
        for future in distributed.as_completed(futures, loop=client.loop):
            try:
                outcome = future.result()
            except distributed.KilledWorker:
                outcome = "a task was lost with several workers in turn: they may need more memory"
            except (distributed.CancelledError, OSError) as error:
                raise PairrankError(f"lost the scheduler at {self._address}; a rerun skips what is done") from error
            future.release()  # or Dask would run it again if its worker dies later
            yield outcome

    def _connect(self, distributed: Any) -> Any:
        address = self._address
        if address == "local":
            # Even with no dashboard, Dask serves HTTP, by default on every interface.
            cluster = distributed.LocalCluster(
                n_workers=thread_count(),
                threads_per_worker=1,
                memory_limit=0,
                silence_logs=logging.ERROR,
                host="127.0.0.1",
                dashboard_address=None,
                worker_dashboard_address="127.0.0.1:0",
                scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            )
            address = self.enter_context(cluster)
        try:
            client = self.enter_context(distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False))
        except (OSError, ValueError) as error:
            raise PairrankError(f"cannot reach a Dask scheduler at {self._address}: {error}") from error
        if not client.nthreads():
            log.info("Waiting for a worker")
        return client


def _attempt(task: Callable[[], object]) -> str:
    try:
        task()
    except (PairrankError, OSError) as error:
        return str(error)
    return ""


def _on_worker(task: Callable[[], object], version: str) -> str:
    if version != _version():
        return f"a worker has pairrank {_version()}, and this is {version}"
    with on_this_thread():
        return _attempt(task)


@cache
def _version() -> str:
    from importlib.metadata import version

    return version("pairrank")
