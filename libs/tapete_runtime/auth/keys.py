"""The deployment's secrets: one key for tokens and one for seals, in each generation."""

import json
import os
import secrets
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, ValidationError

from tapete_log.record import Record, first_problem
from tapete_log.signing import PublicKeys, Signer
from tapete_runtime.clock import now_ms
from tapete_runtime.config.errors import SetupError


class Generation(Record):
    signs_from: int
    """A new generation waits, so that every replica knows it before any uses it."""
    token_secret: str = Field(pattern="^([0-9a-f]{64})?$", repr=False)
    """Emptied to revoke every token that it signed."""
    seal_secret: str = Field(pattern="^[0-9a-f]{64}$", repr=False)
    made_at: int = 0
    who: str = ""
    why: str = ""


class KeyFile(Record):
    format: Literal[1]
    generations: Annotated[list[Generation], Field(min_length=1)]


class Keys:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._file: KeyFile | None = None
        self.reload()

    def reload(self) -> bool:
        """Read the file again, and tell whether it has changed."""
        file, before = read_key_file(self.path), self._file
        if file != before:
            self._file = file
            self.generations = [(Signer(bytes.fromhex(each.seal_secret)), each) for each in file.generations]
            self.public = PublicKeys(signer.public for signer, _ in self.generations)
            self.token_secrets = {
                signer.id: bytes.fromhex(each.token_secret)
                for signer, each in self.generations
                if each.token_secret
            }
        return file != before

    @property
    def signer(self) -> Signer:
        """Of the newest generation that has begun. Its id names the token secret too."""
        usable = [(signer, each) for signer, each in self.generations if each.token_secret]
        begun = [signer for signer, each in usable if each.signs_from <= now_ms()]
        return begun[-1] if begun else usable[0][0]


def read_key_file(path: Path) -> KeyFile:
    try:
        file = KeyFile.model_validate(json.loads(path.read_bytes()))
    except OSError as error:
        advice = "Make one with `tapete admin keys new FILE`, and name it in TAPETE_KEYS."
        raise SetupError(f"Cannot read the keys in {path}: {error.strerror}. {advice}") from None
    except ValueError as error:
        cause = first_problem(error) if isinstance(error, ValidationError) else f"it is not JSON ({error})."
        raise SetupError(
            f"{path} is not a key file of format 1, as `tapete admin keys new` writes: {cause}"
        ) from None
    if not any(each.token_secret for each in file.generations):
        raise SetupError(f"Every token secret in {path} is empty. Run `tapete admin keys rotate`.")
    return file


def create_keys(path: Path, who: str = "") -> None:
    if path.exists():
        raise SetupError(f"{path} exists already. Use `tapete admin keys rotate` to add a key to it.")
    _write(path, [_generation(0, who, "the first key")])


def rotate_keys(
    path: Path, *, after_s: float, revoke_tokens: bool = False, who: str = "", why: str = ""
) -> None:
    """Old seal keys stay for ever, since old logs need their public halves."""
    kept = read_key_file(path).generations
    if revoke_tokens:
        kept = [each.model_copy(update={"token_secret": ""}) for each in kept]
    _write(path, [*kept, _generation(now_ms() + round(after_s * 1000), who, why)])


def _generation(signs_from: int, who: str, why: str) -> Generation:
    return Generation(
        signs_from=signs_from,
        token_secret=secrets.token_hex(32),
        seal_secret=secrets.token_hex(32),
        made_at=now_ms(),
        who=who,
        why=why,
    )


def _write(path: Path, generations: list[Generation]) -> None:
    """Whole or not at all, and readable by its owner alone."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        file.write(KeyFile(format=1, generations=generations).model_dump_json(indent=2) + "\n")
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
