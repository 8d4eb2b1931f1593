"""What the server does beside Streamlit: it serves the board's scripts and its large arrays, and
the scenes that a browser keeps."""

import ctypes
import json
import sys

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route
from streamlit import net_util

from clustering.reports.palette import OURS
from clustering.ui.board.transport import ARRAYS, STATIC
from clustering.ui.runtime import keeper
from clustering.ui.runtime.session import SESSIONS

ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">'
    f'<path d="M8 0l8 8-8 8-8-8z" fill="{OURS}"/></svg>'
)
_TYPES = {"js": "text/javascript", "css": "text/css"}
_M_ARENA_MAX = -8  # from glibc's malloc.h


def _respond(content: bytes | None, media_type: str, cache: str) -> Response:
    if content is None:
        return Response(status_code=404)
    # Naming an encoding keeps the gzip middleware from spending longer than it saves.
    headers = {"Cache-Control": cache, "Content-Encoding": "identity"}
    return Response(content, media_type=media_type, headers=headers)


async def _static(request: Request) -> Response:
    name = request.path_params["name"]  # a key of a dict, and never a path
    media_type = _TYPES.get(name.rpartition(".")[2], "")
    return _respond(STATIC.get(name), media_type, "public, max-age=31536000, immutable")


async def _array(request: Request) -> Response:
    content = ARRAYS.peek(request.path_params["token"])
    return _respond(content, "application/octet-stream", "no-store")


def _tip(request: Request) -> Response:
    names = request.path_params
    try:
        return JSONResponse(
            SESSIONS[names["session"]].tips[names["board"]](names["row"], names["id"])
        )
    except LookupError, OverflowError:
        return Response(status_code=404)


def _record(request: Request) -> Response:
    names = request.path_params
    try:
        if "part" in names:
            content = keeper.part(SESSIONS[names["session"]], names["id"], names["part"])
            return _respond(content, "application/octet-stream", "no-store")
        found = keeper.record(SESSIONS[names["session"]], names["id"])
    except KeyError:
        return Response(status_code=404)
    return _respond(json.dumps(found).encode(), "application/json", "no-store")


async def _take_back(request: Request) -> Response:
    """The body is read into memory, within a limit: a form's parser would spool it to disk."""
    if (visitor := SESSIONS.get(request.path_params["session"])) is None:
        return Response(status_code=404)
    body, most, ack = bytearray(), 2 * keeper.most_bytes(), request.query_params.get("ack")
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > most:
                raise ValueError("this kept scene is too large for this server")
        number = None if ack is None else int(ack)
        await run_in_threadpool(keeper.take_back, visitor, bytes(body), number)
    except ValueError as error:
        return PlainTextResponse(str(error), 422)
    except ClientDisconnect:
        return Response(status_code=400)
    return Response(status_code=204)


def routes() -> list[Route]:
    """The routes, under whatever base path the app has."""
    return [
        Route("/{base:path}kstable/board/{version}/{name}", _static),
        Route("/{base:path}kstable/arrays/{token}", _array),
        Route("/{base:path}kstable/tips/{session}/{board}/{row:int}/{id:int}", _tip),
        Route("/{base:path}kstable/kept/{session}/{id}/{part}", _record),
        Route("/{base:path}kstable/kept/{session}/{id}", _record),
        Route("/{base:path}kstable/kept/{session}", _take_back, methods=["POST"]),
    ]


def stay_offline() -> None:
    """Streamlit asks an outside service for this machine's address whenever a foreign page tries
    to connect, and no option turns that off."""
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def share_one_heap() -> None:
    """Every page run has a new thread. glibc spreads threads over many heaps, each of which keeps
    what a large job once used, so a busy server would keep growing."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_ARENA_MAX, 1)
