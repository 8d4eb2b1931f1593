"""The board: the one picture component. Python works everything out; `static/` draws it."""
