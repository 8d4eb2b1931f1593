"""The manual's examples run, and its links lead somewhere."""

import doctest
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def test_the_python_examples():
    found = doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False, encoding="utf-8")
    assert found.failed == 0 < found.attempted


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda p: p.name
)
def test_links_and_paths_exist(page):
    text = page.read_text(encoding="utf-8")
    places = [page.parent / link for link in re.findall(r"\]\(([^)#:]+)[#)]", text)]
    code = re.findall(
        r"`((?:core|methods|measures|inspection|reports|engine|server|data|ui)/[\w/.]*)`", text
    )
    assert [p for p in places + [ROOT / "clustering" / c for c in code] if not p.exists()] == []
