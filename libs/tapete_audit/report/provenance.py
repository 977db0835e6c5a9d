"""What an audit rested on: its own version, its inputs, and what each key signed."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from os import PathLike
from pathlib import Path

from tapete_audit.report import rows
from tapete_log.export_format import Digest, Header
from tapete_log.signing import PublicKeys


def audit_version() -> str:
    """Either distribution can hold the audit."""
    for name in ("tapete", "tapete-sdk"):
        with suppress(PackageNotFoundError):
            return f"{name} {version(name)}"
    return "unknown"


class Provenance:
    def __init__(self) -> None:
        self.inputs: list[rows.Input] = []
        self._files: dict[Path, str] = {}
        self._uses: dict[str, rows.TrustedKey] = {}

    def note(self, kind: str, given: Iterable[str | PathLike[str]]) -> list[Path]:
        """The same files, each of which the report will list."""
        paths = list(map(Path, given))
        self._files |= dict.fromkeys(paths, kind)
        return paths

    def add_part(self, kind: str, file: Path, header: Header, digest: Digest, key: str) -> None:
        """One that has been read to its end, with the key that it says it is signed by."""
        self.inputs.append(rows.Input(kind, header.period, header.part, digest.records, digest.hex()))
        self._files[file] = kind
        self._use(key, header.cut_at).files += 1

    def add_seal(self, key: str, at: int) -> None:
        self._use(key, at).seals += 1

    def keys(self, trusted: PublicKeys) -> list[rows.TrustedKey]:
        for key, public in trusted.by_id.items():
            row = self._uses.setdefault(key, rows.TrustedKey(key))
            row.public_key, row.purpose = public.hex(), trusted.purpose_of(public)
        return [self._uses[key] for key in trusted.by_id]

    def files(self) -> list[rows.File]:
        return [rows.File(kind, str(path), *_size_and_hash(path)) for path, kind in self._files.items()]

    def _use(self, key: str, at: int) -> rows.TrustedKey:
        if (row := self._uses.get(key)) is None:
            row = self._uses[key] = rows.TrustedKey(key, first_signed_at=at)
        row.first_signed_at, row.last_signed_at = min(row.first_signed_at, at), max(row.last_signed_at, at)
        return row


def _size_and_hash(path: Path) -> tuple[int, str]:
    if not path.is_file():  # a pipe, which cannot be read twice
        return 0, ""
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
        return file.tell(), digest.hexdigest()
