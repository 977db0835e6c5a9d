"""The file of a deployment's keys, and the commands' changes to it.

In format 1 each generation has one key and one token secret, which all the services share. In format 2 each holder
has a key of its own. The operator's file has every secret, and a service's file only that service's.
"""

import json
import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, Self, get_args

from pydantic import Field, ValidationError

from tapete_log.record import Record, first_problem
from tapete_log.signing import Signer, key_id
from tapete_runtime.auth.private_files import write_private
from tapete_runtime.clock import now_ms
from tapete_runtime.config.errors import SetupError
from tapete_runtime.config.settings import SERVICES, ServiceName

Holder = Literal["operator", ServiceName]
Secret = Annotated[str, Field(pattern="^([0-9a-f]{64})?$", repr=False)]
Bytes32 = Annotated[str, Field(pattern="^[0-9a-f]{64}$", repr=False)]

OPERATOR, SHARED = "operator", "shared"
OVERLAP_MS = 3_600_000
"""For how long tokens of the shared secret still work once the split keys are in use."""


class Key(Record):
    public: Bytes32
    secret: Secret = ""
    """Empty in the file of one who may not sign with it."""

    @classmethod
    def of(cls, secret: str) -> Self:
        return cls(public=Signer(bytes.fromhex(secret)).public.hex(), secret=secret)

    @property
    def id(self) -> str:
        return key_id(bytes.fromhex(self.public))


class _Made(Record):
    signs_from: int
    """A new generation waits, so that every replica knows it before any uses it."""
    made_at: int = 0
    who: str = ""
    why: str = ""


class Generation(_Made):
    keys: Annotated[dict[Holder | Literal["shared"], Key], Field(min_length=1)]
    token_secret: Secret = ""
    """Goes with a shared key."""
    tokens_until: int | None = None
    """From then on, every token that it signed is void."""

    @property
    def id(self) -> str:
        """That of the key that seals."""
        return (self.keys.get("table") or next(iter(self.keys.values()))).id

    @property
    def has_good_tokens(self) -> bool:
        return self.tokens_until is None or now_ms() < self.tokens_until


class KeyFile(Record):
    format: Literal[2] = 2
    holder: Holder = "operator"
    generations: Annotated[list[Generation], Field(min_length=1)]

    @property
    def is_split(self) -> bool:
        return SHARED not in self.generations[-1].keys


class _FirstGeneration(_Made):
    token_secret: Secret
    """Emptied to revoke every token that it signed."""
    seal_secret: Bytes32


class _FirstFile(Record):
    format: Literal[1]
    generations: Annotated[list[_FirstGeneration], Field(min_length=1)]


def read_key_file(path: Path) -> KeyFile:
    """In either format."""
    try:
        fields = json.loads(path.read_bytes())
        if isinstance(fields, dict) and fields.get("format") == 2:
            file = KeyFile.model_validate(fields)
        else:
            file = KeyFile(generations=list(map(_from_first, _FirstFile.model_validate(fields).generations)))
    except OSError as error:
        advice = "Make one with `tapete admin keys new FILE`, and name it in TAPETE_KEYS."
        raise SetupError(f"Cannot read the keys in {path}: {error.strerror}. {advice}") from None
    except ValueError as error:
        cause = first_problem(error) if isinstance(error, ValidationError) else f"it is not JSON ({error})."
        raise SetupError(
            f"{path} is not a key file of format 1 or 2, as `tapete admin keys` writes: {cause}"
        ) from None
    if not any(each.has_good_tokens for each in file.generations):
        raise SetupError(f"Every token secret in {path} is empty. Run `tapete admin keys rotate`.")
    return file


def create_keys(path: Path, who: str = "") -> None:
    if path.exists():
        raise SetupError(f"{path} exists already. Use `tapete admin keys rotate` to add a key to it.")
    _write(path, KeyFile(generations=[_generation(0, who, "the first key", is_split=False)]))


