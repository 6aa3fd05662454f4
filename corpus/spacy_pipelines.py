"""spaCy's trained pipelines: an installed package, a folder, or conda-forge's copy in the user's cache."""

import asyncio
import importlib.util
import json
import tempfile
from pathlib import Path
from typing import Any

from pairrank.corpus.downloads import download_to
from pairrank.corpus.errors import PairrankError, import_extra
from pairrank.corpus.storage import cached

DEFAULT_VERSION = "3.8.0"


def exact_name(name: str) -> str:
    """`de_core_news_lg` with its version, as a saved model names it. A folder stays as it is."""
    return name if "==" in name or Path(name).is_dir() else f"{name}=={DEFAULT_VERSION}"


def pipeline_folder(name: str) -> Path:
    """Where the pipeline `name` (or `name==version`) lies, fetching it on first use."""
    if Path(name).is_dir():
        return Path(name)
    package, version = exact_name(name).split("==")
    if not package.isidentifier():
        raise PairrankError(f"{name} is neither a folder nor the name of a spaCy pipeline")
    installed = importlib.util.find_spec(package)
    if installed and installed.origin:
        folder = Path(installed.origin).parent / f"{package}-{version}"
        if folder.is_dir():
            return folder
    return cached(f"spacy/{package}-{version}", lambda folder: _fetch(package, version, folder))


def load_pipeline(name: str, without: list[str]) -> Any:
    return import_extra("spacy", "vectors").load(pipeline_folder(name), exclude=without)


def pipeline_components(name: str) -> list[str]:
    return list(json.loads((pipeline_folder(name) / "meta.json").read_bytes())["components"])


def _fetch(package: str, version: str, folder: Path) -> None:
    rattler = import_extra("rattler", "vectors")
    from rattler import exceptions, package_streaming

    wanted = f"spacy-model-{package} =={version}"
    try:
        found = asyncio.run(rattler.Gateway().query(["conda-forge"], ["noarch"], [wanted], recursive=False))
    except exceptions.GatewayError as error:
        raise PairrankError(f"could not look up the spaCy pipeline {package}: {error}") from error
    records = [record for channel in found for record in channel]
    if not records:
        raise PairrankError(
            f"no spaCy pipeline {package} {version} on conda-forge: check the name, or install it with "
            f"'python -m spacy download {package}'"
        )
    record = max(records, key=lambda record: record.build_number)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        archive, unpacked = Path(scratch) / record.file_name, Path(scratch) / "unpacked"
        download_to(record.url, archive, record.sha256.hex())
        package_streaming.extract(archive, unpacked)
        (unpacked / "site-packages" / package / f"{package}-{version}").rename(folder)
