"""Language codes as people write them."""

import re
from typing import NamedTuple

from pairrank.corpus.errors import PairrankError

# From LaBSE's model card, with Norwegian Bokmål, Nynorsk and Filipino under their own codes as well.
TABLE_LANGUAGES = frozenset(
    """af am ar as az be bg bn bo bs ca ceb co cs cy da de el en eo es et eu fa fi fil fr fy ga gd gl gu ha haw
    he hi hmn hr ht hu hy id ig is it ja jv ka kk km kn ko ku ky la lb lo lt lv mg mi mk ml mn mr ms mt my nb ne
    nl nn no ny or pa pl pt ro ru rw si sk sl sm sn so sq sr st su sv sw ta te tg th tk tl tr tt ug uk ur uz vi
    wo xh yi yo zh zu""".split()  # noqa: SIM905
)


class Languages(NamedTuple):
    source: str
    target: str

    def __str__(self) -> str:
        return f"{self.source}-{self.target}"


def language_code(name: str) -> str | None:
    """`en` for `EN`, `en-GB`, `en_US` and `eng`; None for what is no language."""
    code = re.split("[-_]", name.strip().lower())[0]
    if code in TABLE_LANGUAGES:
        return code
    import langcodes  # only now, since it is slow to import

    if not (code.isascii() and code.isalpha() and langcodes.tag_is_valid(code)):
        return None
    return langcodes.Language.get(code).prefer_macrolanguage().language


def parse_languages(langs: str | tuple[str, str]) -> Languages:
    """From `en-de`, `en_US-de_DE`, `en-US-de-DE`, `en-US:de`, `en,de` or a tuple of two codes."""
    names = _split_pair(langs) if isinstance(langs, str) else list(langs)
    if len(names) != 2:
        raise PairrankError(f"'{langs}' is not two languages: write them as en-de, or with regions as en-GB:pt-BR")
    codes = []
    for name in names:
        code = language_code(name)
        if code is None:
            raise PairrankError(f"unknown language '{name}': use an ISO 639 code, such as de or deu")
        codes.append(code)
    return Languages(*codes)


def _split_pair(langs: str) -> list[str]:
    if re.search("[:,]", langs):
        return re.split("[:,]", langs)
    parts = langs.split("-")
    if len(parts) == 4:
        return ["-".join(parts[:2]), "-".join(parts[2:])]
    return langs.split("_") if len(parts) == 1 else parts
