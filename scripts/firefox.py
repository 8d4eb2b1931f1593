"""Drives a stock Firefox over WebDriver BiDi.

Playwright needs its own build of Firefox, and its BiDi channel uses commands that ESR lacks.
"""

import json
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from websockets.sync.client import ClientConnection, connect

from scripts.driver import QUIET, QUIET_SECONDS

CONTROL = "\ue009"  # WebDriver's code for the key
_PATIENCE = 120  # seconds
_OFFLINE = {
    "network.dns.disabled": True,  # the app is reached by its address, and nothing else at all
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
}

Place = tuple[float, float]


class Tab:
    """The browser's one tab. `errors` gathers its uncaught exceptions."""

    def __init__(self, socket: ClientConnection) -> None:
        self._socket, self._sent = socket, 0
        self.errors: list[str] = []
        self._call("session.new", capabilities={})
        self._call("session.subscribe", events=["log.entryAdded"])
        self._context = self._call("browsingContext.create", type="tab")["context"]
        size = {"width": 1366, "height": 768}
        self._call("browsingContext.setViewport", context=self._context, viewport=size)

    def _call(self, method: str, **params: Any) -> Any:
        self._sent += 1
        self._socket.send(json.dumps({"id": self._sent, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(_PATIENCE))).get("id") != self._sent:
            if message.get("params", {}).get("type") == "javascript":
                self.errors.append(message["params"]["text"])
        if message["type"] == "error":
            raise RuntimeError(f"{method}: {message['message']}")
        return message["result"]

    def _act(self, kind: str, *actions: dict[str, Any]) -> None:
        source = {"type": kind, "id": kind, "actions": actions}
        self._call("input.performActions", context=self._context, actions=[source])
        self.settle()

    def open(self, url: str) -> None:
        """Go to one of the app's pages, and wait for it."""
        self._call("browsingContext.navigate", context=self._context, url=url, wait="complete")
        self.settle()

    def evaluate(self, expression: str) -> Any:
        """The value of a JavaScript expression, by way of JSON."""
        found = self._call(
            "script.evaluate",
            expression=f"(async () => JSON.stringify(await ({expression}) ?? null))()",
            target={"context": self._context},
            awaitPromise=True,
        )
        if found["type"] == "exception":
            raise RuntimeError(found["exceptionDetails"]["text"])
        return json.loads(found["result"]["value"])

    def settle(self) -> None:
        """Wait until the server has nothing more to send."""
        self.evaluate(f"({QUIET})({QUIET_SECONDS})")

    def board(self, expression: str) -> Any:
        """The value of a JavaScript expression in which `board` is the page's board."""
        return self.evaluate(
            f"(({{ board }}) => {expression})(document.querySelector('.ks-board'))"
        )

    def drag(self, *path: Place) -> None:
        """Drag the mouse along places in the window. With one place, it is a click."""
        first, *rest = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in path)
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self._act("pointer", first, down, *rest, up)

    def click(self, text: str) -> None:
        """Press the button or switch with that text."""
        box = self.evaluate(
            "[...document.querySelectorAll('button, label')]"
            f".find((each) => each.textContent === {json.dumps(text)}).getBoundingClientRect()"
        )
        self.drag((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2))

    def wheel(self, at: Place, pixels: int) -> None:
        """Scroll down, with the mouse at a place."""
        x, y = map(round, at)
        self._act("wheel", {"type": "scroll", "x": x, "y": y, "deltaX": 0, "deltaY": pixels})

    def press(self, *keys: str) -> None:
        """Hold keys down together."""
        downs = [{"type": "keyDown", "value": key} for key in keys]
        self._act("key", *downs, *({"type": "keyUp", "value": key} for key in reversed(keys)))


def _address(profile: Path, process: subprocess.Popen[bytes]) -> str:
    """Where Firefox listens, which it writes into its profile once it does."""
    note, deadline = profile / "WebDriverBiDiServer.json", time.monotonic() + _PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        try:
            return "ws://{ws_host}:{ws_port}/session".format_map(json.loads(note.read_bytes()))
        except FileNotFoundError, json.JSONDecodeError:
            time.sleep(0.05)
    raise RuntimeError("Firefox did not start")


@contextmanager
def firefox(program: str) -> Iterator[Tab]:
    """A headless Firefox with a new profile."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in _OFFLINE.items())
        Path(profile, "user.js").write_text("".join(lines), encoding="utf-8")
        options = ["--headless", "--no-remote", "--remote-debugging-port=0", "--profile", profile]
        with subprocess.Popen([program, *options], stdout=subprocess.DEVNULL) as process:
            try:
                with connect(_address(Path(profile), process), proxy=None) as socket:
                    yield Tab(socket)
            finally:
                process.terminate()
