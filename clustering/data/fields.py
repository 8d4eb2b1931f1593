"""The check on a number that may have come from a widget, a link or a file."""

from typing import Any


def require(name: str, value: Any, kind: type, least: float, most: float) -> None:
    """Raise ValueError unless the value is an int (or, if `kind` allows, a float) in range."""
    if type(value) not in (int, kind) or not least <= value <= most:
        sort = "a whole number" if kind is int else "a number"
        raise ValueError(f"{name} must be {sort} from {least:,} to {most:,}, not {value!r:.40}")
