import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from pairrank import PairrankError
from pairrank.corpus.archives import read_archive
from pairrank.corpus.downloads import download
from pairrank.corpus.storage import cached, replacing_folder
from support import write

BUILDER = """
import os, sys, time
from pairrank.corpus.storage import cached

def build(path):
    print("building", flush=True)
    path.write_text("half")
    if sys.argv[2] == "die":
        os._exit(9)
    time.sleep(0.5)
    path.write_text("whole")

print(cached(sys.argv[1], build).read_text())
"""


def build_in_a_process(name, fate):
    return subprocess.run(
        [sys.executable, "-P", "-c", BUILDER, name, fate], capture_output=True, text=True
    ).stdout.split()


def test_first_runs_at_once_build_once():
    with ThreadPoolExecutor(3) as pool:
        outputs = sorted(pool.map(build_in_a_process, ["shared"] * 3, ["live"] * 3))
    assert outputs == [["building", "whole"], ["whole"], ["whole"]]


def test_a_killed_builder_leaves_no_entry():
    assert build_in_a_process("killed", "die") == ["building"]
    assert cached("killed", lambda path: path.write_text("again")).read_text() == "again"


def test_a_broken_download_is_not_kept_and_a_whole_one_is(server):
    server.files["/data.txt"], server.cut = b"x" * 5000, {"/data.txt"}
    with pytest.raises(PairrankError, match="could not download"):
        download(f"{server.url}/data.txt")
    assert [download(f"{server.url}/data.txt").read_bytes() for _ in range(2)] == [b"x" * 5000] * 2
    assert len(server.asked) == 2


@pytest.mark.parametrize(("path", "message"), [("/gone", "404"), ("/portal", "web page"), ("/changed", "checksum")])
def test_a_wrong_download_is_refused(server, path, message):
    server.files.update({"/portal": b"<html>Log in", "/changed": b"data"})
    with pytest.raises(PairrankError, match=message):
        download(server.url + path, sha256="0" * 64)


def test_a_damaged_archive_says_what_to_do(tmp_path):
    with pytest.raises(PairrankError, match="delete it and run again"):
        read_archive(write(tmp_path / "de-en.tgz", ["no archive"]), ("en", "de"))


def test_a_failed_write_keeps_the_old_folder(tmp_path):
    old = write(tmp_path / "out" / "mine", ["old"])

    def fail_halfway():
        with replacing_folder(old.parent, lambda _: {"mine"}) as draft:
            write(draft / "mine", ["new"])
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail_halfway()
    assert (old.read_text(), list(tmp_path.iterdir())) == ("old\n", [old.parent])
