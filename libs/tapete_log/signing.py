"""Ed25519 keys, and the seal on a finished log."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from tapete_log.canonical import canonical
from tapete_log.entries import Entry
from tapete_log.record import Record

Purpose = Literal["any", "tables", "ledger", "jackpots"]
"""The part of an export that a key signs. That of the tables also signs seals and the public log."""


def key_id(public: bytes) -> str:
    return hashlib.sha256(public).hexdigest()[:16]


def is_signature(public: bytes, message: bytes, signature: bytes) -> bool:
    try:
        Ed25519PublicKey.from_public_bytes(public).verify(signature, message)
    except (ValueError, InvalidSignature):
        return False
    return True


class Signer:
    def __init__(self, private: bytes) -> None:
        self._key = Ed25519PrivateKey.from_private_bytes(private)
        self.public = self._key.public_key().public_bytes_raw()
        self.id = key_id(self.public)

    def sign(self, statement: Any) -> str:
        return self.sign_bytes(canonical(statement)).hex()

    def sign_bytes(self, message: bytes) -> bytes:
        return self._key.sign(message)


class PublicKeys:
    """A set of keys to check signatures by, each found by the id that derives from it."""

    def __init__(self, keys: Iterable[bytes], purposes: Mapping[bytes, Purpose] | None = None) -> None:
        """A key with no purpose may sign anything."""
        self.by_id: Mapping[str, bytes] = {key_id(key): key for key in keys}
        self._purposes = dict(purposes or {})

    def purpose_of(self, key: bytes) -> Purpose:
        return self._purposes.get(key, "any")

    def signing(self, purpose: Purpose) -> "PublicKeys":
        """Those that may."""
        if not self._purposes:
            return self
        return PublicKeys(key for key in self.by_id.values() if self.purpose_of(key) in (purpose, "any"))

    def signed(self, key: str, statement: Any, signature: str) -> bool:
        try:
            raw = bytes.fromhex(signature)
            return raw.hex() == signature and is_signature(self.by_id[key], canonical(statement), raw)
        except (KeyError, ValueError):
            return False

    def document(self) -> "KeyList | PurposeList":
        """In format 1 while that can hold it."""
        listed = [PublishedKey(key=key.hex(), purpose=self.purpose_of(key)) for key in self.by_id.values()]
        if all(each.purpose == "any" for each in listed):
            return KeyList(format=1, keys=[each.key for each in listed])
        return PurposeList(format=2, keys=listed)


class KeyList(Record):
    """The file that an operator publishes, and `tapete audit --key` reads."""

    format: Literal[1]
    keys: list[str]

    def purposes(self) -> list[tuple[str, Purpose]]:
        return [(key, "any") for key in self.keys]


class PublishedKey(Record):
    key: str
    purpose: Purpose


class PurposeList(Record):
    """The same file, once each service has a key of its own."""

    format: Literal[2]
    keys: list[PublishedKey]

    def purposes(self) -> list[tuple[str, Purpose]]:
        return [(each.key, each.purpose) for each in self.keys]


class Seal(Record):
    type: Literal["seal"] = "seal"
    table: str
    seq: int
    at: int
    hash: str
    key: str
    signature: str

    def is_signed_by(self, keys: PublicKeys) -> bool:
        statement = _statement(self.table, self.seq, self.at, self.hash)
        return keys.signing("tables").signed(self.key, statement, self.signature)

    def is_on(self, table: str, last: Entry) -> bool:
        return (self.table, self.seq, self.at, self.hash) == (table, last.seq, last.at, last.hash)


class SealList(Record):
    """The file in which a player keeps seals, and `tapete audit --seal` reads."""

    format: Literal[1]
    seals: list[Seal]


def seal(signer: Signer, table: str, last: Entry) -> Seal:
    signature = signer.sign(_statement(table, last.seq, last.at, last.hash))
    return Seal(table=table, seq=last.seq, at=last.at, hash=last.hash, key=signer.id, signature=signature)


def _statement(table: str, seq: int, at: int, last_hash: str) -> list[Any]:
    return ["tapete/seal/1", table, seq, at, last_hash]
