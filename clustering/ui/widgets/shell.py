"""What surrounds every page: its heading, the data's name, saving and loading, and the address."""

from collections.abc import Mapping
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from clustering.data import storage
from clustering.data.scene import Scene
from clustering.engine import catalog
from clustering.engine.cache import NOTES
from clustering.engine.catalog import checked
from clustering.engine.opening import opening_scene
from clustering.methods.interface import Method
from clustering.ui.board.component import MAILBOX, mailbox, recent_scenes
from clustering.ui.runtime import gestures, session
from clustering.ui.widgets import controls, words
from clustering.wording import short

_COOKIE = "kstable-kept"  # only a hint that the browser has kept something
_STYLE = f"<style>{Path(__file__).with_name('page.css').read_text(encoding='utf-8')}</style>"


def _link(scene: Scene) -> str | None:
    data = scene.data
    key = ("link", scene.digest, scene.settings, data.source)
    return NOTES.get(key, lambda: storage.to_link(scene) or "") or None


def begin(page: str) -> None:
    """Act on the browser's events, and bring the address bar and what it keeps up to date."""
    st.html(_STYLE)
    visitor, mail = session.current(), st.session_state.get(MAILBOX, {}).get("events")
    gestures.take(mail)
    if not visitor.greeted and (mail or _COOKIE in st.context.cookies):
        mailbox(None, waiting=True)
        text("Opening your scene…")
        st.stop()
    visitor.controls = {
        key: st.session_state.get(key, old) for key, old in visitor.controls.items()
    }
    scene, start = session.workspace().scene, opening_scene()
    address = {"step": str(visitor.step + 1)} if page == "lesson" else {}
    if (scene.digest, scene.settings) != (start.digest, start.settings) and (link := _link(scene)):
        address["scene"] = link
    mailbox(address, waiting=False)
    if catalog.own():
        with st.container(key="unseen-watch"):
            _reload_on_save([catalog.method(scene, name) for name in catalog.own()])


@st.fragment(run_every=1)
def _reload_on_save(shown: list[Method]) -> None:
    """Draw the page again once a method's file has changed."""
    if shown != [catalog.method(opening_scene(), name) for name in catalog.own()]:
        st.rerun()


def text(content: str, style: str = "ks-small-print") -> None:
    """Show text that may be the user's, exactly as it is."""
    role = ' role="alert"' if style == "ks-notice" else ""
    st.html(f'<div class="{style}"{role}>{escape(content)}</div>')


def notice(cause: str) -> None:
    """Say why something was refused."""
    text(words.sentence(cause), "ks-notice")


def apologize(_: Exception) -> bool:
    """Stand in for a traceback, which goes to the server's log."""
    notice("something went wrong in drawing this page; your scene is as you left it")
    return True


class Heading:
    """The top of a page. Its finding may be known only later, and can be stated more than once."""

    def __init__(self, scene: Scene | None = None, terms: Mapping[str, str] = words.TERMS) -> None:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center", key="title"):
            self._slot: DeltaGenerator = st.container()
            self._label: DeltaGenerator = st.container(width="content")
            self._saving, self._named = _scene_menu(), 0
            menu = controls.popover("Terms", "terms")
            if menu.open:
                menu.markdown("\n\n".join(f"**{term}.** {says}" for term, says in terms.items()))
        self.name(scene or session.workspace().scene)
        visitor = session.current()
        with st.container(key="notice" if visitor.notice else "unseen-notice"):
            if visitor.notice:
                notice(visitor.notice)
        visitor.notice = ""

    def name(self, scene: Scene) -> None:
        """Name the data in use."""
        data, details = scene.data, [words.count(int(scene.live().sum()), "row")]
        if data.standardize:
            details.append("standardized")
        if data.space.axes is not None:
            details.append(f"{len(data.columns)} columns through PCA")
        if scene is session.workspace().scene and data.source is not None and not _link(scene):
            details.append("too large for a link: save the scene")
        line = (
            f'<div class="ks-data"><b>{escape(short(data.name, 80))}</b>{", ".join(details)}</div>'
        )
        self._label = self._label.html(line, width="content")
        if self._saving:
            self._named += 1
            with self._saving.container():
                _saving(scene, f"save-{self._named}")

    def say(self, finding: str, lead: str = "") -> None:
        """State the page's finding, and a sentence under it."""
        under = f'<p class="ks-lead">{escape(lead)}</p>' if lead else ""
        self._slot = self._slot.html(f'<h1 class="ks-h1">{escape(finding)}</h1>{under}')


def _load() -> None:
    if upload := st.session_state["scene-file"]:
        session.workspace().open(checked(storage.from_file(upload.getvalue())))


def _saving(scene: Scene, key: str) -> None:
    """The ways to pass on the scene that is on screen."""
    if scene.data.source is None:
        st.markdown("Your own data never goes into a link. To pass it on, save it as a file.")
    elif not (link := _link(scene)):
        st.markdown("This scene has too many edits to fit in a link. Save it as a file.")
    elif scene is session.workspace().scene:
        st.markdown("**The address bar holds this scene**, edits included. Copy it to share it.")
    else:
        st.markdown(f"This is an example, not your own scene. [This link](?scene={link}) holds it.")
    content: Any = partial(storage.to_file, scene)
    try:
        if not storage.surely_fits_a_file(scene):
            content = storage.to_file(scene)
    except ValueError as error:
        return notice(f"{error}; leave out some of its columns")
    name = f"scene{storage.SUFFIX}"
    st.download_button("Save the scene", content, name, key=key, type="primary", on_click="ignore")


def _scene_menu() -> DeltaGenerator | None:
    """The menu, and while it is open the place in it for saving."""
    menu = controls.popover("Scene", "scene-menu")
    if not menu.open:
        return None
    with menu, st.container(width=420):
        saving = st.empty()
        st.file_uploader(
            "Open a saved scene", key="scene-file", on_change=session.attempt, args=(_load,)
        )
        go_back("back-in-menu")
        recent_scenes()
    return saving


def go_back(key: str) -> None:
    """A button that undoes the last change of data."""
    workspace = session.workspace()
    if previous := workspace.previous:
        label, hint = "Go back to the previous data", words.literal(short(previous.scene.data.name))
        st.button(label, key, hint, on_click=workspace.resume, args=(previous,))
