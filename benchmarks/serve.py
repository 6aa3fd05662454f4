"""The HTTP API, on an idle machine: `python benchmarks/serve.py DATA`."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

import psutil
import requests
from scale import write_tsv
from speed import Row, print_rows
from timing import Cost, once

from pairrank.corpus.text import read_lines

CLIENTS, SECONDS = 8, 60
MALFORMED = (
    b'{"query": ',
    b"[]",
    b'{"query": "a"}',
    b'{"query": "a", "candidates": [1]}',
    b'{"query": "a", "candidates": ["b"], "langs": "en-zz"}',
    json.dumps({"query": "a" * 10_001, "candidates": ["b"]}).encode(),
)


def post(connection: HTTPConnection, path: str, body: bytes) -> tuple[int, bytes]:
    connection.request("POST", path, body, {"Content-Type": "application/json"})
    answer = connection.getresponse()
    return answer.status, answer.read()


def latencies(address: str, bodies: dict[str, list[bytes]]) -> Iterator[Row]:
    connection = HTTPConnection(address)
    for path, label in (("/rank", "1 × 100"), ("/score", "1,000 pairs"), ("/search", "1 × 5,000 lines")):
        if (status := post(connection, path, bodies[path][0]))[0] != 200:
            sys.exit(f"{path}: {status}")
        yield f"`{path}`, {label}", Cost(median(once(partial(post, connection, path, own)) for own in bodies[path])), ""


def load(address: str, bodies: dict[str, list[bytes]], server: psutil.Process) -> Row:
    def client(number: int) -> list[int]:
        connection, statuses = HTTPConnection(address), []
        while time.monotonic() < end:
            path = ("/rank", "/rank", "/rank", "/search")[len(statuses) % 4]
            statuses.append(post(connection, path, bodies[path][(number * 37 + len(statuses)) % len(bodies[path])])[0])
        return statuses

    end, megabytes = time.monotonic() + SECONDS, []
    with ThreadPoolExecutor(CLIENTS) as pool:
        answers = pool.map(client, range(CLIENTS))
        for _ in range(4):
            time.sleep(SECONDS / 4)
            megabytes.append(server.memory_info().rss >> 20)
        statuses = [status for own in answers for status in own]
    note = f"{len(statuses):,} requests, {sum(status != 200 for status in statuses)} errors"
    return (
        f"{CLIENTS} clients",
        Cost(SECONDS, max(megabytes)),
        f"{note}; {', '.join(map(str, megabytes))} MB by quarter",
    )


def review(address: str, folder: Path) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        files = {"file": ("a.tsv", write_tsv(Path(scratch, "a.tsv"), folder, 100_000).read_bytes())}
    for path, fields in (("review", {}), ("kept", {"keep": "1" * 100_000})):
        send = partial(requests.post, f"http://{address}/files/{path}", {"langs": "en-fr", **fields}, files=files)
        yield f"`/files/{path}`, 100,000 rows", Cost(once(lambda send=send: send().raise_for_status())), ""


def main(data: Path) -> None:
    files = [data / "europarl" / "en-de" / f"test.{language}" for language in ("en", "de")]
    sources, targets = map(read_lines, files)
    asked = {
        "/rank": [{"query": sources[at], "candidates": targets[at : at + 100]} for at in range(0, 4900, 10)],
        "/score": [
            {"sources": sources[at : at + 1000], "targets": targets[at : at + 1000]} for at in range(0, 4000, 200)
        ],
        "/search": [{"query": query} for query in sources[:200]],
    }
    bodies = {path: [json.dumps(body).encode() for body in own] for path, own in asked.items()}
    words = [
        sys.executable,
        "-P",
        "-m",
        "pairrank",
        "serve",
        "--port",
        "0",
        "--langs",
        "en-de",
        "--documents",
        files[1],
    ]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(line for line in server.stderr or () if "Serving on" in line).strip().partition("//")[2]
            rows = [*latencies(address, bodies), load(address, bodies, psutil.Process(server.pid))]
            print_rows([*rows, *review(address, data / "europarl" / "en-fr")])
            for body in MALFORMED:
                status, answer = post(HTTPConnection(address), "/rank", body)
                print(f"{body[:55].decode():55}  {status} {json.loads(answer)['detail']}")
        finally:
            server.terminate()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
