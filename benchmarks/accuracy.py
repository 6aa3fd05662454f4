"""Test MAP of the default model, a trained one and LaBSE: `python benchmarks/accuracy.py DATA`."""

import sys
from pathlib import Path
from statistics import fmean

import pairrank
from pairrank.corpus.progress import log_to_stderr
from pairrank.corpus.splits import distinct_pairs, read_split
from pairrank.embeddings.encoder import SentenceEncoder
from pairrank.embeddings.transformer import fast_precision
from pairrank.evaluation.metrics import mean_average_precision
from pairrank.evaluation.retrieval import cosine_ranks, ranker_ranks
from pairrank.evaluation.tables import table

FLORES = ("ar", "de", "el", "es", "fi", "fr", "hi", "it", "ja", "pl", "ru", "sw", "tr", "zh")
LABSE = SentenceEncoder(precision=fast_precision("cpu"))


def measure(folder: Path, languages: tuple[str, str]) -> dict[str, float]:
    test = distinct_pairs(zip(*read_split(folder, "test", languages), strict=True))
    ranks = {"No model": ranker_ranks(pairrank.Ranker.load(langs=languages), *test)}
    if (folder / f"train.{languages[1]}").exists():
        ranks["Trained"] = ranker_ranks(pairrank.train(*read_split(folder, "train", languages), languages), *test)
    ranks["LaBSE"] = cosine_ranks(*map(LABSE.encode_once, test))
    return {system: mean_average_precision(own) for system, own in ranks.items()}


def show(name: str, folders: dict[tuple[str, str], Path]) -> None:
    rows = {"-".join(languages): measure(folder, languages) for languages, folder in folders.items()}
    systems = list(next(iter(rows.values())))
    if len(rows) > 1:
        rows["Mean"] = {system: fmean(row[system] for row in rows.values()) for system in systems}
    cells = [[pair, *(f"{value:.4f}" for value in row.values())] for pair, row in rows.items()]
    print(table([name, *systems], cells), end="\n\n", flush=True)


def main(data: Path) -> None:
    def europarl(*languages: str) -> dict[tuple[str, str], Path]:
        return {("en", language): data / "europarl" / f"en-{language}" for language in languages}

    show("Europarl", europarl("de", "it", "pl"))
    show("FLORES", {("en", language): data / "flores" for language in FLORES})
    show("FLORES, without English", {("de", "zh"): data / "flores"})
    show("Europarl, unseen languages", europarl("fi", "el", "hu"))


if __name__ == "__main__":
    log_to_stderr()
    main(Path(sys.argv[1]))
