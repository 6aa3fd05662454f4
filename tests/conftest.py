import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import settings

import pairrank
from pairrank.cli import main
from pairrank.embeddings.checkpoint import Checkpoint
from pairrank.training.default_model import fit_default, with_checker
from pairrank.training.projection import fit_token_table
from support import SOURCES, TARGETS, parallel_text, write, write_alignment_inputs, write_checkpoint, write_transformer

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

_USERS_ENVIRONMENT = dict(os.environ)


@pytest.fixture(scope="session")
def users_environment():
    return _USERS_ENVIRONMENT


@pytest.fixture(scope="session")
def table_folder(tmp_path_factory):
    return write_checkpoint(tmp_path_factory.mktemp("table") / "tiny")


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory, table_folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PAIRRANK_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("PAIRRANK_TABLE", str(table_folder))
        yield


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory, table_folder):
    """The folder of a model that is fitted as the default one is, on the tiny table."""
    corpora = [parallel_text(600, seed=10)]
    table = fit_token_table(Checkpoint(table_folder), "tests/tiny", "main", corpora, width=24)
    folder = tmp_path_factory.mktemp("models") / "tiny"
    with_checker(fit_default(table, corpora, steps=300), {"de": corpora[0]}, steps=300).save(folder)
    return folder


@pytest.fixture
def default_ranker(tiny_model, monkeypatch):
    """The tiny model, standing in for the default one."""
    monkeypatch.setattr("pairrank.ranking.ranker.DEFAULT_MODEL", tiny_model)
    return pairrank.Ranker.load()


@pytest.fixture
def run(tmp_path, monkeypatch, capsys, default_ranker):
    """Runs a command in a folder with a.en and a.de. Gives its output, and if a status is named its messages too."""
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "a.en", SOURCES)
    write(tmp_path / "a.de", TARGETS)

    def run(command, status=None):
        words = command.split()
        assert main(words if "--langs" in words else [*words, "--langs", "en-de"]) == (status or 0)
        output, messages = capsys.readouterr()
        return (output, messages) if status is not None else output

    return run


@pytest.fixture
def shipped_model(monkeypatch):
    """Opens the real default model. LaBSE's table is downloaded once (1.9 GB), into the user's own cache."""
    for name in ("PAIRRANK_CACHE", "PAIRRANK_TABLE"):
        monkeypatch.setenv(name, _USERS_ENVIRONMENT.get(name, ""))
    return lambda langs=None: pairrank.Ranker.load(langs=langs)


@pytest.fixture(scope="session")
def aligned_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vectors")
    source, target, dictionary, _ = write_alignment_inputs(folder)
    pairrank.align(source, target, "en-de", "procrustes", folder / "aligned", dictionary=dictionary)
    return folder / "aligned"


@pytest.fixture(scope="session")
def trained_ranker(aligned_folder):
    return pairrank.train(*parallel_text(500, seed=11), "en-de", table=False, vectors=aligned_folder)


@pytest.fixture(scope="session")
def tiny_transformer(tmp_path_factory):
    return write_transformer(tmp_path_factory.mktemp("transformers") / "Random")


@pytest.fixture
def float32(monkeypatch):
    """Exact sums on any machine."""
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    monkeypatch.setattr("torch.cpu._is_avx512_bf16_supported", lambda: False)


@pytest.fixture
def server():
    """A local web server of `server.files`. It breaks off the first answer for each path in `server.cut`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            local.asked.append(self.path)
            if self.path not in local.files:
                self.send_error(404)
                return
            body = local.files[self.path]
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Content-Type", "text/html" if body.startswith(b"<html") else "application/octet-stream")
            self.end_headers()
            self.wfile.write(body[: len(body) // 2] if self.path in local.cut else body)
            local.cut.discard(self.path)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as local:
        local.files, local.cut, local.asked = {}, set(), []
        local.url = f"http://127.0.0.1:{local.server_port}"
        threading.Thread(target=local.serve_forever, args=[0.01], daemon=True).start()
        yield local
        local.shutdown()
