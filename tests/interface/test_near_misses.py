"""The shipped model on real sentences, written for these tests."""

import numpy as np
import pytest

from pairrank.corpus.limits import THRESHOLD

EN = "In 2017 the council decided to protect minority groups in the northern provinces."
DE = "Im Jahr 2017 beschloss der Rat, Minderheiten in den nördlichen Provinzen zu schützen."


@pytest.mark.parametrize(
    ("langs", "source", "target"),
    [
        ("en-de", EN, DE),
        ("en-de", "The bridge is 1,000.5 metres long.", "Die Brücke ist 1.000,5 Meter lang."),
        ("en-pl", "The bridge is 1000.5 metres long.", "Most ma 1 000,5 metra długości."),
        ("en-de", "1,000.5", "1.000,5"),
        ("en-de", "We have five children.", "Wir haben 5 Kinder."),
        ("en-el", "We have 5 children.", "Έχουμε πέντε παιδιά."),
        ("en-de", "The meeting begins at 3 p.m.", "Die Sitzung beginnt um 15.00 Uhr."),
        ("en-de", "Annual report", "Jahresbericht"),
        ("en-fr", "TABLE OF CONTENTS", "TABLE DES MATIÈRES"),
        ("en-pl", "(Articles 1-8)", "(art. 1–8)"),
        ("en-de", "Could not open <b>%s</b>.", "<b>%s</b> konnte nicht geöffnet werden."),
        ("en-de", "as set out in Annex 2", "gemäß Anhang II"),
        ("en-fr", "We have taken a giant step forward.", "Nous avons accompli un pas de géant."),
        ("en-fr", "The alternative is social dumping.", "L'alternative, c'est le dumping social."),
        ("en-de", "Article 5", "Artikel 5"),
        ("en-de", "Angela Merkel", "Angela Merkel"),
        ("en-de", "Regulation No 45 applies.", "Es gilt die Verordnung Nr. 45."),
        ("en-de", "We can't accept this proposal.", "Wir können diesen Vorschlag nicht annehmen."),
        ("en-de", "This proposal is unacceptable.", "Dieser Vorschlag ist nicht akzeptabel."),
        ("en-de", "Thank you very much for your help.", "Vielen Dank, dass Sie mir geholfen haben."),
        ("en-en", "The colour of the car is red.", "The color of the car is red."),
        ("zh-en", "孩子们在学校读书。", "The children read books at school."),
    ],
)
def test_good_pairs_survive(shipped_model, langs, source, target):
    (explanation,) = shipped_model(langs).explain([source], [target])
    assert explanation.score > THRESHOLD, explanation.reasons


@pytest.mark.parametrize(
    ("source", "target", "reason"),
    [
        (EN, DE.replace("2017", "2025"), "number differs: 2017 / 2025"),
        ("It costs 1,500.75 euros.", "Es kostet 1.600,75 Euro.", "number differs: 1,500.75 / 1.600,75"),
        ("It is 12 m long and 30 m wide.", "Es ist 14 m lang, 35 m breit und 7 m hoch.", "differs: 12, 30 / 14, 35, 7"),
        ("It costs 100 euros.", "Es kostet 1.000 Euro.", "number differs: 100 / 1.000"),
        ("We have five children.", "Wir haben 7 Kinder.", "number differs: five / 7"),
        (EN, DE.replace("zu schützen", "nicht zu schützen"), 'negation missing in source: "nicht"'),
        ("We don't accept this proposal.", "Wir akzeptieren diesen Vorschlag.", 'negation missing in target: "don\'t"'),
        (EN, "Im Jahr 2017 beschloss der Rat.", 'protect minority groups in the northern provinces"'),
        (EN, DE[:-1] + ", weil das Wetter am Wochenende schlecht war.", "Wetter am Wochenende"),
        (EN, EN, "untranslated copy"),
        ("Annual Report of the Council", "Annual Report of the Council", "untranslated copy"),
        ("Thank you.", "Thank you.", "untranslated copy"),
        ("Save the file", "Save the file", "untranslated copy"),
        (
            EN,
            "En 2017, le conseil a décidé de protéger les minorités dans les provinces du nord.",
            "target is not German",
        ),
        (EN, DE.encode().decode("cp1252"), "target has a garbled encoding"),
        ("#*| >>> ~~ @@ $%", "#*| >>> ~~ @@ $%", "is full of symbols"),
        (EN, "Meine Katze frisst am liebsten frischen Fisch vom Markt.", "not a translation"),
        (EN, " ", "target is empty"),
    ],
)
def test_a_near_miss_is_dropped_and_its_fault_named(shipped_model, source, target, reason):
    (explanation,) = shipped_model("en-de").explain([source], [target])
    assert explanation.score < THRESHOLD
    assert reason in "; ".join(map(str, explanation.reasons))


def test_links_point_at_their_words(shipped_model):
    _, explanation = shipped_model("en-de").explain(["Hello", EN], ["Hallo", DE])
    assert {("council", "Rat"), ("protect", "schützen"), ("2017", "2017")} <= {link[:2] for link in explanation.links}
    for link in explanation.links:
        assert (EN[slice(*link.source_span)], DE[slice(*link.target_span)]) == link[:2]


def test_the_true_translation_outranks_a_copy_and_near_misses(shipped_model):
    candidates = [EN, DE.replace("2017", "2025"), DE.replace("zu schützen", "nicht zu schützen"), DE]
    for ranker in (shipped_model("en-de"), shipped_model()):
        assert [match.candidate for match in ranker.rank([EN], [EN, DE])[0]] == [1, 0]
        assert ranker.rank_lists([EN], [candidates])[0][0].candidate == 3
        assert np.argmax(ranker.score([EN] * 4, candidates)) == 3
