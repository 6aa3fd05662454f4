"""Documents cut into passages of about a sentence."""

import re

# A line break alone ends nothing, since files are often wrapped. A very short piece, as after "Dr.", joins the next.
_PASSAGE = re.compile(
    r""".{12,600}?(?:[.!?…।؟]++["'»”’)\]]*+\s++|[。！？]++[」』”’）]*+|\n\s*\n\s*+|\Z)|.{1,300}(?:\s|\Z)|.{1,300}""",
    re.DOTALL,
)


def passages_of(text: str) -> list[str]:
    """They join up to the text again. There is at least one."""
    return _PASSAGE.findall(text) or [text]
