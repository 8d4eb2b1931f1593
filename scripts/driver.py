"""Starts the app on loopback and drives it in Chromium, for tests, benchmarks and the animation."""

import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Locator, Page, sync_playwright

from clustering.data import storage
from clustering.data.dataset import from_source
from clustering.data.generators import Recipe
from clustering.data.scene import Scene, Settings
from scripts.chromium import find_chromium

ROOT = Path(__file__).parents[1]
APP = (sys.executable, "-m", "clustering")
_FLAGS = (
    "--disable-background-networking --disable-component-update --disable-sync --disable-quic "
    "--no-first-run --enable-unsafe-swiftshader"
)
QUIET_SECONDS = 0.3  # with nothing happening, before a page counts as finished
QUIET = """(seconds) => new Promise((resolve) => {
  let since = performance.now();
  const check = () => {
    const boards = [...document.querySelectorAll(".ks-board")];
    const done = document.querySelector('[data-test-script-state="notRunning"]')
      && boards.length === document.querySelectorAll('[class*="st-key-board-"]').length
      && document.querySelector(".ks-data") && boards.every((b) => b.dataset.settled === "true");
    if (!done) since = performance.now();
    if (performance.now() - since > 1000 * seconds) resolve(true);
    else setTimeout(check, 10);
  };
  check();
})"""


@dataclass(frozen=True)
class Server:
    """A running server."""

    url: str
    pid: int
    output: Path

    def log(self) -> str:
        """All that it has printed."""
        return self.output.read_text(encoding="utf-8", errors="replace")


@contextmanager
def serve(command: Sequence[str] = APP, cwd: Path = ROOT) -> Iterator[Server]:
    """Run a Streamlit command on a free port, from when it listens until the block ends."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
    options += ["--browser.gatherUsageStats=false", "--logger.enableRich=false"]
    with (
        # Not a temporary file: Windows lets nobody else open one while it is open.
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        (output := Path(folder, "server.log")).open("wb") as log,
        subprocess.Popen([*command, *options], cwd=cwd, stdout=log, stderr=log) as process,
    ):
        server = Server(f"http://127.0.0.1:{port}", process.pid, output)
        try:
            while not listens(port):
                if process.poll() is not None:
                    raise RuntimeError(f"the server stopped: {server.log()}")
                time.sleep(0.01)
            yield server
        finally:
            process.kill()


def listens(port: int) -> bool:
    """Whether anything accepts connections at a port on loopback."""
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def chromium() -> Iterator[Browser]:
    """A headless browser. It is an error if there is none."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=_FLAGS.split())


def link(recipe: Recipe, page: str = "", **settings: Any) -> str:
    """The address of a page on generated data."""
    return f"/{page}?scene={storage.to_link(Scene(from_source(recipe), Settings(**settings)))}"


class Visitor:
    """One browser tab with a session of its own."""

    def __init__(self, browser: Browser, url: str, **options: Any) -> None:
        options.setdefault("viewport", {"width": 1366, "height": 768})
        self.page: Page = browser.new_context(**options).new_page()
        self.errors: list[str] = []
        self.requests: list[str] = []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.goto(url)

    def settle(self) -> Visitor:
        """Wait until the server has nothing more to send."""
        self.page.wait_for_function(QUIET, arg=QUIET_SECONDS, timeout=300_000)
        return self

    def control(self, text: str) -> Locator:
        """The visible button, link, tab or switch with that text."""
        return self.page.get_by_text(text, exact=True).filter(visible=True).first

    def click(self, text: str) -> None:
        """Press a control, and wait for the answer."""
        self.control(text).click()
        self.settle()

    def choose(self, label: str, option: str) -> None:
        """Pick from a drop-down list."""
        self.page.get_by_role("combobox", name=label).first.click()
        self.page.get_by_role("option", name=option, exact=True).click()
        self.settle()

    def upload(self, name: str, content: bytes | Path) -> None:
        """Drop a file on the page's last drop zone."""
        with self.page.expect_response(lambda response: "upload_file" in response.url):
            file: Any = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
            file = content if isinstance(content, Path) else file
            self.page.locator("input[type=file]").last.set_input_files(file)
        self.settle()

    def download(self, text: str) -> bytes:
        """The file that a control saves."""
        with self.page.expect_download() as saved:
            self.control(text).click()
        return saved.value.path().read_bytes()

    def board(self, expression: str) -> Any:
        """The value of a JavaScript expression in which `board` is the page's board."""
        return self.page.locator(".ks-board").evaluate(f"({{ board }}) => {expression}")

    def place(self, row: int) -> tuple[float, float]:
        """Where a row is in the window, on the left panel."""
        x, y, _ = self.board(f"board.view.project(board.cloud.at({row}))")
        left, top = self.board(
            "(({x, y}) => [x, y])(board.panels[0].canvas.getBoundingClientRect())"
        )
        return left + x, top + y

    def drag(self, *path: tuple[float, float]) -> None:
        """Drag the pointer along places in the window."""
        mouse = self.page.mouse
        mouse.move(*path[0])
        mouse.down()
        for place in path[1:]:
            mouse.move(*place, steps=4)
        mouse.up()
        self.settle()
