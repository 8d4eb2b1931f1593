"""How scripts and arrays reach the browser.

Streamlit resends a component's whole payload on every change. So a large array travels by its own
URL, which the browser fetches once, and the payload holds only a token that nobody can guess.
"""

import base64
import hmac
import secrets
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from clustering.engine.cache import Cache

STATIC = {path.name: path.read_bytes() for path in Path(__file__).with_name("static").glob("*.*")}
VERSION = sha256(b"".join(STATIC[name] for name in sorted(STATIC))).hexdigest()[:12]
ARRAYS = Cache(256 * 2**20, 1_000)

_INLINE_BYTES = 20_000
_SECRET = secrets.token_bytes(32)
_TYPES = {"f": "float32", "i": "int32", "u": "uint8", "b": "uint8"}


def pack(value: Any, inline: bool = False) -> Any:
    """The payload as JSON's types, with each array flattened into a reference."""
    if isinstance(value, dict):
        return {key: pack(item, inline) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [pack(item, inline) for item in value]
    if isinstance(value, np.generic):
        return value.item()
    if not isinstance(value, np.ndarray):
        return value
    kind = _TYPES[value.dtype.kind]
    with np.errstate(over="ignore"):
        array = np.ascontiguousarray(value, kind).ravel()
    if inline or array.nbytes <= _INLINE_BYTES:
        return {"$array": kind, "base64": base64.b64encode(array.data).decode()}
    token = hmac.digest(_SECRET, array.data, "sha256").hex()[:40]
    ARRAYS.get(token, array.tobytes)
    return {"$array": kind, "token": token}
