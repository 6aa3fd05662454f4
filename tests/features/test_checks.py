from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pairrank.corpus.language_id import guess_languages, known_languages
from pairrank.corpus.tokens import tokenize
from pairrank.embeddings.spelling import Spelling
from pairrank.embeddings.word_counts import WordCounts
from pairrank.features.checks import run_checks
from pairrank.features.featurizer import Featurizer
from pairrank.features.linked import LinkedPairs

FEATURIZER = Featurizer((Spelling(),), WordCounts.of([tokenize(["a"])] * 2))
SENTENCES = {
    "en": "The children read a book at school every morning.",
    "de": "Die Kinder lesen jeden Morgen in der Schule ein Buch.",
    "pl": "Dzieci każdego ranka czytają w szkole książkę.",
    "el": "Τα παιδιά διαβάζουν ένα βιβλίο στο σχολείο κάθε πρωί.",
    "ru": "Дети каждое утро читают книгу в школе.",
    "ja": "子供たちは毎朝学校で本を読みます😀",
}


def checks(source, target, languages=("en", "de")):
    lines = np.arange(1)
    pairs = LinkedPairs.of(FEATURIZER.prepare([source], 0), FEATURIZER.prepare([target], 1), lines, lines)
    found = run_checks(FEATURIZER, pairs, languages, lambda rows: rows[:, 0])
    return dict(zip(found.names, found.rows[0], strict=True))


def written(cents, marks):
    return f"{cents / 100:,.2f}".translate({ord(","): marks[:-1], ord("."): marks[-1]})


MARKS = st.sampled_from([",.", ".,", " ,", "\u00a0,", "'.", ".", ","])


@given(st.integers(1, 10**12), MARKS, MARKS)
def test_a_number_agrees_with_itself_in_any_notation(cents, marks, other_marks):
    found = checks(f"We paid {written(cents, marks)} in 2010.", f"2010, {written(cents, other_marks)} €")
    assert (found["changed_numbers"], found["lone_numbers"], found["agreeing_numbers"]) == (0, 0, 1)


@given(st.integers(2100, 10**9), st.integers(1, 10**4), MARKS, MARKS)
def test_another_amount_never_agrees(amount, more, marks, other_marks):
    assert checks(written(100 * amount, marks), written(100 * (amount + more), other_marks))["changed_numbers"] == 1


@pytest.mark.parametrize(
    ("source", "target", "changed"),
    [
        ("the 1990s", "die 90er", 0),
        ("at 3.30 p.m.", "um 15:30", 0),
        ("page 3", "Seite 15", 1),
        ("1.5 kg", "1,50 kg", 0),
        ("1.5 kg", "15 kg", 1),
        ("on 5/3/2019", "am 03.05.2019", 0),
        ("in 2019", "في ٢٠١٩", 0),
        ("2010 and 2010", "2010 und 2015", 1),
    ],
)
def test_numbers_compare_by_value(source, target, changed):
    assert checks(source, target)["changed_numbers"] == changed


@pytest.mark.parametrize(
    ("source", "target", "languages", "only_source"),
    [
        ("It is NOT so.", "Es ist so.", ("en", "de"), 1),
        ("It isn’t so.", "Es ist nicht so.", ("en", "de"), 0),
        ("Directive No. 5 for 20 t of fish", "Richtlinie Nr. 5 für 20 t Fisch", ("en", "de"), 0),
        ("It is not so.", "Öyle olmuyor.", ("en", "tr"), 0),
        ("Il est en France.", "Er ist in Frankreich.", ("fr", "de"), 0),
        ("C'est un pas en avant.", "It is a step forward.", ("fr", "en"), 0),
        ("En tiedä.", "Ich weiß.", ("fi", "de"), 1),
        (SENTENCES["en"].replace("read", "never read"), SENTENCES["de"], (None, None), 1),
    ],
)
def test_a_negation_is_one_in_its_own_language(source, target, languages, only_source):
    assert checks(source, target, languages)["source_only_negates"] == only_source


@pytest.mark.parametrize(
    ("language", "code_page"), [*product(["pl", "el", "ru", "ja"], ["latin_1", "cp1252", "cp1250"]), ("ru", "cp1251")]
)
def test_utf8_that_was_read_as_a_code_page_is_garbled(language, code_page):
    assert checks("a", SENTENCES[language].encode().decode(code_page, "ignore"))["garbled_characters"] > 0


@pytest.mark.parametrize(
    "text",
    [
        *SENTENCES.values(),
        "„groß“ und «été» à\u00a0Paris…",
        "PÅ” ÄR",
        "Рік і Сім’я, «СССР»",
        "„HANDEL“\u00a0—",
        "see a.org/b?id=3",
        "é\u00a0»",
    ],
)
def test_sound_text_is_not_garbled(text):
    assert checks("a", text)["garbled_characters"] == 0


def test_languages_are_guessed_as_the_library_guesses_them():
    import py3langid

    text = tokenize(list(SENTENCES.values())).text
    guessed = [known_languages()[place] for place in guess_languages(text, None).languages]
    assert guessed == [py3langid.classify(sentence)[0] for sentence in SENTENCES.values()] == list(SENTENCES)
    assert (guess_languages(text, "de").leads > 0).tolist() == [language != "de" for language in SENTENCES]
    assert not guess_languages(text, "kw").leads.any()


@given(st.text(), st.text())
def test_any_text_gives_finite_features(source, target):
    assert np.isfinite(list(checks(source, target).values())).all()
