import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers.models import WordPiece

from pairrank.corpus.pieces import Pieces
from pairrank.corpus.tagging import TAG_COUNTS, tag
from pairrank.corpus.tokens import tokenize
from pairrank.corpus.words import Words
from support import write_tagger


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("It's 3.5%!", ["It", "'", "s", "3", ".", "5", "%", "!"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("我爱EU", ["我", "爱", "EU"]),
        ("Ko\u0308ln Do\u00adnau", ["Köln", "Donau"]),
        (" \t", []),
    ],
)
def test_words(text, words):
    assert tokenize([text]).strings() == [words]


@given(st.lists(st.text("abcXYZäß019 .,-\u00a0"), max_size=6))
def test_latin_text_splits_as_a_regular_expression_does(texts):
    assert tokenize(texts).strings() == [re.findall(r"[^\W\d]+|\d+|\S", text) for text in texts]


def test_scripts_without_spaces_split_into_pieces():
    assert tokenize(["これはペン"], Pieces.of(["これ", "##は", "ペン"])).strings() == [["これ", "は", "ペン"]]


@given(
    st.lists(st.from_regex(r"(##)?[abc]{2,4}", fullmatch=True), unique=True), st.text("abc", min_size=1, max_size=20)
)
def test_pieces_agree_with_hugging_face(longer_pieces, word):
    vocabulary = ["[UNK]", "a", "b", "c", "##a", "##b", "##c", *longer_pieces]
    reference = WordPiece({piece: row for row, piece in enumerate(vocabulary)}, unk_token="[UNK]")
    assert Pieces.of(vocabulary).split(Words.of([word]))[1].tolist() == [piece.id for piece in reference.tokenize(word)]


def test_keys_ignore_case_and_the_script_of_digits():
    keys = Words.of(["Haus", "HAUS", "42", "٤٢", "Maus"]).keys.tolist()
    assert [keys.index(key) for key in keys] == [0, 0, 2, 2, 4]


def test_tagging_counts_tags_and_keeps_content_words(tmp_path):
    tagged = tag(["This Panda ate pasta, 12 mini."], "en", write_tagger(tmp_path, "en"))
    assert tagged.lemmas.strings() == [["panda", "ate", "pasta", "mini"]]
    counted = {name: count for name, count in zip(TAG_COUNTS, tagged.counts[0], strict=True) if count}
    assert counted == {"nouns": 2, "verbs": 1, "past_tense": 1, "adjectives": 1}


def test_a_noun_on_the_stop_list_is_kept(tmp_path):
    assert tag(["il governo vita"], "it", write_tagger(tmp_path, "it")).lemmas.strings() == [["vita"]]


def test_with_no_tagger_words_stand_in_for_lemmas():
    tagged = tag(["The Pandas ate 12."], "en", None)
    assert (tagged.lemmas.strings(), tagged.counts.shape) == ([["pandas", "ate"]], (1, 0))


def test_saved_lemmas_have_their_keys_in_a_new_process(tmp_path):
    tagged = tag(["Żółw śpi"], "pl", None)
    tagged.save(tmp_path / "tags.npz")
    code = "from pairrank.corpus.tagging import Tagged; print(Tagged.load('tags.npz').lemmas.words.keys)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).strip() == str(
        tagged.lemmas.words.keys
    )
