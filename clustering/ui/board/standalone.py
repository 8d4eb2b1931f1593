"""A board and its film as one HTML file that plays offline."""

import base64
import json
from html import escape
from pathlib import Path
from string import Template

from clustering.ui.board.payloads import Payload
from clustering.ui.board.transport import STATIC, pack


def standalone(title: str, lead: str, base: Payload, film: Payload) -> bytes:
    """The page. It holds the board's own scripts, and may load nothing."""
    modules = {
        f"kstable/{name}": "data:text/javascript;charset=utf-8;base64,"
        + base64.b64encode(code.replace(b'from "./', b'from "kstable/')).decode()
        for name, code in STATIC.items()
        if name.endswith(".js")
    }
    payloads = pack(
        [base | {"frame": 0, "ack": 0, "name_of": None}, {"frame": 0, "film": film}], inline=True
    )
    page = Template(Path(__file__).with_name("standalone.html").read_text(encoding="utf-8"))
    return page.substitute(
        title=escape(title),
        lead=escape(lead),
        style=STATIC["board.css"].decode(),
        payloads=json.dumps(payloads).replace("<", "\\u003c"),
        modules=json.dumps({"imports": modules}),
    ).encode()
