"""A class on one server, on loopback. Each visitor speaks Streamlit's protocol as a browser does,
on data of its own, and one more keeps the server busy with 1,000,000 rows."""

import asyncio
import json
import random
import re
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.timing import Row
from clustering.data.dataset import from_source
from clustering.data.generators import Recipe
from scripts.driver import Server, link, serve

Times = dict[str, list[tuple[float, float]]]

_VISITORS, _SECONDS = 30, 480
_THINKING = (1.0, 3.0)  # seconds between clicks
_WATCHING = 8.0  # playback, which needs nothing from the server


class _Student:
    def __init__(self, socket: ClientConnection, url: str, recipe: Recipe) -> None:
        self.socket, self.url, self.digest = socket, url, from_source(recipe).digest
        self.query, self.mailbox, self.session = link(recipe).partition("?")[2], "", ""
        self.deleted, self.faults, self.fetched = 0, 0, set[str]()

    async def ask(self, page: str, feeds: int, delete: bool = False) -> tuple[float, float]:
        """The time until so many pictures have come, and until the rest of the page has."""
        message = BackMsg()
        message.rerun_script.page_name, message.rerun_script.query_string = page, self.query
        if delete:
            self.deleted += 1
            queue = [{"type": "random", "desk": "main", "number": self.deleted}]
            state = json.dumps({"events": {"session": self.session, "queue": queue}})
            message.rerun_script.widget_states.widgets.add(id=self.mailbox, json_value=state)
        start, shown = time.perf_counter(), 0.0
        await self.socket.send(message.SerializeToString())
        while not (reply := ForwardMsg.FromString(await self.socket.recv(False))).HasField(
            "script_finished"
        ):
            element = reply.delta.new_element
            self.faults += element.HasField("exception") or 'role="alert"' in element.html.body
            if not (text := element.bidi_component.json):
                continue
            for token in set(re.findall(r'"token": "(\w+)"', text)) - self.fetched:
                await asyncio.to_thread(self._fetch, token)
            payload = json.loads(text)
            if payload["kind"] == "mailbox":
                self.mailbox, self.session = element.bidi_component.id, payload["session"]
                scene = payload["scenes"][-1]["id"]  # a browser fetches it without waiting
                asyncio.get_running_loop().run_in_executor(None, self._keep, scene)
            elif payload["kind"] == "board":
                self.faults += payload["data"] != self.digest or payload["ack"] != self.deleted
            elif payload["kind"] == "feed" and payload["order"] == feeds:
                shown = time.perf_counter() - start
        self.faults += not shown
        return shown, time.perf_counter() - start

    def _get(self, path: str) -> None:
        build_opener(ProxyHandler({})).open(f"{self.url}/kstable/{path}").read()

    def _keep(self, scene: str) -> None:
        self._get(f"kept/{self.session}/{scene}")

    def _fetch(self, token: str) -> None:
        self._get(f"arrays/{token}")
        self.fetched.add(token)


async def _attend(url: str, number: int, end: float, times: Times) -> int:
    rng, hog = random.Random(number), number == _VISITORS
    address = url.replace("http", "ws") + "/_stcore/stream"
    await asyncio.sleep(rng.uniform(0, 10))
    async with connect(address, max_size=None, proxy=None, ping_interval=None) as socket:
        student = _Student(socket, url, Recipe(n=10**6 if hog else 3_000, groups=8, seed=number))
        await student.ask("", 2)
        while time.monotonic() < end:
            if hog:
                await student.ask("", 2, delete=True)
                await student.ask("inspect", 1)
                continue
            for _ in range(rng.randint(4, 12)):
                await asyncio.sleep(rng.uniform(*_THINKING))
                times["a deletion"].append(await student.ask("", 2, delete=True))
            times["a new stream"].append(await student.ask("stream", 1))
            await asyncio.sleep(_WATCHING)
        return student.faults


async def _class(server: Server, times: Times, memory: list[float]) -> int:
    end = time.monotonic() + _SECONDS
    everyone = asyncio.gather(*(_attend(server.url, n, end, times) for n in range(_VISITORS + 1)))
    while time.monotonic() < end:
        memory.append(psutil.Process(server.pid).memory_info().rss / 1e6)
        await asyncio.sleep(1)
    return sum(await everyone)


def run(_: Path | None) -> Iterator[Row]:
    """All rows of the table."""
    times: Times = {"a deletion": [], "a new stream": []}
    memory: list[float] = []
    with serve() as server:
        faults = asyncio.run(_class(server, times, memory)) + server.log().count("Traceback")
    yield Row("Errors, lost edits, or pictures of another's data", faults, target=0, unit="")
    for what, found in times.items():
        for until, waits in zip(("its pictures", "all figures"), np.transpose(found), strict=True):
            yield Row(f"From {what} to {until}, median of {len(waits):,}", float(np.median(waits)))
            yield Row("… 95th percentile", float(np.quantile(waits, 0.95)))
    for number, part in enumerate(np.array_split(memory, 4), 1):
        yield Row(f"The server's peak memory in quarter {number}", float(part.max()), unit="MB")
