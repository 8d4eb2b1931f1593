"""Mounts the board, its feeds, its buttons and the mailbox, all as one Streamlit component."""

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import streamlit as st

from clustering.ui.board.payloads import Payload
from clustering.ui.board.transport import VERSION, pack
from clustering.ui.runtime import session

MAILBOX = "mailbox"
_LOADER = (
    "export default (c) => void import(location.origin + c.data.home).then((m) => m.receive(c))"
)


def _mount(key: str, data: Payload, **options: Any) -> None:
    prefix = "/" + st.get_option("server.baseUrlPath").strip("/")
    home = f"{prefix.rstrip('/')}/kstable/board/{VERSION}/main.js"
    # A registry belongs to a runtime, and registering the same definition again is harmless.
    component = st.components.v2.component("kstable", js=_LOADER, isolate_styles=False)
    component(key=key, data={**pack(data), "home": home}, **options)


def _now() -> int:
    return time.monotonic_ns() // 1_000


def mailbox(ack: int, address: dict[str, str]) -> None:
    """Acknowledge the browser's events up to a number, and set the address bar's parameters."""
    with st.container(key="unseen-mailbox"):
        data = {"kind": "mailbox", "ack": ack, "address": address, "frame": _now()}
        _mount(MAILBOX, data, on_events_change=lambda: None)


@dataclass(frozen=True)
class Action:
    """A button that reports an event, `repeat` times over."""

    type: str
    label: str
    hint: str = ""
    enabled: bool = True
    primary: bool = False
    repeat: int = 1


def buttons(name: str, workspace: session.Workspace, actions: Sequence[Action]) -> None:
    """A row of buttons that lose no press, however quick."""
    listed = [{**asdict(action), "id": f"{action.type}-{action.repeat}"} for action in actions]
    data = {"kind": "buttons", "name": name, "desk": workspace.name, "actions": listed}
    _mount(f"buttons-{name}", data, width="content")


class Board:
    """Draws its points at once. Results follow, each as soon as it is known."""

    def __init__(self, name: str, workspace: session.Workspace, base: Payload) -> None:
        self._common = {"name": name, "frame": _now()}
        own = {"kind": "board", "desk": workspace.name, "ack": session.current().ack}
        _mount(f"board-{name}", base | own | self._common)
        self._feeds, self._count = st.container(key=f"unseen-{name}"), 0

    def feed(self, **parts: Any) -> None:
        """Send a `heat` for the rows, a `film` to play, or a `panel`'s new `state`."""
        self._count += 1
        data = {"kind": "feed", "order": self._count, **parts, **self._common}
        with self._feeds:
            _mount(f"feed-{self._common['name']}-{self._count}", data)

    def show(self, state: Payload, panel: int = 0) -> None:
        """Give a panel its picture."""
        self.feed(panel=panel, state=state)
