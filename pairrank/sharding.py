"""`score` and `filter` over shards, as tasks that any worker can do, and that a rerun skips once they are done."""

import json
import shutil
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from pairrank.cluster import Model, Workers, digest, ranker_of, work_folder
from pairrank.corpus.compression import STANDARD_INPUT, without_compression
from pairrank.corpus.errors import PairrankError
from pairrank.corpus.formats.opening import format_named
from pairrank.corpus.formats.rows import Reading
from pairrank.corpus.output import check_outputs, clear_drafts, writing
from pairrank.corpus.shards import Shard, is_sharded, pair_shards
from pairrank.sifting import Counts


@dataclass(frozen=True)
class ShardTask:
    """`sift` is `score_file` or `filter_file`, and `outputs` and `options` are its arguments by name."""

    sift: Callable[..., Counts]
    model: Model
    shard: Shard
    reading: Reading
    outputs: Mapping[str, Path]
    options: Mapping[str, Any]
    record: Path

    def __call__(self) -> None:
        counts = self.sift(ranker_of(self.model), *self.shard, self.reading, **self.outputs, **self.options)
        with writing([self.record]) as (file,):
            file.write(json.dumps({"outputs": _stamps(self.outputs.values()), "counts": asdict(counts)}).encode())

    def counts(self) -> Counts | None:
        """Those of an earlier run with the same input, model and options, if its outputs are as it left them."""
        if not all(path.is_file() for path in (self.record, *self.outputs.values())):
            return None
        done = json.loads(self.record.read_bytes())
        return Counts(**done["counts"]) if done["outputs"] == _stamps(self.outputs.values()) else None


def sift_shards(
    sift: Callable[..., Counts],
    model: Model,
    inputs: tuple[str, str | None],
    reading: Reading,
    outputs: Mapping[str, str],
    options: Mapping[str, Any],
    suffix: str | None,
    work: str | None,
    cluster: str | None,
) -> list[Counts]:
    """Each shard's counts. `outputs` are folders if the inputs are; with none, the rows are printed in order."""
    shards = pair_shards(*inputs, reading.languages)
    if any(is_sharded(name) for name in inputs if name) and outputs:
        files, work = _outputs_in(outputs, shards, suffix), work or str(Path(outputs["out"], ".pairrank"))
    else:
        files = [{role: Path(name) for role, name in outputs.items()}]
    with work_folder(work, sift.__name__, inputs, outputs) as folder:
        if not outputs:
            files = [{"out": folder / f"{digest(shard)}.rows"} for shard in shards]
        counts = _run_shards(sift, model, shards, reading, files, options, folder, cluster)
        if not outputs:
            _print_in_order([own["out"] for own in files], counts)
    return counts


def _run_shards(
    sift: Callable[..., Counts],
    model: Model,
    shards: Sequence[Shard],
    reading: Reading,
    outputs: Sequence[Mapping[str, Path]],
    options: Mapping[str, Any],
    work: Path,
    cluster: str | None,
) -> list[Counts]:
    inputs = [path for shard in shards for path in shard if path]
    if STANDARD_INPUT in map(str, inputs):
        raise PairrankError("workers cannot read standard input: name a file, a folder or a pattern")
    check_outputs([path for own in outputs for path in own.values()], inputs)
    tasks = []
    for shard, own in zip(shards, outputs, strict=True):
        whole = shard[0].absolute(), shard[1] and shard[1].absolute()
        own = {name: path.absolute() for name, path in own.items()}
        key = digest(sift.__name__, model, _stamps(filter(None, whole)), reading, own, options)
        tasks.append(ShardTask(sift, model, whole, reading, own, options, work / f"{key}.json"))
    with Workers(cluster) as workers:
        workers.run([task for task in tasks if task.counts() is None], len(tasks), "shards")
    clear_drafts(path for task in tasks for path in (task.record, *task.outputs.values()))
    counts = [task.counts() for task in tasks]
    if None in counts:
        raise PairrankError("a worker's output is missing here: the workers need this machine's file system")
    return list(filter(None, counts))


def _print_in_order(files: Sequence[Path], counts: Sequence[Counts]) -> None:
    """A shard's header is left out if it repeats the one before."""
    header: list[bytes] = []
    for path, own in zip(files, counts, strict=True):
        with path.open("rb") as file:
            before, header = header, list(islice(file, own.header_lines))
            sys.stdout.buffer.writelines(header if header[-1:] != before[-1:] else [])
            shutil.copyfileobj(file, sys.stdout.buffer)


def _outputs_in(folders: Mapping[str, str], shards: Sequence[Shard], suffix: str | None) -> list[dict[str, Path]]:
    """For each shard a file in each folder, under the shard's name. A `suffix` is added where the format changes."""
    for name in folders.values():
        if Path(name).is_file() or (format_named(name) and not Path(name).is_dir()):
            raise PairrankError(f"each shard gets a file of its own, so {name} must be a folder")
        if any(Path(name).resolve() == path.parent.resolve() for shard in shards for path in shard if path):
            raise PairrankError(f"{name} holds the shards: write to another folder")
    for name in folders.values():
        Path(name).mkdir(parents=True, exist_ok=True)

    def named(role: str, shard: Shard) -> str:
        path = shard[1] if role == "out_targets" and shard[1] else shard[0]
        is_joined = shard[1] and (role == "rejected" or "out_targets" not in folders)
        bare, added = without_compression(path).name, suffix or ("tsv" if is_joined else None)
        return path.name if added in (None, format_named(path)) else f"{bare}.{added}{path.name.removeprefix(bare)}"

    return [{role: Path(folder, named(role, shard)) for role, folder in folders.items()} for shard in shards]


def _stamps(paths: Iterable[Path]) -> list[list[Any]]:
    return [[str(path), path.stat().st_size, path.stat().st_mtime_ns] for path in paths]
