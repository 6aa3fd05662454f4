"""The shipped model on LaBSE's table. It is downloaded once (1.9 GB), into the user's own cache."""

import subprocess
import sys

from support import write

SENTENCES = {
    "en": [
        "My dog sleeps in the garden.",
        "Water is important for health.",
        "The children read a book at school.",
        "We buy bread every morning.",
    ],
    "fi": [
        "Koirani nukkuu puutarhassa.",
        "Vesi on tärkeää terveydelle.",
        "Lapset lukevat kirjaa koulussa.",
        "Ostamme leipää joka aamu.",
    ],
    "hi": ["मेरा कुत्ता बगीचे में सोता है।", "पानी स्वास्थ्य के लिए ज़रूरी है।", "बच्चे स्कूल में किताब पढ़ते हैं।", "हम हर सुबह रोटी खरीदते हैं।"],
    "ja": [
        "私の犬は庭で寝ています。",
        "水は健康にとって大切です。",
        "子供たちは学校で本を読みます。",
        "私たちは毎朝パンを買います。",
    ],
    "th": ["สุนัขของฉันนอนในสวน", "น้ำสำคัญต่อสุขภาพ", "เด็กอ่านหนังสือที่โรงเรียน", "เราซื้อขนมปังทุกเช้า"],
    "zh": ["我的狗在花园里睡觉。", "水对健康很重要。", "孩子们在学校读书。", "我们每天早上买面包。"],
}


def test_the_default_model_ranks_any_two_languages(tmp_path, users_environment):
    right = 0
    for source, target in (("en", "fi"), ("en", "th"), ("hi", "ja"), ("fi", "zh")):
        files = write(tmp_path / source, SENTENCES[source]), write(tmp_path / target, SENTENCES[target][::-1])
        command = [
            sys.executable,
            "-P",
            "-m",
            "pairrank",
            "rank",
            *files,
            "--langs",
            f"{source}-{target}",
            "--top",
            "1",
        ]
        output = subprocess.run(
            command, env=users_environment, stdout=subprocess.PIPE, encoding="utf-8", check=True
        ).stdout
        found = [line.split("\t")[-1] for line in output.splitlines()[1:]]
        right += sum(one == wanted for one, wanted in zip(found, SENTENCES[target], strict=True))
    assert right >= 15  # of 16: the table splits "leipää" into pieces that do not mean bread
