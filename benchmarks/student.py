"""A visitor who speaks Streamlit's protocol as a browser does, at almost no cost of its own."""

import asyncio
import json
import re
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Any
from urllib.request import ProxyHandler, build_opener

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from clustering.data.dataset import from_source
from clustering.data.generators import Recipe
from scripts.driver import link


class Student:
    """One tab, open on generated data."""

    def __init__(self, socket: ClientConnection, url: str, recipe: Recipe, query: str) -> None:
        self.socket, self.url, self.digest = socket, url, from_source(recipe).digest
        self.query, self.mailbox, self.session = query, "", ""
        self.deleted, self.faults, self.fetched = 0, 0, set[str]()

    async def ask(self, page: str, feeds: int, delete: bool = False) -> tuple[float, float]:
        """The time until so many pictures have come, and until the rest of the page has."""
        message = BackMsg()
        message.rerun_script.page_name, message.rerun_script.query_string = page, self.query
        if delete:
            self.deleted += 1
            queue = [{"type": "random", "workspace": "main", "number": self.deleted}]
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

    async def start(self, page: str, choices: Mapping[str, str]) -> None:
        """Open a page and make choices on it, by each control's key, without waiting for it."""
        message = BackMsg()
        message.rerun_script.page_name, message.rerun_script.query_string = page, self.query
        await self.socket.send(message.SerializeToString())
        for key, option in choices.items():
            control = None
            while control is None or not getattr(control, "id", "").endswith(f"-{key}"):
                element = ForwardMsg.FromString(await self.socket.recv(False)).delta.new_element
                kind = element.WhichOneof("type")
                control = getattr(element, kind) if kind else None
            state = message.rerun_script.widget_states.widgets.add(id=control.id)
            if kind == "selectbox":
                state.string_value = option
            else:
                state.string_array_value.data.append(option)
            await self.socket.send(message.SerializeToString())

    def _get(self, path: str) -> None:
        build_opener(ProxyHandler({})).open(f"{self.url}/kstable/{path}").read()

    def _keep(self, scene: str) -> None:
        self._get(f"kept/{self.session}/{scene}")

    def _fetch(self, token: str) -> None:
        self._get(f"arrays/{token}")
        self.fetched.add(token)


@asynccontextmanager
async def visiting(url: str, recipe: Recipe, **settings: Any) -> AsyncIterator[Student]:
    """A student, whose tab closes when the block ends."""
    address = url.replace("http", "ws") + "/_stcore/stream"
    options: Any = {"max_size": None, "max_queue": None, "proxy": None, "ping_interval": None}
    async with connect(address, **options) as socket:
        yield Student(socket, url, recipe, link(recipe, **settings).partition("?")[2])
