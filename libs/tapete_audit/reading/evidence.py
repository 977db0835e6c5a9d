"""Reading what comes from outside an export: public keys, players' seals, witnesses' keys and checkpoints."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from tapete_audit.findings import Place, UnusableInput
from tapete_audit.limits import LARGEST_CHECKPOINT_FILE, LARGEST_DOCUMENT, MIB
from tapete_audit.reading.sources import Source, blocks_of
from tapete_log.record import Record, first_problem
from tapete_log.signing import KeyList, PublicKeys, Seal, SealList
from tapete_log.transparency.checkpoints import Checkpoint, VerifierKey, checkpoints_in
from tapete_log.transparency.proofs import PROOF_HEADING, Proof

R = TypeVar("R", bound=Record)

_KEY_BYTES = 32
_VERIFIER_KEY_FIRST = re.compile(r"\s*[^\s{+]+\+")


def read_keys(paths: Iterable[Path]) -> PublicKeys:
    """Each file is what `tapete admin keys public` prints, or what `/log/key` serves."""
    keys = []
    for path in paths:
        text = read_text(path)
        if _VERIFIER_KEY_FIRST.match(text):
            keys += [key.public for key in _verifier_keys(path, text, VerifierKey.of_log)]
            continue
        listed = _parse(path, text, KeyList, "a list of public keys, as `tapete admin keys public` prints")
        try:
            raw = [bytes.fromhex(key) for key in listed.keys]
        except ValueError:
            raw = []
        if {len(key) for key in raw} != {_KEY_BYTES}:
            raise UnusableInput(f"{path} must list one or more keys, each of {2 * _KEY_BYTES} hex digits.")
        keys += raw
    return PublicKeys(keys)


def read_seals(paths: Iterable[Path]) -> list[tuple[Place, Seal]]:
    what = "a list of seals, as the SDK saves"
    lists = ((path, _parse(path, read_text(path), SealList, what)) for path in paths)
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


def _parse(path: Path, text: str, kind: type[R], what: str) -> R:
    try:
        fields = json.loads(text)
        if isinstance(fields, dict) and type(version := fields.get("format")) is int and version > 1:
            raise UnusableInput(
                f"{path} is in format {version}, and this reads format 1. Use a newer Tapete."
            )
        return kind.model_validate(fields)
    except ValidationError as error:
        raise UnusableInput(f"{path} is not {what}: {first_problem(error)}") from None
    except (ValueError, RecursionError) as error:
        raise UnusableInput(f"{path} is not {what}: it is not JSON ({error}).") from None
