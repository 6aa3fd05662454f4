"""Language codes as people write them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from pairrank.corpus.errors import PairrankError

# From LaBSE's model card, with Norwegian Bokmål, Nynorsk and Filipino under their own codes as well.
_NAMES = dict(
    entry.split(":")
    for entry in """
    af:Afrikaans am:Amharic ar:Arabic as:Assamese az:Azerbaijani be:Belarusian bg:Bulgarian bn:Bengali bo:Tibetan
    bs:Bosnian ca:Catalan ceb:Cebuano co:Corsican cs:Czech cy:Welsh da:Danish de:German el:Greek en:English
    eo:Esperanto es:Spanish et:Estonian eu:Basque fa:Persian fi:Finnish fil:Filipino fr:French fy:Frisian ga:Irish
    gd:Gaelic gl:Galician gu:Gujarati ha:Hausa haw:Hawaiian he:Hebrew hi:Hindi hmn:Hmong hr:Croatian ht:Haitian
    hu:Hungarian hy:Armenian id:Indonesian ig:Igbo is:Icelandic it:Italian ja:Japanese jv:Javanese ka:Georgian
    kk:Kazakh km:Khmer kn:Kannada ko:Korean ku:Kurdish ky:Kyrgyz la:Latin lb:Luxembourgish lo:Lao lt:Lithuanian
    lv:Latvian mg:Malagasy mi:Maori mk:Macedonian ml:Malayalam mn:Mongolian mr:Marathi ms:Malay mt:Maltese my:Burmese
    nb:Norwegian ne:Nepali nl:Dutch nn:Nynorsk no:Norwegian ny:Nyanja or:Odia pa:Punjabi pl:Polish pt:Portuguese
    ro:Romanian ru:Russian rw:Kinyarwanda si:Sinhala sk:Slovak sl:Slovenian sm:Samoan sn:Shona so:Somali sq:Albanian
    sr:Serbian st:Sesotho su:Sundanese sv:Swedish sw:Swahili ta:Tamil te:Telugu tg:Tajik th:Thai tk:Turkmen tl:Tagalog
    tr:Turkish tt:Tatar ug:Uyghur uk:Ukrainian ur:Urdu uz:Uzbek vi:Vietnamese wo:Wolof xh:Xhosa yi:Yiddish yo:Yoruba
    zh:Chinese zu:Zulu
    """.split()  # noqa: SIM905
)
TABLE_LANGUAGES = frozenset(_NAMES)
_TAG = re.compile(r"([a-z]{2,3})(?:[-_][a-z]{4})?(?:[-_](?:[a-z]{2}|\d{2,3}))?(?:[-_]x[-_]\w+|@\w+)?")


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


def language_name(code: str) -> str:
    return _NAMES.get(code, f"in the language '{code}'")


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


def parse_language_list(langs: str, files: int, may_share: bool = False) -> list[str]:
    """One language for each file, from `en-de-fr` or `en,de,fr`."""
    names = re.split("[:,]" if re.search("[:,]", langs) else "-", langs)
    if len(names) != files and not (may_share and len(names) == 1):
        raise PairrankError(f"--langs must name one language for each of the {files} files, as in en,de,fr")
    return [parse_languages((name, name)).source for name in names] * (files // len(names))


def named_language(label: str) -> str | None:
    """The language of a heading or a tag that is nothing but a language code."""
    found = _TAG.fullmatch(label.strip().lower())
    return language_code(found[1]) if found else None


def choose_sides(labels: Sequence[str], langs: str | tuple[str, str]) -> tuple[int, int] | None:
    """The places of the source's and the target's label. A region counts only between labels of one language."""
    tags = [_plain(tag) for tag in (_split_pair(langs) if isinstance(langs, str) else langs)]
    sources, targets = (
        [place for place, label in enumerate(labels) if named_language(label) == code]
        for code in parse_languages(langs)
    )

    def misses(sides: tuple[int, int]) -> int:
        return sum(_plain(labels[side]) != tag for side, tag in zip(sides, tags, strict=True))

    return min(((one, other) for one in sources for other in targets if one != other), key=misses, default=None)


@lru_cache
def is_backwards(tags: tuple[str | None, str | None], langs: str | tuple[str, str], name: str) -> bool:
    """Whether a file that states these languages for its two sides has `langs` the other way round."""
    stated = [named_language(tag or "") for tag in tags]
    for step in (1, -1):
        if all(own in (None, code) for own, code in zip(stated, parse_languages(langs)[::step], strict=True)):
            return step == -1 or choose_sides([tag or "" for tag in tags], langs) == (1, 0)
    raise PairrankError(f"{name} has the languages {' and '.join(filter(None, tags))}, not {parse_languages(langs)}")


def _plain(tag: str) -> str:
    return tag.strip().lower().replace("_", "-")


def _split_pair(langs: str) -> list[str]:
    if re.search("[:,]", langs):
        return re.split("[:,]", langs)
    parts = langs.split("-")
    if len(parts) == 4:
        return ["-".join(parts[:2]), "-".join(parts[2:])]
    return langs.split("_") if len(parts) == 1 else parts
