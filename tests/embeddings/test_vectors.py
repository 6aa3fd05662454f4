import gzip

import numpy as np
import pytest
import spacy
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model

from pairrank import PairrankError
from pairrank.embeddings.vectors import Vectors, read_vectors, train_vectors, write_vec
from support import parallel_text, write

ROWS = ["a\u00a0b 1 2 ", "c\u2028d 3 4", "a\u00a0b 5 6", "", "e -7e-1 8"]


@pytest.mark.parametrize("header", [[], ["3 2"], ["999 2"]])
def test_vec_text_with_its_known_quirks(tmp_path, header):
    (tmp_path / "a.vec.gz").write_bytes(gzip.compress("\r\n".join(header + ROWS).encode()))
    vectors = read_vectors(tmp_path / "a.vec.gz")
    assert vectors.words == ["a\u00a0b", "c\u2028d", "e"]
    np.testing.assert_allclose(vectors.matrix, [[1, 2], [3, 4], [-0.7, 8]])
    assert len(read_vectors(tmp_path / "a.vec.gz", max_words=2)) == 2


@pytest.mark.parametrize("row", ["b 1", "b 1 2 3", "b 1 x", "b 1 nan"])
def test_a_broken_row_is_named(tmp_path, row):
    with pytest.raises(PairrankError, match="line 3"):
        read_vectors(write(tmp_path / "a.vec", ["2 2", "a 1 2", row]))


@pytest.mark.parametrize("kind", ["word2vec", "fasttext"])
def test_binaries_read_as_gensim_wrote_them(tmp_path, kind):
    model = FastText([["one", "two", "two", "three"]], vector_size=4, min_count=1, bucket=20, epochs=1)
    path = tmp_path / "a.bin"
    save_facebook_model(model, str(path)) if kind == "fasttext" else model.wv.save_word2vec_format(
        str(path), binary=True
    )
    vectors = read_vectors(path)
    assert sorted(vectors.words) == ["one", "three", "two"]
    np.testing.assert_allclose(vectors.matrix, model.wv[vectors.words], atol=1e-6)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(PairrankError, match="not a whole"):
        read_vectors(path)


def test_gensim_reads_what_we_write(tmp_path):
    write_vec(Vectors(["für", "x"], np.array([[0.5, -1], [2, 3]])), tmp_path / "a.vec")
    assert KeyedVectors.load_word2vec_format(tmp_path / "a.vec")["für"].tolist() == [0.5, -1]


def test_spacy_vectors_follow_key_order_and_answer_in_lower_case(tmp_path):
    pipeline = spacy.blank("de")
    pipeline.vocab.vectors = spacy.vectors.Vectors(data=np.eye(3, dtype=np.float32), strings=pipeline.vocab.strings)
    for word, row in (("Haus", 2), ("und", 0), ("haus", 1), ("Häuschen", 2)):
        pipeline.vocab.vectors.add(pipeline.vocab.strings.add(word), row=row)
    pipeline.to_disk(tmp_path)
    vectors = read_vectors(f"spacy:{tmp_path}")
    assert vectors.rows == {"haus": 0, "und": 1, "häuschen": 0}
    assert vectors.matrix.tolist() == [[0, 0, 1], [1, 0, 0]]


def test_trained_vectors_repeat_with_their_seed():
    first, again, other = (train_vectors(parallel_text(40)[0], seed, dimensions=8).matrix for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
