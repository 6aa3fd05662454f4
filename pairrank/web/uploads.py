"""Files that the page sends. Each lies on disk only while its request lasts."""

import hashlib
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fastapi import HTTPException, UploadFile

from pairrank.corpus.compression import open_bytes
from pairrank.corpus.errors import PairrankError
from pairrank.corpus.formats.opening import open_pairs
from pairrank.corpus.formats.rows import Reading
from pairrank.corpus.formats.writing import open_writer
from pairrank.corpus.output import writing
from pairrank.ranking.ranker import Ranker
from pairrank.sifting import scored_batches
from pairrank.web.guard import FILE_MEGABYTES
from pairrank.web.schemas import Review

MAX_ROWS = 500_000


@contextmanager
def received(upload: UploadFile) -> Iterator[tuple[Path, str]]:
    """The file under its own name, which tells its format, and a digest of it. Errors give only that name."""
    name = re.sub(r"[^\w .()-]", "_", re.split(r"[/\\]", upload.filename or "")[-1])[-60:].lstrip(". ") or "file"
    with tempfile.TemporaryDirectory(prefix="pairrank-") as folder:
        try:
            with (path := Path(folder, name)).open("wb") as file:
                shutil.copyfileobj(upload.file, file)
            digest, size = hashlib.sha256(name.encode()), 0
            with open_bytes(path) as unpacked:
                while part := unpacked.read(1 << 20):
                    digest.update(part)
                    if (size := size + len(part)) > FILE_MEGABYTES << 20:
                        raise HTTPException(413, f"{name} unpacks past the limit of {FILE_MEGABYTES} MB")
            yield path, digest.hexdigest()[:32]
        except PairrankError as error:
            raise PairrankError(str(error).replace(str(Path(folder, name)), name)) from error


def review(ranker: Ranker, path: Path, reading: Reading) -> Review:
    found = Review(lines=[], sources=[], targets=[], scores=[], faults={}, tied=[])
    with open_pairs(path, None, reading) as pairs:
        for batch, scores in scored_batches(ranker, pairs, reading):
            first = len(found.lines)
            if first + len(batch) > MAX_ROWS:
                raise HTTPException(413, f"the page takes up to {MAX_ROWS:,} rows: use 'pairrank filter'")
            found.lines += [row.line for row in batch]
            found.sources += [row.source for row in batch]
            found.targets += [row.target for row in batch]
            found.scores += [round(score, 6) for score in scores]
            found.faults |= {place: row.fault for place, row in enumerate(batch, first) if row.fault}
            found.tied += [place for place, row in enumerate(batch, first) if row.continues and pairs.has_whole_records]
    return found


def kept_rows(path: Path, reading: Reading, keeps: bytes) -> bytes:
    """The file with the rows for which `keeps` has a 1."""
    out, first = path.with_name(f"kept-{path.name}"), 0
    with (
        open_pairs(path, None, reading) as pairs,
        writing([out]) as (file,),
        open_writer(pairs, file, pairs.format, ()) as write,
    ):
        for batch in pairs.batches():
            write(batch, {place: () for place, own in enumerate(keeps[first : first + len(batch)]) if own == ord("1")})
            first += len(batch)
    if first != len(keeps) or keeps.strip(b"01"):
        raise PairrankError(f"keep must have a 0 or a 1 for each of the {first:,} rows")
    return out.read_bytes()
