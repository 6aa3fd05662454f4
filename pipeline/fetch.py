"""Download a pair's inputs, and link them and the user's own files into one folder for each setting."""

from pathlib import Path
from typing import Any

from pairrank.corpus.catalogues import catalogue_pairs
from pairrank.corpus.downloads import download, is_url
from pairrank.corpus.errors import PairrankError
from pairrank.corpus.languages import Languages, parse_languages
from pairrank.corpus.spacy_pipelines import exact_name, pipeline_folder
from pairrank.corpus.splits import SPLITS, split_files, write_split
from pairrank.pipeline.run import Run, write_json

_DEFAULTS = {
    "corpus": None,
    "dictionary": "text",
    "test_dictionary": None,
    "vectors": [None, None],
    "taggers": [None, None],
}


def main(run: Run, pair: str) -> None:
    languages = parse_languages(pair)
    for name, value in _settings(run, pair, languages).items():
        folder = run.folder("inputs", pair, name)
        if name == "corpus":
            value = _corpus(value, folder, languages)
        elif name == "taggers":
            value = [tagger and _pipeline(tagger) for tagger in value]
        elif name == "vectors":
            value = [
                side and _vectors(side, folder / language) for side, language in zip(value, languages, strict=True)
            ]
        elif value not in (None, "text", "spelling"):
            value = _link(value, folder / "file")
        write_json(folder / "value.json", value)


def _settings(run: Run, pair: str, languages: Languages) -> dict[str, Any]:
    """The pair's own, over the data set's. A pair that brings its corpus takes nothing from the data set."""
    if languages.source == languages.target:
        raise PairrankError("a pair needs two different languages")
    own = {name: value for name, value in (run.params["pairs"][pair] or {}).items() if value is not None}
    if unknown := sorted(own.keys() - _DEFAULTS.keys()):
        raise PairrankError(f"unknown setting '{unknown[0]}' in params.yaml: a pair has {', '.join(_DEFAULTS)}")
    for name in ("vectors", "taggers"):
        if name in own and not (isinstance(own[name], list) and len(own[name]) == 2):
            raise PairrankError(f"'{name}' in params.yaml must be a list of two: the source's and the target's")
    if "corpus" in own:
        shared = {}
    elif run.params["data"]:
        shared = _ready_files(Path(run.params["data"]).expanduser(), run.params["dataset"], pair)
    else:
        templates = run.params["datasets"][run.params["dataset"]] or {}
        shared = {name: template.format(**languages._asdict()) for name, template in templates.items()}
    return _DEFAULTS | shared | own


def _ready_files(data: Path, dataset: str, pair: str) -> dict[str, str]:
    places = data / dataset / pair, data / pair
    corpus = next((place for place in places if place.is_dir()), None)
    if corpus is None:
        raise PairrankError(f"no folder of splits at {places[0]} or {places[1]}")
    dictionaries = {
        name: data / "dictionaries" / f"{pair}.{split}.tsv"
        for name, split in (("dictionary", "train"), ("test_dictionary", "test"))
    }
    return {"corpus": str(corpus), **{name: str(path) for name, path in dictionaries.items() if path.exists()}}


def _corpus(value: Any, folder: Path, languages: Languages) -> dict[str, Any]:
    if value is None:
        raise PairrankError("neither the pair nor the data set names a corpus in params.yaml")
    if value == "packages":
        write_split(folder, "all", languages, catalogue_pairs(languages))
        return {
            "origin": "packages' gettext catalogues",
            "files": list(map(str, split_files(folder, "all", languages))),
        }
    names = value if isinstance(value, list) else [value]
    if len(names) not in (1, 2):
        raise PairrankError("a corpus is one file of pairs, two line-aligned files, an archive or a folder of splits")
    if (splits := Path(names[0]).expanduser()).is_dir():
        for split in SPLITS:
            for path in split_files(splits, split, languages):
                _link(str(path), folder)
        return {"origin": "a folder of ready splits", "splits": str(folder)}
    files = [_link(name, folder / str(place)) for place, name in enumerate(names)]
    return {"origin": " and ".join(Path(file).name for file in files), "files": files}


def _vectors(name: str, folder: Path) -> str:
    return f"spacy:{_pipeline(name.removeprefix('spacy:'))}" if name.startswith("spacy:") else _link(name, folder)


def _pipeline(name: str) -> str:
    pipeline_folder(name)
    return exact_name(name)


def _link(name: str, folder: Path) -> str:
    file = download(name) if is_url(name) else Path(name).expanduser()
    if not file.is_file():
        raise PairrankError(f"no such file: {name}")
    link = folder / file.name
    folder.mkdir(exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to(file.absolute())
    return str(link)
