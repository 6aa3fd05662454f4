"""Users' documents and queries, of any length, with their ids and labels."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pairrank.corpus.compression import display_name, open_bytes
from pairrank.corpus.errors import PairrankError
from pairrank.corpus.formats.aligned import holds_columns
from pairrank.corpus.formats.columns import NoTextColumnError, Table
from pairrank.corpus.formats.opening import open_input, pairs_in
from pairrank.corpus.formats.rows import Reading, as_text
from pairrank.corpus.shards import is_sharded, shard_files
from pairrank.corpus.text import EmptyFileError, TextStream

log = logging.getLogger(__name__)

# Each in the order of preference.
_TEXTS = ("text", "contents", "content", "body", "query", "question", "document", "paragraph", "passage", "sentence")
_IDS = ("id", "_id", "qid", "query_id", "docid", "doc_id", "document_id", "docno", "pid", "index_id")
_LABELS = ("label", "category", "class", "topic")


@dataclass(frozen=True)
class Documents:
    """A folder's files count as its lines."""

    texts: Sequence[str]
    lines: Sequence[int]
    ids: Sequence[str] | None = None
    labels: Sequence[str] | None = None

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Documents":
        return cls(texts, range(1, len(texts) + 1))


def read_documents(name: str | Path, language: str, encoding: str | None = None, first_column: str = "id") -> Documents:
    """The files of a folder or a pattern, the rows of a table with a column of text, or the lines of a file.

    Two columns with no header are the `first_column`, "id" or "label", and the text.
    """
    if is_sharded(str(name)):
        return _of_files(str(name), language, encoding)
    reading = Reading((language, language), encoding, text_headings=_TEXTS)
    with open_input(name, reading) as (kind, content):
        try:
            table = pairs_in(kind, content, display_name(name), reading)
        except NoTextColumnError:
            if kind != "tsv" or not isinstance(content, TextStream) or holds_columns(content):
                raise
            return Documents.of([line.removesuffix("\r") for line in content.lines()])
        if not isinstance(table, Table):
            raise PairrankError(f"{table.name} is {kind}, which holds pairs, not documents")
        documents = _of_table(table, first_column)
    repeats = Counter(filter(None, documents.ids or ())).most_common(1)
    if first_column == "id" and repeats and repeats[0][1] > 1:
        raise PairrankError(f"{table.name} has the id '{repeats[0][0]}' {repeats[0][1]} times")
    return documents


def _of_table(table: Table, first_column: str) -> Documents:
    header = [_heading(cell) for cell in table.above[-1]] if table.above else [first_column]
    id_at, label_at, title_at = (
        next((header.index(name) for name in names if name in header), None) for names in (_IDS, _LABELS, ["title"])
    )
    rows = [row for row in table.rows() if row.fault or any(as_text(cell).strip() for cell in row.cells)]
    if not table.above and rows and _heading(rows[0].cells[0]) in (*_IDS, *_LABELS):
        raise PairrankError(f"{table.name} has a header, but no column named text")
    faulty = [row for row in rows if row.fault]
    if faulty:
        note = f"{table.name}: {len(faulty):,} malformed row(s) left out: line {faulty[0].line:,} {faulty[0].fault}"
        if 2 * len(faulty) > len(rows):
            raise PairrankError(note)
        log.warning("%s", note)
    rows = [row for row in rows if not row.fault]

    def column(place: int | None) -> list[str] | None:
        return None if place is None else [as_text((*row.cells, *[""] * place)[place]).strip() for row in rows]

    titles = column(title_at) or [""] * len(rows)
    texts = [f"{title}\n\n{row.source}" if title else row.source for title, row in zip(titles, rows, strict=True)]
    return Documents(texts, [row.line for row in rows], column(id_at), column(label_at))


def _heading(cell: object) -> str:
    return re.sub("[ -]", "_", as_text(cell).strip().lower())


def _of_files(name: str, language: str, encoding: str | None) -> Documents:
    """A file's id is its path within the folder, and its label the subfolder that it lies in."""
    is_folder = Path(name).is_dir()
    files = shard_files(name, recursive=True)
    ids = [(path.relative_to(name) if is_folder else path).as_posix() for path in files]
    labels = [own.rpartition("/")[0] for own in ids]
    texts = [_whole_text(path, language, encoding) for path in files]
    return Documents(texts, range(1, len(files) + 1), ids, labels if len(set(labels)) > 1 else None)


def _whole_text(path: Path, language: str, encoding: str | None) -> str:
    with open_bytes(path) as file:
        try:
            return "".join(TextStream(file, str(path), [language], encoding).parts())
        except EmptyFileError:
            return ""
