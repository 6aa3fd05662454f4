"""Two invented languages whose words translate one to one, and files made of them."""

import numpy as np
from safetensors.numpy import save_file

WORD_COUNT = 400
WIDTH = 32


def _words(consonants, seed):
    random = np.random.default_rng(seed)
    words = {}
    while len(words) < WORD_COUNT:
        words["".join(random.choice(list(consonants)) + random.choice(list("aeiou")) for _ in range(3))] = None
    return list(words)


# With no consonant in common, spelling gives nothing away.
SOURCE_WORDS, TARGET_WORDS = _words("bdfgh", 1), _words("lmnprt", 2)
DICTIONARY = list(zip(SOURCE_WORDS, TARGET_WORDS, strict=True))


def parallel_text(count, seed=0):
    """Distinct pairs. Word use follows Zipf's law, and a translation loses a word now and then."""
    random = np.random.default_rng(seed)
    shares = 1 / (np.arange(WORD_COUNT) + 10)
    sources, targets = [], []
    for _ in range(count):
        words = random.choice(WORD_COUNT, random.integers(6, 15), p=shares / shares.sum())
        ending = f" {random.integers(1000)}." if random.random() < 0.1 else "."
        sources.append(" ".join(SOURCE_WORDS[word] for word in words) + ending)
        targets.append(" ".join(TARGET_WORDS[word] for word in words if random.random() > 0.08) + ending)
    return sources, targets


SOURCES, TARGETS = parallel_text(300, seed=40)


def rows(output):
    return [line.split("\t") for line in output.splitlines()]


def twin_spaces(noise=0.1, rotated=True, count=WORD_COUNT, width=WIDTH):
    """A skewed, clustered space like that of real vectors, and its noisy copy."""
    random = np.random.default_rng(3)
    centres = random.standard_normal((12, width)) * np.linspace(1.5, 0.5, width)
    source = centres[(12 * random.random(count) ** 2).astype(int)] + random.standard_normal((count, width))
    target = source + noise * random.standard_normal(source.shape)
    turn = np.linalg.qr(random.standard_normal((width, width)))[0] if rotated else np.eye(width)
    return source.astype(np.float32), (target @ turn).astype(np.float32)


def write_checkpoint(folder, noise=0.3):
    """A token table in LaBSE's layout."""
    letters = [*"abcdefghijklmnopqrstuvwxyz0123456789."]
    others = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters)]
    rows = [np.random.default_rng(4).standard_normal((len(others), WIDTH)), *twin_spaces(noise, rotated=False)]
    folder.mkdir(parents=True)
    write(folder / "vocab.txt", [*others, *SOURCE_WORDS, *TARGET_WORDS])
    table = np.concatenate(rows, dtype=np.float32)
    save_file({"embeddings.word_embeddings.weight": table}, folder / "model.safetensors")
    return folder


def write_vectors(path, words, matrix):
    rows = [" ".join([word, *(f"{value:.6f}" for value in row)]) for word, row in zip(words, matrix, strict=True)]
    return write(path, [f"{len(words)} {matrix.shape[1]}", *rows])


def write_alignment_inputs(folder):
    """Both languages' vectors, a dictionary to fit on and one to test on."""
    source, target = twin_spaces()
    entries = [" ".join(pair) for pair in DICTIONARY]
    return (
        write_vectors(folder / "source.vec", SOURCE_WORDS, source),
        write_vectors(folder / "target.vec", TARGET_WORDS, target),
        write(folder / "seed.txt", entries[:300]),
        write(folder / "test.txt", entries[300:]),
    )


def write_tagger(folder, language):
    """A spaCy pipeline that tags by a word's last letter, and lemmatises nothing."""
    import spacy

    pipeline = spacy.blank(language)
    rules = pipeline.add_pipe("attribute_ruler")
    rules.add([[{"TEXT": {"REGEX": "a$"}}]], {"POS": "NOUN"})
    rules.add([[{"TEXT": {"REGEX": "e$"}}]], {"POS": "VERB", "MORPH": "Tense=Past"})
    rules.add([[{"TEXT": {"REGEX": "i$"}}]], {"POS": "ADJ"})
    pipeline.to_disk(folder)
    return str(folder)


def write_transformer(folder):
    """A tiny XLM-R with random weights and a token for each invented word."""
    import tokenizers
    import torch
    import transformers

    special = {"bos_token": "<s>", "pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
    vocabulary = {word: place for place, word in enumerate([*special.values(), ".", *SOURCE_WORDS, *TARGET_WORDS])}
    words = tokenizers.Tokenizer(tokenizers.models.WordLevel(vocabulary, "<unk>"))
    words.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    words.post_processor = tokenizers.processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    transformers.PreTrainedTokenizerFast(tokenizer_object=words, model_max_length=60, **special).save_pretrained(folder)
    size = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 16}
    config = transformers.XLMRobertaConfig(
        vocab_size=len(vocabulary), max_position_embeddings=62, initializer_range=0.2, **size
    )
    torch.manual_seed(0)
    transformers.XLMRobertaModel(config).save_pretrained(folder)
    return str(folder)


def write(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path
