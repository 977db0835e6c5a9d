"""Who the player is at each server. A secret is never shown to a second server, which could then pass as them."""

import json
import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import typer

from tapete_commands.output import Failure

_VERSION = 1


def device_secret(address: str) -> str:
    """Made the first time. A file that cannot be read is left as it is, since coins hang on it."""
    path = Path(typer.get_app_dir("tapete")) / "devices" / f"{quote(address, safe='')}.json"
    if not path.exists():
        _create(path)
    with suppress(ValueError, KeyError, TypeError):
        kept = json.loads(path.read_bytes())
        if kept["version"] != _VERSION:
            raise Failure(f"{path} is from another version of Tapete. Upgrade, or move it away.")
        if isinstance(secret := kept["device_secret"], str) and secret:
            return secret
    raise Failure(f"{path} is damaged. Restore it, or move it away to start as a new player.")


def _create(path: Path) -> None:
    """Whole or not at all, for the user's eyes only, and never over one that another terminal has just made."""
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        json.dump({"version": _VERSION, "device_secret": secrets.token_urlsafe(32)}, draft)
        draft.flush()
        os.fsync(draft.fileno())
        with suppress(FileExistsError):
            os.link(draft.name, path)
