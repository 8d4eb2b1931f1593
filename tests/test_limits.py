"""Input past a limit is refused under a cap on memory and on processor time."""

import base64
import gzip
import json
import subprocess
import sys
import zlib

import pytest

from clustering import limits
from clustering.data import storage
from clustering.data.dataset import from_source
from clustering.data.generators import Recipe
from clustering.data.scene import Scene

SCENE = json.loads(storage.to_file(Scene(from_source(Recipe(n=9)))))
CAPS = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
"""


def refusal(code, *arguments):
    command = [sys.executable, "-c", CAPS * (sys.platform == "linux") + code, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode in (1, 2)
    assert done.stderr.count("\n") == 1
    return done.stderr


def command_refusal(*arguments):
    return refusal("import sys, clustering.cli as cli; sys.exit(cli.main())", *arguments)


def scene_file(**changes):
    return json.dumps(SCENE | changes).encode()


def flooded(piece):
    return scene_file(edits="here").replace(b'"here"', b"[" + piece * 30_000_000 + b"0]")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("wide.csv", lambda: b"1," * 10**6 + b"1\n" * 3, "columns"),
        ("long.csv", lambda: b"1,2\n" * (limits.ROWS + 1), "rows"),
        ("packed.gz", lambda: gzip.compress(b"1,2" + b" " * 2**24 + b"\n") * 200, "1,024 MB"),
        ("k.kstable", lambda: scene_file(settings={"k": 10**9}), "k must"),
        ("m.kstable", lambda: scene_file(settings={"size": 10**12}), "coreset size"),
        ("edits.kstable", lambda: scene_file(edits=[[[], []]] * 10**5), "20,000 edits"),
        ("lists.kstable", lambda: flooded(b"[],"), "more than a scene can"),
        ("numbers.kstable", lambda: flooded(b"1.5,"), "more than a scene can"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files(name, content, cause, tmp_path):
    (path := tmp_path / name).write_bytes(content())
    assert cause in command_refusal(path)
    path.unlink()


def test_the_command_line(tmp_path):
    with (path := tmp_path / "sparse.csv").open("wb") as file:
        file.truncate(10 * limits.FILE_BYTES)
    assert "300 MB" in command_refusal("inspect", path)
    assert "300 MB" in command_refusal(path)
    assert "200" in command_refusal("inspect", path, "-k", 10**9)


def test_links():
    document = SCENE | {"data": {"source": {"n": 10**11}, "standardize": False, "shown": 2}}
    link = base64.urlsafe_b64encode(zlib.compress(json.dumps(document).encode())).decode()
    code = """
import sys
from clustering.data.storage import from_link
try:
    from_link(sys.argv[1])
except ValueError as error:
    sys.exit(str(error))
"""
    assert "1,000,000" in refusal(code, link)
    assert "7,000" in refusal(code, "a" * 10**5)
