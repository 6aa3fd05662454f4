"""Write the English test lines of the Hansard, and their machine translations: a model's, or the user's own."""

from pathlib import Path

from pairrank.corpus.classic_corpora import paragraphs
from pairrank.corpus.text import read_lines, write_lines
from pairrank.pipeline.run import CLASSICS, Run


def main(run: Run) -> None:
    settings = run.classics
    test = paragraphs(Path(settings["corpora"], "hansard"), "test", settings["lsi"]["lines"], run.seed)
    lines = [line for own in test[: settings["lsi"]["test"]] for line in own[0]]
    write_lines(CLASSICS / "translations.en", lines)
    if Path(settings["translator"]).is_file():
        write_lines(CLASSICS / "translations.fr", read_lines(settings["translator"], ["fr"]))
        return
    from pairrank.embeddings.translator import translate

    write_lines(CLASSICS / "translations.fr", translate(lines, settings["translator"], "fr"))