def rotate_keys(
    path: Path, *, after_s: float, revoke_tokens: bool = False, who: str = "", why: str = ""
) -> list[Path]:
    """Gives the services' files that it has rewritten too. Old keys stay for ever, since old logs need them."""
    file = _file_to_change(path)
    if revoke_tokens:
        file.generations = [_with_tokens_until(each, 0) for each in file.generations]
    begins = now_ms() + round(after_s * 1000)
    file.generations.append(_generation(begins, who, why, is_split=file.is_split))
    _write(path.resolve(), file)
    return hand_out(path, [name for name in SERVICES if service_file(path, name).exists()])


def split_keys(path: Path, *, after_s: float, who: str = "", why: str = "") -> list[Path]:
    """Gives the services' files. On a file that is split already, it only writes them again.

    Every service has held the shared secrets, so each gets a new key.
    """
    file = _file_to_change(path)
    if not file.is_split:
        begins = now_ms() + round(after_s * 1000)
        until = begins + OVERLAP_MS if after_s else 0
        kept = [
            _with_tokens_until(each, until) if each.has_good_tokens else each for each in file.generations
        ]
        _write(path.resolve(), KeyFile(generations=[*kept, _generation(begins, who, why, is_split=True)]))
    return hand_out(path, list(SERVICES))


def service_file(path: Path, service: str) -> Path:
    """Where a service's file is written, given the operator's."""
    return path.parent / service / "keys.json"


def hand_out(path: Path, services: list[str]) -> list[Path]:
    """Write these services' files from the operator's. Until it is split, they are copies of it."""
    file = _operators_file(path)
    for service in services:
        _write(service_file(path, service), _share_of(file, service) if file.is_split else file)
    return [service_file(path, service) for service in services]


def _operators_file(path: Path) -> KeyFile:
    if (file := read_key_file(path)).holder != OPERATOR:
        raise SetupError(f"{path} is the {file.holder} service's key file. This needs the operator's.")
    return file


def _file_to_change(path: Path) -> KeyFile:
    """The operator's, unless rewriting a service's file from it would lose a key."""
    file = _operators_file(path)
    for beside in (service_file(path, service) for service in SERVICES):
        try:
            held = read_key_file(beside).generations
        except SetupError:
            continue
        if {each.id for each in held} - {each.id for each in file.generations}:
            raise SetupError(
                f"{beside} has a key that {path} lacks, so they are of two deployments, or {path} is an old copy."
                " Use the newest, with a folder for each deployment. Nothing was changed."
            )
    return file


def _share_of(file: KeyFile, service: str) -> KeyFile:
    """The table service keeps the shared keys, since witnesses may know the public log by them alone."""
    own = {service, SHARED} if service == "table" else {service}
    generations = []
    for each in file.generations:
        keys = {name: key if name in own else Key(public=key.public) for name, key in each.keys.items()}
        token_secret = each.token_secret if each.has_good_tokens else ""
        generations.append(each.model_copy(update={"keys": keys, "token_secret": token_secret}))
    return file.model_copy(update={"holder": service, "generations": generations})


def _with_tokens_until(generation: Generation, until: int) -> Generation:
    token_secret = generation.token_secret if until else ""
    return generation.model_copy(update={"tokens_until": until, "token_secret": token_secret})


def _generation(signs_from: int, who: str, why: str, *, is_split: bool) -> Generation:
    holders: Sequence[Holder | Literal["shared"]] = get_args(Holder) if is_split else ["shared"]
    return Generation(
        signs_from=signs_from,
        made_at=now_ms(),
        who=who,
        why=why,
        keys={name: Key.of(secrets.token_hex(32)) for name in holders},
        token_secret="" if is_split else secrets.token_hex(32),
    )


def _from_first(first: _FirstGeneration) -> Generation:
    return Generation(
        **first.model_dump(exclude={"seal_secret"}),
        keys={"shared": Key.of(first.seal_secret)},
        tokens_until=None if first.token_secret else 0,
    )


def _as_first(generation: Generation) -> _FirstGeneration:
    kept = generation.model_dump(exclude={"keys", "tokens_until"})
    return _FirstGeneration(**kept, seal_secret=generation.keys["shared"].secret)


def _write(path: Path, file: KeyFile) -> None:
    """In format 1 until it is split, so that release 0.1.0 can read it."""
    stored = (
        file if file.is_split else _FirstFile(format=1, generations=list(map(_as_first, file.generations)))
    )
    write_private(path, stored.model_dump_json(indent=2) + "\n")
