"""What the server does beside Streamlit: it serves the board's scripts and its large arrays."""

import ctypes
import sys

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from streamlit import net_util

from clustering.reports.palette import OURS
from clustering.ui.board.transport import ARRAYS, STATIC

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


def routes() -> list[Route]:
    """The routes, under whatever base path the app has."""
    return [
        Route("/{base:path}kstable/board/{version}/{name}", _static),
        Route("/{base:path}kstable/arrays/{token}", _array),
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
