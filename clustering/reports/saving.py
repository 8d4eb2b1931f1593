"""Writing files, so that each is the old one or the whole new one."""

import os
import secrets
import shutil
from pathlib import Path


def check_outputs(source: Path, paths: list[Path]) -> None:
    """Refuse, before any work, what could not be written or would destroy something."""

    def same(one: Path, other: Path) -> bool:
        if one.exists() and other.exists():
            return one.samefile(other)
        return os.path.realpath(one) == os.path.realpath(other)

    for place, path in enumerate(paths):
        if same(path, source):
            raise ValueError(f"Will not overwrite the input file {path}; choose another name.")
        if any(same(path, earlier) for earlier in paths[:place]):
            raise ValueError(f"Two outputs would both go to {path}; choose another name.")
        if path.is_dir():
            raise ValueError(f"Cannot write {path}: it is a folder.")
        if not path.parent.is_dir():
            raise ValueError(f"Cannot write {path}: there is no folder {path.parent}.")
        needed = [path] * path.exists() + [path.resolve().parent] * (not _is_device(path))
        if not all(os.access(each, os.W_OK) for each in needed):
            raise ValueError(f"Cannot write {path}: permission denied.")


def _is_device(path: Path) -> bool:
    """Whether it is a pipe or a terminal, which can only be written to, and not replaced."""
    return path.exists() and not path.is_file()


def write_whole(path: Path, content: bytes) -> None:
    """Write beside the file, and then put the result in its place. Raises ValueError."""
    target = path.resolve()  # a link stays a link
    draft = target.with_name(f".kstable-{secrets.token_hex(4)}.tmp")
    try:
        if _is_device(path):
            path.write_bytes(content)
            return
        try:
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:  # its reader has seen enough
        return
    except OSError as error:
        raise ValueError(f"Cannot write {path}: {error.strerror}.") from None
