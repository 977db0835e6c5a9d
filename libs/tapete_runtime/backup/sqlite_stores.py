"""Copying the four SQLite files as one, and putting them back."""

import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, ExitStack, closing
from pathlib import Path
from typing import Final

from tapete_runtime.config.errors import SetupError
from tapete_runtime.rpc.ports import holding_folder

_LOCK_SECONDS = 3
"""Well within the ten that a service waits for its file."""
_RECORD = (
    "INSERT INTO changes (number, at, who, action, target, why)"
    " SELECT coalesce(max(number), 0) + 1, :at, :who, :action, :target, :why FROM changes"
)


class SqliteStores:
    kind: Final = "sqlite"
    # The table's is locked last, so that moves wait least.
    files = ("jackpot.sqlite", "wallet.sqlite", "lobby.sqlite", "table.sqlite")

    def __init__(self, data: Path) -> None:
        self._data = data

    def exist(self) -> bool:
        return any((self._data / name).exists() for name in self.files)

    def to_ourselves(self) -> AbstractContextManager[None]:
        return holding_folder(self._data)

    def copy_to(self, folder: Path) -> None:
        """Each file has its own log, so no write may commit between the opening of one snapshot and the next."""
        for name in self.files:
            if not (self._data / name).exists():
                raise SetupError(f"There is no {self._data / name}. Give --data, or set TAPETE_DATABASE_URL.")
            if not (self._data / name).stat().st_size:
                raise SetupError(f"{self._data / name} is empty, so a backup could not be restored.")
        try:
            with ExitStack() as stack:
                readers = self._connect_all(stack)
                with ExitStack() as locks:
                    _lock(self._connect_all(locks).values())
                    for reader in readers.values():
                        reader.execute("BEGIN")
                        reader.execute("SELECT count(*) FROM sqlite_master").fetchall()
                for name, reader in readers.items():
                    with closing(sqlite3.connect(folder / name)) as copy:
                        reader.backup(copy)
        except sqlite3.Error as error:
            raise SetupError(f"Cannot copy the stores in {self._data}: {error}.") from None

    def restore_from(self, folder: Path, change: Mapping[str, object], stamp: str) -> str:
        """`change` is recorded in each. Gives where the files that were there have gone."""
        with tempfile.TemporaryDirectory(prefix="restoring-", dir=self._data) as draft:
            for name in self.files:
                with closing(sqlite3.connect(shutil.copyfile(folder / name, Path(draft, name)))) as db, db:
                    db.execute(_RECORD, change)
            # With their -wal files, which SQLite would otherwise replay into the restored ones.
            old = [path for name in self.files for path in self._data.glob(f"{name}*")]
            aside = tempfile.mkdtemp(prefix=f"replaced-{stamp}-", dir=self._data) if old else ""
            for path in old:
                path.rename(Path(aside, path.name))
            for name in self.files:
                Path(draft, name).rename(self._data / name)
        return aside

    def _connect_all(self, stack: ExitStack) -> dict[str, sqlite3.Connection]:
        return {
            name: stack.enter_context(closing(sqlite3.connect(self._data / name, isolation_level=None)))
            for name in self.files
        }


def _lock(connections: Iterable[sqlite3.Connection]) -> None:
    """By quick tries: SQLite's own pauses grow long, and would seldom find the gap between two busy writes."""
    deadline = time.monotonic() + _LOCK_SECONDS
    for connection in connections:
        connection.execute("PRAGMA busy_timeout = 0")
        while not connection.in_transaction:
            try:
                connection.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                    raise
                time.sleep(0.0002)
