"""Commands about tables."""

from typing import Annotated

import typer

from tapete_cli.options import Address, Config, Data, connected, run, settings_from
from tapete_cli.output import say


def void(
    table: str,
    why: Annotated[str, typer.Option(help="Recorded with your name, and shown to the players.")],
    address: Address = None,
    data: Data = None,
    config: Config = None,
) -> None:
    """Call a match off, and refund its stakes."""
    from tapete.v1.table_pb2 import VoidRequest

    async def call() -> int:
        async with connected(settings_from(config, address=address, data=data), "operator") as client:
            return sum(
                (await client.call(client.table.Void, VoidRequest(table_id=table, why=why))).ending.paid
            )

    say(f"The match is void, and {run(call()):,} coins go back to its players.")
