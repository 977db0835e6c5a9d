"""Reading what comes from outside an export: public keys, players' seals, witnesses' keys and checkpoints."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from tapete_audit.findings import Place, UnusableInput
from tapete_audit.limits import LARGEST_CHECKPOINT_FILE, LARGEST_DOCUMENT, MIB
from tapete_audit.reading.sources import Source, blocks_of
from tapete_log.record import Record, first_problem
from tapete_log.signing import KeyList, PublicKeys, Purpose, PurposeList, Seal, SealList
from tapete_log.transparency.checkpoints import Checkpoint, VerifierKey, checkpoints_in
from tapete_log.transparency.proofs import PROOF_HEADING, Proof

R = TypeVar("R", bound=Record)

_KEY_BYTES = 32
_KEY_LISTS: list[type[KeyList | PurposeList]] = [KeyList, PurposeList]
_VERIFIER_KEY_FIRST = re.compile(r"\s*[^\s{+]+\+")


def read_keys(paths: Iterable[Path]) -> PublicKeys:
    """Each file is what `tapete admin keys public` prints, or what `/log/key` serves."""
    listed = [each for path in paths for each in _keys_in(path)]
    return PublicKeys(
        (key for key, _ in listed), {key: purpose for key, purpose in listed if purpose != "any"}
    )


def _keys_in(path: Path) -> list[tuple[bytes, Purpose]]:
    text = read_text(path)
    if _VERIFIER_KEY_FIRST.match(text):
        return [(key.public, "any") for key in _verifier_keys(path, text, VerifierKey.of_log)]
    what = "a list of public keys, as `tapete admin keys public` prints"
    keys: list[tuple[bytes, Purpose]] = []
    with suppress(ValueError):
        keys = [
            (bytes.fromhex(key), purpose) for key, purpose in _parse(path, text, _KEY_LISTS, what).purposes()
        ]
    if {len(key) for key, _ in keys} != {_KEY_BYTES}:
        raise UnusableInput(f"{path} must list one or more keys, each of {2 * _KEY_BYTES} hex digits.")
    return keys


def read_seals(paths: Iterable[Path]) -> list[tuple[Place, Seal]]:
    what = "a list of seals, as the SDK saves"
    lists = ((path, _parse(path, read_text(path), [SealList], what)) for path in paths)
    return [(Place(str(path), 1), seal) for path, listed in lists for seal in listed.seals]


def read_witnesses(given: Iterable[str | os.PathLike[str]]) -> list[VerifierKey]:
    """Each is a verifier key, or a file of them."""
    keys = []
    for each in given:
        is_key = isinstance(each, str) and each.count("+") > 1 and not os.path.exists(each)
        text = str(each) if is_key else read_text(Path(each))
        keys += _verifier_keys("--witness" if is_key else each, text, VerifierKey.of_witness)
    return list(dict.fromkeys(keys))


def checkpoint_files(paths: Iterable[Path]) -> list[Path]:
    """A folder stands for a witness's files and the proofs in it, but not for the hidden twins that macOS adds."""
    files = []
    for path in paths:
        found = (file for file in path.rglob("[!.]*") if file.suffix.lower() in (".txt", ".tlog-proof"))
        if not (inside := sorted(found) if path.is_dir() else [path]):
            raise UnusableInput(
                f"{path} has no .txt file, in which a witness keeps checkpoints, and no proof."
            )
        files += inside
    return files


def read_checkpoints(files: Iterable[Path]) -> Iterator[tuple[Place, Checkpoint | Proof]]:
    """Each file is a player's proof, or any text that has checkpoints."""
    for file in files:
        text = read_text(file, LARGEST_CHECKPOINT_FILE)
        if text.lstrip().startswith(PROOF_HEADING):
            try:
                yield Place(str(file), 1), Proof.parse(f"{text.strip()}\n")
            except ValueError as error:
                raise UnusableInput(f"{file}: {error}") from None
        elif inside := list(checkpoints_in(text)):
            yield from ((Place(str(file), line), checkpoint) for line, checkpoint in inside)
        else:
            raise UnusableInput(f"{file} holds no signed checkpoint, as `/log/checkpoint` serves.")


def read_text(path: Path, most: int = LARGEST_DOCUMENT) -> str:
    """With plain line endings, and without the spaces that an editor may have put around its lines."""
    text = ""
    for block in blocks_of(Source(path)):
        if len(text := text + block) > most:
            raise UnusableInput(f"{path} is larger than the limit of {most // MIB} MiB.")
    return "".join(f"{line.strip()}\n" for line in text.split("\n"))


def _verifier_keys(source: object, text: str, parse: Callable[[str], VerifierKey]) -> list[VerifierKey]:
    try:
        return [parse(line) for line in text.split() or [""]]
    except ValueError as error:
        raise UnusableInput(f"{source}: {error}") from None


def _parse(path: Path, text: str, formats: Sequence[type[R]], what: str) -> R:
    """`formats` are the first, the second and so on."""
    try:
        fields = json.loads(text)
        version = fields.get("format") if isinstance(fields, dict) else None
        if type(version) is not int or version < 1:
            version = 1
        if version > len(formats):
            known = " and ".join(str(number + 1) for number in range(len(formats)))
            raise UnusableInput(
                f"{path} is in format {version}, and this reads format {known}. Use a newer Tapete."
            )
        return formats[version - 1].model_validate(fields)
    except ValidationError as error:
        raise UnusableInput(f"{path} is not {what}: {first_problem(error)}") from None
    except (ValueError, RecursionError) as error:
        raise UnusableInput(f"{path} is not {what}: it is not JSON ({error}).") from None
