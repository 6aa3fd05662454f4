"""Downloads into the user's cache."""

import hashlib
import logging
from pathlib import Path
from urllib.parse import urlsplit

from pairrank.corpus.errors import PairrankError
from pairrank.corpus.progress import progress
from pairrank.corpus.storage import cached

log = logging.getLogger(__name__)


def is_url(name: str) -> bool:
    return name.startswith(("http://", "https://"))


def download(url: str, sha256: str | None = None) -> Path:
    """The cached copy of `url`, under the file name that the address ends in."""
    name = Path(urlsplit(url).path).name
    key = hashlib.sha256(url.encode()).hexdigest()[:16]
    return cached(f"downloads/{key}/{name}", lambda path: download_to(url, path, sha256))


def download_to(url: str, path: Path, sha256: str | None = None) -> None:
    import requests

    log.info("Downloading %s", url)
    digest = hashlib.sha256()
    try:
        with requests.get(url, stream=True, timeout=120) as response, path.open("wb") as file:
            response.raise_for_status()
            if response.headers.get("Content-Type", "").startswith("text/html"):
                raise PairrankError(f"{url} answered with a web page, not with data")
            size = int(response.headers.get("Content-Length", 0))
            with progress(None, path.name, total=size or None, unit="B", unit_scale=True) as bar:
                for block in response.iter_content(1 << 20):
                    file.write(block)
                    digest.update(block)
                    bar.update(len(block))
    except requests.RequestException as error:
        raise PairrankError(f"could not download {url}: {error}") from error
    if sha256 and digest.hexdigest() != sha256:
        raise PairrankError(f"{url} does not match its published checksum")
