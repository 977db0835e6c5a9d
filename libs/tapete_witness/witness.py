"""Cosigning a checkpoint only if it extends the last, and keeping what was cosigned and what was refused."""

import os
import secrets
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from hashlib import sha256
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple

from tapete_log.signing import PublicKeys, Signer
from tapete_log.transparency.checkpoints import WITNESS, Checkpoint, VerifierKey
from tapete_log.transparency.merkle import EMPTY_ROOT, is_consistent
from tapete_log.transparency.proofs import WitnessRequest

SIZE_TYPE = "text/x.tlog.size"
MOST_FORKS = 100
"""Of each kind, for each origin. Anyone can send a real checkpoint with a false proof."""
_FORMAT = 1


class UnusableFolder(Exception):
    """The message is a sentence that names the cause."""


class Answer(NamedTuple):
    status: HTTPStatus
    text: str
    content_type: str = "text/plain; charset=utf-8"


class Witness:
    """It takes any origin that one of the operator's keys signs, since each restore begins a new one."""

    def __init__(self, folder: Path, name: str, keys: PublicKeys, tell: Callable[[str], None]) -> None:
        """`name` counts only for a new folder. `tell` is given a sentence for each new origin and each fork."""
        self._folder, self._keys, self._tell = folder, keys, tell
        self._file = folder / "witness.sqlite"
        (folder / "checkpoints").mkdir(parents=True, exist_ok=True)
        self._file.touch(0o600)
        try:
            name, secret = self._identity(name)
        except sqlite3.Error as error:
            raise UnusableFolder(f"Cannot use {self._file}: {error}.") from None
        self._signer = Signer(secret)
        self.key = VerifierKey(name, WITNESS, self._signer.public)
        (folder / "public-key").write_text(f"{self.key}\n", "utf-8")

    def latest(self) -> str:
        """The last checkpoint that it cosigned for each origin."""
        with self._transaction() as store:
            return "".join(note for (note,) in store.execute("SELECT note FROM latest ORDER BY rowid"))

    def add_checkpoint(self, body: bytes) -> Answer:
        try:
            request = WitnessRequest.parse(body.decode())
        except ValueError as error:
            return Answer(HTTPStatus.BAD_REQUEST, f"{error}\n")
        try:
            return self._cosign(request)
        except (OSError, sqlite3.Error) as error:
            self._tell(f"Nothing is cosigned, since {self._folder} cannot be written: {error}.")
            return Answer(HTTPStatus.SERVICE_UNAVAILABLE, "The witness cannot write to its folder.\n")

    def _cosign(self, request: WitnessRequest) -> Answer:
        new = request.checkpoint.with_only(self._keys)
        with self._transaction() as store:
            row = store.execute("SELECT note FROM latest WHERE origin = ?", [new.origin]).fetchone()
            last = Checkpoint.parse(row[0]) if row else None
            if refusal := self._refusal(request._replace(checkpoint=new), last):
                return refusal
            line = new.cosignature(self.key.name, self._signer, int(time.time()))
            if last is None or new.size > last.size:
                # Before the commit, or after a crash the audit could lack a checkpoint that was cosigned.
                day = time.strftime("%Y-%m-%d", time.gmtime())
                _append(self._folder / "checkpoints" / f"{day}.txt", f"{new}{line}")
                store.execute("INSERT OR REPLACE INTO latest VALUES (?, ?)", [new.origin, f"{new}{line}"])
        if last is None:
            self._tell(f"A new origin: {new.origin}. Any but the first means that the log was restored.")
        return Answer(HTTPStatus.OK, line)

    def _refusal(self, request: WitnessRequest, last: Checkpoint | None) -> Answer | None:
        """The request has only the signatures that were found good."""
        new = request.checkpoint
        size, root = (last.size, last.root) if last else (0, EMPTY_ROOT)
        conflict = Answer(HTTPStatus.CONFLICT, f"{size}\n", SIZE_TYPE)
        if not new.signatures:
            status = HTTPStatus.FORBIDDEN if last else HTTPStatus.NOT_FOUND
            return Answer(status, "No key that this witness knows has signed it.\n")
        if request.old_size > new.size:
            return Answer(HTTPStatus.BAD_REQUEST, "The old size is above the checkpoint's.\n")
        if last and new.size == size and new.root != root:
            self._keep("fork", last, request, "The operator has signed two roots for one size")
            return conflict
        if request.old_size != size:
            return conflict
        if not is_consistent(size, root, new.size, new.root, request.hashes):
            if last:
                self._keep("unproved", last, request, "A checkpoint was not shown to extend the last")
            return Answer(HTTPStatus.UNPROCESSABLE_ENTITY, "The proof does not hold.\n")
        return None

    def _keep(self, kind: str, last: Checkpoint, request: WitnessRequest, what: str) -> None:
        folder, new = self._folder / "forks", request.checkpoint
        folder.mkdir(exist_ok=True)
        stem = f"{kind}-{_digest(new.origin)}"
        file = folder / f"{stem}-{_digest(new.body)}.txt"
        if not file.exists() and len(list(folder.glob(f"{stem}-*"))) < MOST_FORKS:
            _append(file, f"{last}\n{request}")
            self._tell(f"{what}. Both checkpoints are in {file}.")

    def _identity(self, name: str) -> tuple[str, bytes]:
        with self._transaction() as store:
            (version,) = store.execute("PRAGMA user_version").fetchone()
            if version > _FORMAT:
                raise UnusableFolder(f"{self._file} is in format {version}. Use a newer Tapete.")
            if not version and any(self._folder.glob("checkpoints/*.txt")):
                raise UnusableFolder(
                    f"{self._file} is lost, with the key that cosigned the checkpoints beside it."
                    " Keep this folder for the audit, and begin a new one with --folder."
                )
            if not version:
                store.execute("CREATE TABLE identity (name TEXT NOT NULL, secret BLOB NOT NULL)")
                store.execute("CREATE TABLE latest (origin TEXT PRIMARY KEY, note TEXT NOT NULL)")
                store.execute("INSERT INTO identity VALUES (?, ?)", [name, secrets.token_bytes(32)])
                store.execute(f"PRAGMA user_version = {_FORMAT}")
            identity: tuple[str, bytes] = store.execute("SELECT name, secret FROM identity").fetchone()
        return identity

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        """One at a time, even if two processes share the folder, and on disk before anything is answered."""
        with closing(sqlite3.connect(self._file, isolation_level=None)) as store:
            store.execute("PRAGMA synchronous = EXTRA")
            store.execute("BEGIN IMMEDIATE")
            yield store
            store.execute("COMMIT")


def _append(path: Path, text: str) -> None:
    """Whole or not at all: the audit would take half a checkpoint for a false one."""
    with path.open("ab", buffering=0) as file:
        before, content = file.tell(), f"{text}\n".encode()
        try:
            if file.write(content) != len(content):
                raise OSError("the disk is full")
            os.fsync(file.fileno())
        except OSError:
            file.truncate(before)
            if not before:
                path.unlink()
            raise


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:12]
