"""`tapete export`."""

from pathlib import Path
from typing import Annotated

import typer

from tapete_cli.options import Address, Config, Data, connected, run, settings_from
from tapete_commands.output import Json, print_json, progress, say


def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write it.")],
    period: Annotated[
        int | None, typer.Option(min=1, max=10**9, help="Take an earlier period again.")
    ] = None,
    address: Address = None,
    data: Data = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Take an export of all that has happened since the last one, for `tapete audit`.

    It needs an auditor's token in TAPETE_TOKEN, or the server's keys.
    """
    settings = settings_from(config, address=address, data=data)

    async def take() -> int:
        async with connected(settings, "auditor") as client:
            with progress("Cutting the period") as show:
                return await client.export(
                    folder, period, lambda part, size: show(f"{part}: {size / 1e6:.1f} MB")
                )

    taken = run(take())
    if as_json:
        print_json({"period": taken, "folder": str(folder)})
    else:
        say(f"Period {taken} is in {folder}.")
