"""`tapete witness` and `tapete proof`, which are also programs of their own: `tapete-witness` and `tapete-proof`."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from tapete_commands.output import Failure, say, sentence_for, warn
from tapete_commands.running import run_alone

Keys = Annotated[
    list[Path], typer.Option(metavar="FILE", help="The operator's public keys. Can be repeated.")
]
Witnesses = Annotated[
    list[str] | None,
    typer.Option(metavar="KEY", help="A witness's key, or a file that has it. Can be repeated."),
]


def witness(
    key: Keys,
    folder: Annotated[
        Path, typer.Option(metavar="DIR", help="Where it keeps its own key, and what it has seen.")
    ] = Path("tapete-witness"),
    name: Annotated[
        str, typer.Option(help="What its key is called, such as your domain. Only a new folder takes it.")
    ] = "witness",
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65_535)] = 7700,
) -> None:
    """Cosign a deployment's public log, so that its operator cannot rewrite history unseen."""
    from tapete_audit.reading.evidence import read_keys
    from tapete_log.transparency.checkpoints import NAME
    from tapete_witness.server import WitnessServer
    from tapete_witness.witness import Witness

    if not re.fullmatch(NAME, name := name.strip()) or "," in name:
        raise Failure("--name: a name has up to 255 characters, with no space, comma or plus sign.", 2)
    own = Witness(folder, name, read_keys(key), warn)
    try:
        server = WitnessServer(own, host.strip(), port)
    except OSError as error:
        raise Failure(f"Cannot listen on port {port} of {host}: {sentence_for(error)}") from None
    with server, suppress(KeyboardInterrupt):
        say(f"Its key: {own.key}")
        say(f"For the setting public_log.witnesses: {server.url}#{own.key}")
        server.serve_forever()


def proof(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A proof that a player saved.")],
    key: Keys,
    witness: Witnesses = None,
) -> None:
    """Check, with no server, that a match is in the public log.

    Exits with 0 if it is, 1 if the proof does not hold, and 2 if the input cannot be used.
    """
    from tapete_audit import UnusableInput
    from tapete_audit.reading.evidence import read_keys, read_text, read_witnesses
    from tapete_client import Unverified, check_proof

    try:
        text, keys, witnesses = read_text(file), read_keys(key), read_witnesses(witness or ())
        proved = check_proof(text, keys.signing("tables").by_id.values(), map(str, witnesses))
    except UnusableInput as error:
        raise Failure(str(error), 2) from None
    except Unverified as error:
        raise Failure(f"{file}: {error}", 2 if error.code == "bad_record" else 1) from None
    what = "opening and seal are" if proved.has_opening else "seal is"
    say(f"Table {proved.table}: its {what} in the log {proved.origin}, of {proved.size:,} leaves.")
    say(f"The hash that its seal must have: {proved.seal_hash}")
    for name, seconds in proved.witnessed.items():
        say(f"Witnessed by {name} at {datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M:%S} UTC.")
    if not proved.witnessed:
        say(
            "No witness was checked, so this is only the operator's word. Give a witness's key with --witness."
        )


def witness_main() -> None:
    run_alone(witness)


def proof_main() -> None:
    run_alone(proof)
