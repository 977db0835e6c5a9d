"""Writing a file that holds a secret."""

import os
import stat
from contextlib import suppress
from pathlib import Path


def write_private(path: Path, text: str, mode: int = 0o600) -> None:
    """Whole or not at all, and by default readable by its owner alone.

    A file that it replaces passes on its owner, and its group's right to read, or a service that runs as another
    user would be locked out.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, mode), "w") as file:
        with suppress(FileNotFoundError, PermissionError):
            before = path.stat()
            os.fchown(file.fileno(), before.st_uid, before.st_gid)
            os.fchmod(file.fileno(), mode | before.st_mode & stat.S_IRGRP)
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
