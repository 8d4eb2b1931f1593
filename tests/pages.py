"""Runs a page's script without a browser."""

import re
from pathlib import Path

from streamlit.testing.v1 import AppTest

from clustering.data.history import History
from clustering.ui.runtime.session import MAIN, Session, Workspace

PAGES = Path(__file__).parents[1] / "pages"


def _script():
    import runpy
    from unittest.mock import patch

    import streamlit as st

    from clustering.ui.widgets import shell
    from tests.pages import PAGES

    page = st.session_state["page"]
    shell.begin(page)
    with patch("streamlit.page_link"):  # there is no navigation to link into
        st.session_state["facts"] = runpy.run_path(str(PAGES / f"{page}.py")).get("facts")


class App:
    def __init__(self, scene):
        self.workspace = Workspace(MAIN, History(scene))
        self.session = Session({MAIN: self.workspace})
        self.test = AppTest.from_function(_script, default_timeout=120)
        self.test.session_state["kstable"] = self.session

    def show(self, page, controls=()):
        """Runs the page, and returns all its text, which must hold no NaN."""
        for key, value in {"page": page, **dict(controls)}.items():
            self.test.session_state[key] = value
        self.test._run()  # `run` would send back the widgets' old values
        assert not self.test.exception, self.test.exception[0].stack_trace
        parts = [each.value for each in (*self.test.markdown, *self.test.caption)]
        text = " ".join(parts + [each.proto.body for each in self.test.get("html")])
        assert not re.search(r"\b(nan|inf)\b", text), text
        for component in self.test.get("bidi_component"):
            assert not re.search(r"[ \[-](NaN|Infinity)", str(component.proto)), page
        return text
