"""Find lemmas, parts of speech and tenses, once for all later stages."""

from joblib import Parallel, delayed

from pairrank.corpus.languages import parse_languages
from pairrank.corpus.parallel import thread_count
from pairrank.corpus.progress import log_to_stderr
from pairrank.corpus.splits import SPLITS
from pairrank.corpus.tagging import tag
from pairrank.pipeline.run import Run


def main(run: Run, pair: str) -> None:
    Parallel(min(thread_count(), 2))(delayed(_tag_side)(run, pair, side) for side in (0, 1))


def _tag_side(run: Run, pair: str, side: int) -> None:
    log_to_stderr()  # this is a process of its own
    language, tagger = parse_languages(pair)[side], run.fetched(pair, "taggers")[side]
    for split in SPLITS:
        tag(run.split(pair, split)[side], language, tagger).save(run.folder("tags", pair) / f"{split}.{language}.npz")
