"""Machine translation from English by a T5 model, for the baseline that translates first."""

from collections.abc import Sequence

from pairrank.corpus.languages import language_name
from pairrank.corpus.parallel import spans
from pairrank.corpus.progress import progress
from pairrank.embeddings.transformer import best_device, opening, torch, transformers

_BATCH = 96


def translate(sentences: Sequence[str], name: str, language: str) -> list[str]:
    """Greedily, and each distinct sentence once."""
    device = best_device()
    with opening(name):
        tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        model = transformers.AutoModelForSeq2SeqLM.from_pretrained(name).to(device)
    distinct = sorted(set(sentences), key=lambda text: (len(tokenizer.tokenize(text)), text))
    translations: dict[str, str] = {}
    for batch in progress(spans(len(distinct), _BATCH), "translating"):
        prompts = [f"translate English to {language_name(language)}: {text}" for text in distinct[batch]]
        inputs = tokenizer(prompts, padding=True, return_tensors="pt").to(device)
        with torch.inference_mode():
            outputs = model.generate(**inputs, max_new_tokens=inputs["input_ids"].shape[1] * 3 // 2, num_beams=1)
        translations.update(
            zip(distinct[batch], tokenizer.batch_decode(outputs, skip_special_tokens=True), strict=True)
        )
    return [translations[text] for text in sentences]
