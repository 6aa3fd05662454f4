"""Cut a pair's corpus into splits, and settle its seed and test dictionaries."""

from pathlib import Path

from pairrank.corpus.archives import is_archive, read_archive
from pairrank.corpus.formats.rows import Reading
from pairrank.corpus.languages import parse_languages
from pairrank.corpus.pairs import read_dictionary, read_pairs
from pairrank.corpus.splits import (
    SPLITS,
    cut_splits,
    disjoint_splits,
    distinct_pairs,
    hold_out_words,
    read_split,
    write_split,
)
from pairrank.corpus.tokens import tokenize
from pairrank.pipeline.run import Run, write_json
from pairrank.training.word_alignment import dictionary_from_text


def main(run: Run, pair: str) -> None:
    languages, sizes = parse_languages(pair), run.params["prepare"]["sizes"]
    corpus = run.fetched(pair, "corpus")
    if "splits" in corpus:
        splits = disjoint_splits(
            {split: read_split(Path(corpus["splits"]), split, languages) for split in SPLITS}, sizes
        )
    else:
        first, second = corpus["files"][0], next(iter(corpus["files"][1:]), None)
        whole = read_archive(Path(first), languages) if is_archive(first) else read_pairs(first, second, Reading(pair))
        splits = cut_splits(distinct_pairs(zip(*whole, strict=True)), sizes, run.seed)
    for split, text in splits.items():
        write_split(run.folder("splits", pair), split, languages, text)
    counts = {split: len(splits[split][0]) for split in SPLITS}
    write_json(run.path("splits", pair, "about.json"), {"origin": corpus["origin"], **counts})

    seed_name, test_name = run.fetched(pair, "dictionary"), run.fetched(pair, "test_dictionary")
    if seed_name in ("text", "spelling"):
        seeds = dictionary_from_text(tokenize(splits["train"][0]), tokenize(splits["train"][1]))
    else:
        seeds = read_dictionary(seed_name, languages)
    seeds, test = (seeds, read_dictionary(test_name, languages)) if test_name else hold_out_words(seeds, run.seed)
    write_json(run.path("dictionaries", pair, "seed.json"), None if seed_name == "spelling" else seeds)
    write_json(run.path("dictionaries", pair, "test.json"), test)
    origins = {"text": "learned from train", "spelling": "identical spellings"}
    write_json(run.path("dictionaries", pair, "about.json"), origins.get(seed_name, Path(seed_name).name))
