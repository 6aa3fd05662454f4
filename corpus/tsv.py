"""Users' text in the TSV that we print."""

import re

_BREAKS = re.compile("[\t\n\r]")
# What a spreadsheet would run. A leading dash is dialogue or a list unless a formula's syntax follows it.
_FORMULA = re.compile(r"\s*\"?(?:[=@]|[+-].*(?:\w\(|\|.*!))")


def one_line(text: str) -> str:
    return text if text.isprintable() else _BREAKS.sub(" ", text)


def cell(text: str) -> str:
    """`text` on one line, behind an apostrophe if a spreadsheet would take it for a formula."""
    return f"'{one_line(text)}" if _FORMULA.match(text) else one_line(text)
