"""Users' text in the tables that we write."""

import re

# What a spreadsheet would run. A leading dash is dialogue or a list unless a formula's syntax follows it.
_FORMULA = re.compile(r"\s*\"?(?:[=@]|[+-].*(?:\w\(|\|.*!))")


def one_line(text: str) -> str:
    return text.replace("\t", " ").replace("\n", " ").replace("\r", " ")


def as_no_formula(text: str) -> str:
    """`text`, behind an apostrophe if a spreadsheet would take it for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def cell(text: str) -> str:
    return as_no_formula(one_line(text))
