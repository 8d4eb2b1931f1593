"""`run.py` sets up what it needs once, and only with a Python that will do."""

import ast
import sys
from pathlib import Path

import pytest

import run


@pytest.fixture
def installs(tmp_path, monkeypatch):
    """Records what `run.install` does to a .venv of its own, without doing it."""
    done, venv = [], tmp_path / ".venv"

    def create(folder, **_):
        done.append("venv")
        folder.mkdir(exist_ok=True)
        for path in folder.iterdir():
            path.unlink()
        (folder / "pyvenv.cfg").write_text(f"version = {sys.version.split()[0]}\n")

    monkeypatch.setattr(run, "VENV", venv)
    monkeypatch.setattr(run.venv, "create", create)
    monkeypatch.setattr(run.shutil, "which", lambda *_, **__: venv.exists())
    monkeypatch.setattr(run, "call", lambda *command: done.append(command[-1]))
    return done


def test_two_files_of_one_name_are_each_installed_once(installs):
    for name in 2 * ["requirements.txt", "benchmarks/requirements.txt"]:
        run.install(name)
    assert installs == ["venv", "requirements.txt", "benchmarks/requirements.txt"]


def test_a_venv_that_another_python_made_is_made_anew(installs):
    run.install("requirements.txt")
    (run.VENV / "pyvenv.cfg").write_text("version = 3.11.7\n")
    run.install("requirements.txt")
    assert installs == 2 * ["venv", "requirements.txt"]


@pytest.mark.parametrize("name", ["run.py", "scripts/chromium.py"])
def test_an_old_python_can_read_as_far_as_the_check(name):
    assert ast.parse((run.ROOT / name).read_text("utf-8"), feature_version=(3, 7)).body


def test_the_project_names_one_version():
    version = ".".join(map(str, run.NEEDED))
    assert Path(run.ROOT, ".python-version").read_text() == f"{version}\n"
    assert f'requires-python = ">={version}"' in (run.ROOT / "pyproject.toml").read_text("utf-8")
