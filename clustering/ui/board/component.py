"""Mounts the board, its feeds, its buttons and the mailbox, all as one Streamlit component."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import streamlit as st

from clustering.data.workspace import Workspace
from clustering.ui.board.payloads import Payload
from clustering.ui.board.transport import VERSION, pack
from clustering.ui.runtime import keeper, session
from clustering.ui.widgets import words

MAILBOX = "mailbox"
# The page's first address shows any prefix that a proxy strips before the server sees it.
_LOADER = """export default (c) => {
  const page = performance.getEntriesByType("navigation")[0]?.name ?? location.href;
  const failed = () => c.parentElement.replaceChildren("The picture's scripts did not load.");
  import(new URL(c.data.home, page)).then((main) => main.receive(c), failed);
}"""


def _mount(key: str, data: Payload, **options: Any) -> None:
    common = {"home": f"kstable/board/{VERSION}/main.js", "session": session.current().id}
    # A registry belongs to a runtime, and registering the same definition again is harmless.
    component = st.components.v2.component("kstable", js=_LOADER, isolate_styles=False)
    component(key=key, data=pack(data) | common, **options)


def mailbox(address: dict[str, str] | None, waiting: bool) -> None:
    """Acknowledge the browser's events, tell it what to keep, and set the address's parameters.

    A server that is `waiting` shows nothing until the browser has answered.
    """
    visitor = session.current()
    data = {"kind": "mailbox", "ack": visitor.ack, "address": address, "waiting": waiting}
    data |= keeper.offer(visitor) | {"frame": next(visitor.frames)}
    with st.container(key="unseen-mailbox"):
        _mount(MAILBOX, data, on_events_change=lambda: None)


def recent_scenes() -> None:
    """The list of the scenes that the browser has kept."""
    _mount("recent", {"kind": "recent"})


@dataclass(frozen=True)
class Action:
    """A button that reports an event, `repeat` times over."""

    type: str
    label: str
    hint: str = ""
    enabled: bool = True
    primary: bool = False
    repeat: int = 1


def buttons(name: str, workspace: Workspace, actions: Sequence[Action]) -> None:
    """A row of buttons that lose no press, however quick."""
    listed = [{**asdict(action), "id": f"{action.type}-{action.repeat}"} for action in actions]
    data = {"kind": "buttons", "name": name, "workspace": workspace.name, "actions": listed}
    _mount(f"buttons-{name}", data, width="content")


class Board:
    """Draws its points at once. Results follow, each as soon as it is known.

    What a tooltip says of a row is worked out here too, when the browser asks for it.
    """

    def __init__(self, name: str, workspace: Workspace, base: Payload) -> None:
        self._common = {"name": name, "frame": next(session.current().frames)}
        own = {"kind": "board", "workspace": workspace.name, "ack": session.current().ack}
        name_of, self._tip = base["name_of"], lambda row: ""
        session.current().tips = {name: lambda row, id: [name_of(id), self._tip(row)]}
        _mount(f"board-{name}", base | {"name_of": None} | own | self._common)
        self._feeds, self._count = st.container(key=f"unseen-{name}"), 0

    def fail(self, cause: str) -> None:
        """Say why there will be no result."""
        self.feed(panel=0, state={"message": words.sentence(cause)})

    def feed(self, **parts: Any) -> None:
        """Send a `heat` for the rows, a `film` to play, or a `panel`'s new `state`."""
        self._count += 1
        if "heat" in parts:
            self._tip = parts["heat"].pop("tip")
        data = {"kind": "feed", "order": self._count, **parts, **self._common}
        with self._feeds:
            _mount(f"feed-{self._common['name']}-{self._count}", data)

    def show(self, state: Payload, panel: int = 0) -> None:
        """Give a panel its picture."""
        self.feed(panel=panel, state=state)
