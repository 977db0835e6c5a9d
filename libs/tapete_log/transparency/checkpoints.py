"""Checkpoints and who has signed them: c2sp.org/signed-note, tlog-checkpoint and tlog-cosignature.

The log signs with the operator's seal keys, under its origin as their name.
"""

import re
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import NamedTuple, Self

from tapete_log.signing import PublicKeys, Signer, is_signature

LOG, WITNESS = b"\x01", b"\x04"
"""The two types of key."""
NAME = r"[^\s+\x00-\x1f]{1,255}"
SIZE = "(?:0|[1-9][0-9]{0,18})"
HASH = "[A-Za-z0-9+/]{42}[AEIMQUYcgkosw048]="
_LINE = r"[^\x00-\x1f]{1,1000}\n"
_BASE64 = "(?:[A-Za-z0-9+/]{4}){1,2000}(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?"
_NOTE = re.compile(
    rf"^({_LINE}{SIZE}\n{HASH}\n(?:{_LINE}){{0,8}})\n((?:— {NAME} {_BASE64}\n){{1,100}})", re.MULTILINE
)
_KEY = re.compile(rf"({NAME})\+[0-9a-f]{{8}}\+([A-Za-z0-9+/]{{44}})")
_TIME_BYTES = 8
_YEAR_9000 = 221_845_392_000
"""A later time could not be printed."""


def text_of(raw: bytes) -> str:
    return b64encode(raw).decode()


class VerifierKey(NamedTuple):
    name: str
    kind: bytes
    public: bytes

    @classmethod
    def of_log(cls, text: str) -> Self:
        return cls._parse(text, LOG, "a log's")

    @classmethod
    def of_witness(cls, text: str) -> Self:
        return cls._parse(text, WITNESS, "a witness's")

    @classmethod
    def _parse(cls, text: str, kind: bytes, whose: str) -> Self:
        found = _KEY.fullmatch(text := text.strip())
        if found and str(key := cls(found[1], kind, b64decode(found[2])[1:])) == text:
            return key
        raise ValueError(f"{text!r:.120} is not {whose} Ed25519 key, which is written NAME+ID+KEY.")

    @property
    def id(self) -> bytes:
        return sha256(f"{self.name}\n".encode() + self.kind + self.public).digest()[:4]

    def __str__(self) -> str:
        return f"{self.name}+{self.id.hex()}+{text_of(self.kind + self.public)}"

    def line(self, signature: bytes) -> str:
        return f"— {self.name} {text_of(self.id + signature)}\n"


class Checkpoint(NamedTuple):
    """Nothing in it counts until a signature has been checked."""

    origin: str
    size: int
    root: bytes
    body: str
    signatures: str
    """Whole lines."""

    @classmethod
    def signed(cls, origin: str, size: int, root: bytes, signers: Iterable[Signer]) -> Self:
        body = f"{origin}\n{size}\n{text_of(root)}\n"
        lines = (
            VerifierKey(origin, LOG, each.public).line(each.sign_bytes(body.encode())) for each in signers
        )
        return cls(origin, size, root, body, "".join(lines))

    @classmethod
    def parse(cls, text: str) -> "Checkpoint":
        """Raises ValueError."""
        if found := _NOTE.fullmatch(text):
            return _checkpoint(found)
        raise ValueError("It is not a signed checkpoint.")

    def __str__(self) -> str:
        return f"{self.body}\n{self.signatures}"

    def with_lines(self, lines: str) -> "Checkpoint":
        """Raises ValueError if they are not signature lines."""
        return self.parse(f"{self}{lines}")

    def is_signed_by(self, keys: PublicKeys) -> bool:
        return any(self._lines_by(keys))

    def with_only(self, keys: PublicKeys) -> "Checkpoint":
        """Without the lines that anyone could have added."""
        return self._replace(signatures="".join(dict.fromkeys(self._lines_by(keys))))

    def cosignature(self, name: str, signer: Signer, seconds: int) -> str:
        signature = seconds.to_bytes(_TIME_BYTES) + signer.sign_bytes(self._cosigned(seconds))
        return VerifierKey(name, WITNESS, signer.public).line(signature)

    def cosignature_by(self, witness: VerifierKey) -> tuple[int, str] | None:
        """When the witness cosigned it, in seconds since 1970, and its line."""
        for signature in self._signatures_of(witness):
            seconds = int.from_bytes(signature[:_TIME_BYTES])
            is_good = is_signature(witness.public, self._cosigned(seconds), signature[_TIME_BYTES:])
            if is_good and seconds < _YEAR_9000:
                return seconds, witness.line(signature)
        return None

    def _lines_by(self, keys: PublicKeys) -> Iterator[str]:
        for key in (
            VerifierKey(self.origin, LOG, public) for public in keys.signing("tables").by_id.values()
        ):
            for signature in self._signatures_of(key):
                if is_signature(key.public, self.body.encode(), signature):
                    yield key.line(signature)

    def _cosigned(self, seconds: int) -> bytes:
        return f"cosignature/v1\ntime {seconds}\n{self.body}".encode()

    def _signatures_of(self, key: VerifierKey) -> Iterator[bytes]:
        for line in self.signatures.splitlines():
            _, name, signature = line.split(" ")
            if name == key.name and (raw := b64decode(signature)).startswith(key.id):
                yield raw[4:]


def checkpoints_in(text: str) -> Iterator[tuple[int, Checkpoint]]:
    """All that a text holds, whatever is between them, each with the number of its first line."""
    line, counted = 1, 0
    for found in _NOTE.finditer(text):
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        yield line, _checkpoint(found)


def _checkpoint(found: re.Match[str]) -> Checkpoint:
    origin, size, root, *_ = found[1].split("\n")
    return Checkpoint(origin, int(size), b64decode(root), found[1], found[2])
