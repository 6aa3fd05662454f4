"""Users' text in the TSV that we print."""

import re

# What a spreadsheet would run. A leading dash is dialogue or a list unless a formula's syntax follows it.
_FORMULA = re.compile(r"\s*\"?(?:[=@]|[+-].*(?:\w\(|\|.*!))")


def one_line(text: str) -> str:
    return text.replace("\t", " ").replace("\n", " ").replace("\r", " ")


def cell(text: str) -> str:
    """`text` on one line, behind an apostrophe if a spreadsheet would take it for a formula."""
    return f"'{one_line(text)}" if _FORMULA.match(text) else one_line(text)
