"""The keys of a process: what it can sign with, and what it checks others by."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from tapete_log.export_format import Part
from tapete_log.signing import PublicKeys, Purpose, Signer
from tapete_runtime.auth.key_file import OPERATOR, SHARED, Generation, KeyFile, read_key_file
from tapete_runtime.clock import now_ms
from tapete_runtime.config.errors import SetupError

Value = TypeVar("Value")

SERVICE_OF: dict[Part, str] = {"tables": "table", "ledger": "wallet", "jackpots": "jackpot"}
"""Which service keeps and signs each part of an export."""
PURPOSES: dict[str, Purpose] = {SHARED: "any", **{service: part for part, service in SERVICE_OF.items()}}
"""Of the keys that sign records, and so are published."""


class TokenKey(NamedTuple):
    id: str
    holder: str
    signs_from: int
    secret: bytes
    """Empty if this process can only check with it."""
    checking: bytes | Ed25519PublicKey

    @property
    def algorithm(self) -> str:
        return "HS256" if self.holder == SHARED else "EdDSA"

    @property
    def signing(self) -> bytes | Ed25519PrivateKey:
        return self.secret if self.holder == SHARED else Ed25519PrivateKey.from_private_bytes(self.secret)


class Keys:
    def __init__(self, path: Path, holders: Sequence[str] = ()) -> None:
        """A file that lacks the key of one of `holders` is refused, now and at each reload."""
        self.path = path
        self._holders = holders
        self._state: object = None
        self.reload()

    def reload(self) -> bool:
        """Read the file again, and tell whether it has changed, or some of its tokens have become void."""
        file = read_key_file(self.path)
        if others := [each for each in self._holders if file.holder not in (OPERATOR, each)]:
            raise self._not_for(file, others[0])
        in_force = [each for each in file.generations if each.has_good_tokens]
        if (file, in_force) == self._state:
            return False
        self._state = file, in_force
        self.file: KeyFile = file
        self.token_keys = {key.id: key for each in in_force for key in _token_keys(each)}
        purposes = {
            bytes.fromhex(key.public): purpose
            for each in file.generations
            for holder, purpose in PURPOSES.items()
            for name, key in each.keys.items()
            if name == holder
        }
        self.public = PublicKeys(purposes, purposes)
        self._signers = [
            (name, each.signs_from, Signer(bytes.fromhex(key.secret)))
            for each in file.generations
            for name, key in each.keys.items()
            if key.secret
        ]
        return True

    @property
    def shares_a_secret(self) -> bool:
        """Whether every service can still make any token."""
        return any(key.holder == SHARED for key in self.token_keys.values())

    @property
    def are_least(self) -> bool:
        """Whether they can sign for one service alone."""
        return self.file.holder != OPERATOR and not self.shares_a_secret

    def token_key(self, holder: str) -> TokenKey:
        usable = [key for key in self.token_keys.values() if key.secret and key.holder in (holder, SHARED)]
        if not usable:
            raise self._not_for(self.file, holder)
        return _in_use([(key.signs_from, key) for key in usable])

    def signer(self, service: str) -> Signer:
        """For its records: the table's seals, and each service's part of an export."""
        return _in_use(self._signers_by_start(service))

    def signers(self, service: str) -> list[Signer]:
        """Of every generation, the oldest first."""
        return [each for _, each in self._signers_by_start(service)]

    def _signers_by_start(self, service: str) -> list[tuple[int, Signer]]:
        return [(begins, each) for name, begins, each in self._signers if name in (service, SHARED)]

    def _not_for(self, file: KeyFile, holder: str) -> SetupError:
        return SetupError(
            f"{self.path} is the {file.holder}'s key file, and lacks the {holder}'s key."
            " Name the right file in TAPETE_KEYS."
        )


def _token_keys(generation: Generation) -> Iterator[TokenKey]:
    for name, key in generation.keys.items():
        if name != SHARED:
            public = Ed25519PublicKey.from_public_bytes(bytes.fromhex(key.public))
            yield TokenKey(key.id, name, generation.signs_from, bytes.fromhex(key.secret), public)
        elif secret := bytes.fromhex(generation.token_secret):
            yield TokenKey(key.id, name, generation.signs_from, secret, secret)


def _in_use(by_start: Sequence[tuple[int, Value]]) -> Value:
    """The newest that has begun, or else the oldest."""
    now = now_ms()
    return next((each for begins, each in reversed(by_start) if begins <= now), by_start[0][1])
