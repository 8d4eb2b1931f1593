"""Runs a page's script without a browser."""

import base64
import io
import json
import re
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from streamlit.testing.v1 import AppTest

from clustering.data.dataset import Dataset
from clustering.data.history import History
from clustering.data.scene import Scene, Settings
from clustering.data.workspace import Workspace
from clustering.ui.board.transport import ARRAYS
from clustering.ui.runtime.session import MAIN, Session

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


def scene_of(points, standardize=False, **settings):
    n, d = points.shape
    data = Dataset("test", points, tuple("abcde"[:d]), np.arange(n), n, standardize)
    return Scene(data, Settings(**{"k": 3, "size": 12} | settings))


class App:
    def __init__(self, scene):
        self.workspace = Workspace(MAIN, History(scene))
        self.session = Session({MAIN: self.workspace}, greeted=True)
        self.downloads = {}
        self.test = AppTest.from_function(_script, default_timeout=120)
        self.test.session_state["kstable"] = self.session

    def show(self, page, controls=()):
        """Runs the page, and returns all its text, which must hold no NaN."""
        for key, value in {"page": page, **dict(controls)}.items():
            self.test.session_state[key] = value
        self.downloads.clear()
        with patch("clustering.ui.widgets.charts.download", self._offer):
            self.test._run()  # `run` would send back the widgets' old values
        assert not self.test.exception, self.test.exception[0].stack_trace
        parts = [each.value for each in (*self.test.markdown, *self.test.caption)]
        parts += [
            each.proto.body for each in self.test.get("html") if "<style" not in each.proto.body
        ]
        text = " ".join(parts)
        assert not re.search(r"\b(nan|inf)\b", text), text
        for component in self.test.get("bidi_component"):
            assert not re.search(r"[ \[-](NaN|Infinity)", str(component.proto)), page
        return text

    def _offer(self, label, content, name, *_, **__):
        self.downloads[name] = content

    def table(self, name):
        """A CSV download of the last page."""
        return pd.read_csv(io.BytesIO(self.downloads[name]()))

    def tip(self, row):
        """What the tooltip says of a row's figure."""
        (tell,) = self.session.tips.values()
        return tell(row, row)[1]

    def sent(self, part):
        """That part of every payload that the last page sent to its boards."""
        texts = (each.proto.json for each in self.test.get("bidi_component"))
        payloads = (json.loads(text, object_hook=_unpack) for text in texts)
        return [payload[part] for payload in payloads if part in payload]

    def states(self):
        """What each panel shows in the end."""
        return dict(zip(self.sent("panel"), self.sent("state"), strict=True))


def _unpack(value):
    if "$array" not in value:
        return value
    content = ARRAYS.peek(value["token"]) if "token" in value else base64.b64decode(value["base64"])
    return np.frombuffer(content, value["$array"])
