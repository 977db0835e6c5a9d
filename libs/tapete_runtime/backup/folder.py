"""A backup: a folder with a copy of the stores, and a manifest that is written last."""

import hashlib
import json
import os
import shutil
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Literal

from tapete_log.record import Record
from tapete_runtime.auth.keys import Keys
from tapete_runtime.backup.postgres_stores import PostgresStores
from tapete_runtime.backup.sqlite_stores import SqliteStores
from tapete_runtime.clock import moment, now_ms
from tapete_runtime.config.errors import SetupError
from tapete_runtime.config.settings import Settings
from tapete_runtime.db.restore_guard import RESTORE
from tapete_runtime.rpc.fields import checked_why

MANIFEST = "manifest.json"
KEYS = "keys.json"


class Manifest(Record):
    format: Literal[1]
    version: str
    """Of the Tapete that took it."""
    taken_at: int
    store: Literal["sqlite", "postgresql"]
    namespace: str
    key_ids: list[str]
    """Without these keys, the seals in it could not be checked."""
    files: dict[str, str]
    """The SHA-256 of each."""


def stores_of(settings: Settings) -> PostgresStores | SqliteStores:
    return PostgresStores(settings) if settings.database_url else SqliteStores(settings.data)


def take_backup(settings: Settings, folder: Path) -> Manifest:
    stores = stores_of(settings)
    if folder.exists() and any(folder.iterdir()):
        raise SetupError(f"{folder} is not empty. Choose a new folder.")
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    taken_at = now_ms()
    try:
        for name in (*stores.files, *([KEYS] if settings.keys is None else [])):
            (folder / name).touch(0o600)
        stores.copy_to(folder)
        keys = Keys(settings.keys_file)
        if settings.keys is None:  # they are part of the data folder, and the operator keeps no copy
            shutil.copyfile(keys.path, folder / KEYS)
        manifest = Manifest(
            format=1,
            version=version("tapete"),
            taken_at=taken_at,
            store=stores.kind,
            namespace=settings.namespace,
            key_ids=list(keys.public.by_id),
            files={path.name: _digest(path) for path in sorted(folder.iterdir())},
        )
        (folder / MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n")
        for path in (*folder.iterdir(), folder):
            _sync(path)
    except BaseException:
        for path in folder.iterdir():
            path.unlink()
        raise
    return manifest


def restore_backup(
    settings: Settings, folder: Path, who: str, why: str, *, replace: bool
) -> tuple[Manifest, str]:
    """Gives the manifest, and where the stores that were there have gone, if any were."""
    change = {"at": now_ms(), "who": who, "action": RESTORE, "why": checked_why(why)}
    manifest, stores = _read_manifest(folder), stores_of(settings)
    change["target"] = f"the backup of {moment(manifest.taken_at)}"
    if manifest.store != stores.kind:
        advice = "Unset" if settings.database_url else "Set"
        raise SetupError(f"This is a backup of {manifest.store}. {advice} TAPETE_DATABASE_URL to restore it.")
    if settings.database_url and manifest.namespace != settings.namespace:
        raise SetupError(f"This backup has the namespace {manifest.namespace}. Set TAPETE_NAMESPACE to that.")
    takes_keys = settings.keys is None and not settings.keys_file.exists() and KEYS in manifest.files
    for name in (*stores.files, *([KEYS] if takes_keys else [])):
        if _digest(folder / name) != manifest.files.get(name):
            raise SetupError(f"{folder / name} is damaged: it is not the file that was backed up.")
    keys = Keys(folder / KEYS if takes_keys else settings.keys_file)
    if missing := set(manifest.key_ids) - keys.public.by_id.keys():
        raise SetupError(
            f"{keys.path} lacks the key {min(missing)}, which this backup needs. Put its own key file there first."
        )
    with stores.to_ourselves():
        if stores.exist() and not replace:
            raise SetupError("There are stores here already. With --replace they are set aside, and kept.")
        if takes_keys:
            settings.keys_file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            settings.keys_file.touch(0o600)
            shutil.copyfile(keys.path, settings.keys_file)
        return manifest, stores.restore_from(folder, change, _stamp(now_ms()))


def _read_manifest(folder: Path) -> Manifest:
    try:
        fields = json.loads((folder / MANIFEST).read_bytes())
        if isinstance(fields, dict) and isinstance(fields.get("format"), int) and fields["format"] > 1:
            raise SetupError(f"This backup has format {fields['format']}, which needs a newer Tapete.")
        return Manifest.model_validate(fields)
    except (FileNotFoundError, NotADirectoryError):
        raise SetupError(f"{folder} has no {MANIFEST}, so it is not a finished backup.") from None
    except ValueError:
        raise SetupError(f"{folder / MANIFEST} is not a manifest, as `tapete admin backup` writes.") from None


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _stamp(milliseconds: int) -> str:
    """14 digits: all the room that PostgreSQL leaves after the longest schema name."""
    return datetime.fromtimestamp(milliseconds / 1000, UTC).strftime("%Y%m%d%H%M%S")
