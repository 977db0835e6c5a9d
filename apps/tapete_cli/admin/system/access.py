"""Keys and tokens."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tapete_cli.admin.operator_command import Why
from tapete_cli.options import Config, Data, settings_from, user_name
from tapete_commands.output import Failure, Json, print_json, print_table, say
from tapete_runtime.clock import moment

if TYPE_CHECKING:
    from tapete_runtime.config.settings import Settings

keys = typer.Typer(help="The keys that sign tokens, seals and exports.", no_args_is_help=True)

KeyFile = Annotated[
    Path | None, typer.Argument(metavar="[FILE]", help="By default, TAPETE_KEYS or the one under --data.")
]
After = Annotated[
    int,
    typer.Option(
        min=0, max=10**7, help="Seconds until it is used: every replica must have its file by then."
    ),
]
Name = Annotated[str | None, typer.Option(help="Who it is for; recorded with each change.  [default: you]")]
Hours = Annotated[float, typer.Option(min=0.001, max=24 * 3650, help="How long it lasts.")]


class StaffRole(StrEnum):
    OPERATOR = "operator"
    AUDITOR = "auditor"


@keys.command()
def new(file: KeyFile = None, data: Data = None, config: Config = None) -> None:
    """Make a key file. Keep it secret, and back it up."""
    from tapete_runtime.auth.key_file import create_keys

    path = settings_from(config, keys=file, data=data).keys_file
    create_keys(path, user_name())
    say(f"The keys are in {path}.")


@keys.command()
def rotate(
    why: Why,
    file: KeyFile = None,
    after: After = 300,
    revoke_tokens: Annotated[
        bool, typer.Option("--revoke-tokens", help="Void every token so far, and use the new key at once.")
    ] = False,
    data: Data = None,
    config: Config = None,
) -> None:
    """Add a new key. Running services notice the changed file, and old seals stay good."""
    from tapete_runtime.auth.key_file import read_key_file, rotate_keys
    from tapete_runtime.rpc.fields import checked_why

    path = settings_from(config, keys=file, data=data).keys_file
    rewritten = rotate_keys(
        path,
        after_s=0 if revoke_tokens else after,
        revoke_tokens=revoke_tokens,
        who=user_name(),
        why=checked_why(why),
    )
    say(f"{path} has a new key. Give auditors the output of `tapete admin keys public`.")
    if rewritten:
        say(f"The services' files are new too: {', '.join(map(str, rewritten))}.")
    elif read_key_file(path).is_split:
        say("Now run `tapete admin keys split`, which writes each service's new file.")


@keys.command()
def split(
    why: Why, file: KeyFile = None, after: After = 900, data: Data = None, config: Config = None
) -> None:
    """Give each service a key of its own, in SERVICE/keys.json beside the file. Keep the file for yourself.

    Tokens made with the shared secret are void an hour after the new keys come into use, or with --after 0 at once.
    Release 0.1.0 cannot read the new files. It is safe to repeat.
    """
    from tapete_runtime.auth.key_file import read_key_file, split_keys
    from tapete_runtime.rpc.fields import checked_why

    path = settings_from(config, keys=file, data=data).keys_file
    written = split_keys(path, after_s=after, who=user_name(), why=checked_why(why))
    say(f"The services' files are {', '.join(map(str, written))}.")
    say(f"Each service must have its own by {moment(read_key_file(path).generations[-1].signs_from)}.")
    say("Give auditors the output of `tapete admin keys public`, and the staff new tokens.")


@keys.command("list")
def list_keys(file: KeyFile = None, data: Data = None, config: Config = None, as_json: Json = False) -> None:
    """List the keys, and who added each and why. It shows no secret."""
    from tapete_runtime.auth.key_file import SHARED, read_key_file

    made = read_key_file(settings_from(config, keys=file, data=data).keys_file).generations
    by_id = {each.id: each for each in made}
    if as_json:
        shown = {"made_at", "signs_from", "who", "why"}
        print_json(
            [
                {
                    "id": key,
                    **each.model_dump(include=shown),
                    "tokens_revoked": not each.has_good_tokens,
                    "holders": list(each.keys),
                }
                for key, each in by_id.items()
            ]
        )
        return
    print_table(
        ["Key", "Signs from", "Kind", "Tokens", "Who", "Why"],
        [
            (
                key,
                moment(max(each.signs_from, each.made_at)),
                "shared" if SHARED in each.keys else "split",
                "good" if each.has_good_tokens else "revoked",
                each.who,
                each.why,
            )
            for key, each in by_id.items()
        ],
    )


@keys.command()
def public(
    file: KeyFile = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write them to this file, which must be new.")
    ] = None,
    data: Data = None,
    config: Config = None,
) -> None:
    """Print the public keys, for `tapete audit --key`."""
    from tapete_runtime.auth.keys import Keys

    document = Keys(settings_from(config, keys=file, data=data).keys_file).public.document()
    if out is None:
        print_json(document.model_dump())
        return
    try:
        with out.open("x", encoding="utf-8") as written:
            print(document.model_dump_json(indent=2), file=written)
    except FileExistsError:
        raise Failure(f"{out} exists already, and was left as it is. Name a new file.", 2) from None
    say(f"The public keys are in {out}.")


def token(
    role: StaffRole, name: Name = None, hours: Hours = 12, data: Data = None, config: Config = None
) -> None:
    """Print a token, for TAPETE_TOKEN or an `authorization: Bearer` header.

    It is on no list, and cannot be revoked alone. One from `tapete admin staff add` can.
    """
    say(token_for(settings_from(config, data=data), role, name, hours))


def token_for(settings: "Settings", role: str, name: str | None, hours: float, token_id: str = "") -> str:
    from tapete_runtime.auth.keys import Keys
    from tapete_runtime.auth.tokens import Role, Tokens

    name = user_name() if name is None else name.strip()
    if not (0 < len(name) <= 64 and name.isprintable()):
        raise Failure("A name is one line of 1 to 64 characters.", 2)
    return Tokens(Keys(settings.keys_file)).issue(Role(role), name, hours * 3600, token_id=token_id)
