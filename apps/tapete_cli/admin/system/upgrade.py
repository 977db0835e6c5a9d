"""`tapete admin upgrade`: turning on what is new, once no replica of 0.1.0 is left."""

from typing import TYPE_CHECKING, Annotated

import typer

from tapete_cli.admin.formatting import document
from tapete_cli.admin.operator_command import as_operator, operations
from tapete_commands.output import Failure, Json, print_json, print_table, say
from tapete_rpc.addresses import routed

if TYPE_CHECKING:
    from tapete.v1.operations_pb2 import GetUpgradeResponse
    from tapete_client import Client

_IN_ORDER = ("wallet", "jackpot", "table", "lobby")
"""Each service is ready for what is new before another can send it."""

app = typer.Typer(help="See and finish the upgrade from 0.1.0.", no_args_is_help=True)


@app.command()
@as_operator
async def status(client: "Client", as_json: Json = False) -> None:
    """Show whether each service's upgrade is finished, and whether replicas of 0.1.0 are still running."""
    states = await upgrade_states(client)
    if as_json:
        print_json({name: document(state) for name, state in states.items()})
    else:
        print_table(
            ["Service", "Upgrade", "Replicas of 0.1.0"],
            [
                (
                    name,
                    "finished" if state.finished else "not finished",
                    "running" if state.old_replicas else "none",
                )
                for name, state in states.items()
            ],
        )


@app.command()
@as_operator
async def finish(
    client: "Client",
    why: Annotated[str, typer.Option(help="Recorded with your name.")] = "The upgrade went well.",
) -> None:
    """Turn on the new rules, rulings and records. There is no going back to 0.1.0 afterwards."""
    from tapete.v1.operations_pb2 import FinishUpgradeRequest
    from tapete_client import TapeteError
    from tapete_log.export_format import IN_FLIGHT_MS

    if old := [name for name, state in (await upgrade_states(client)).items() if state.old_replicas]:
        raise Failure(
            f"Replicas of 0.1.0 are still running: {', '.join(old)}. Stop them first. Nothing was changed."
        )
    changed = False
    for name in _IN_ORDER:
        request = FinishUpgradeRequest(service=name, why=why)
        try:
            done = await client.call(operations(client, name).FinishUpgrade, request, headers=routed(name))
        except TapeteError as error:
            raise Failure(
                f"The upgrade broke off at the {name} service: {error.sentence} Run this again as soon as you"
                f" can. Once one service has finished, the audit allows the rest {IN_FLIGHT_MS // 60_000} minutes."
            ) from None
        changed |= done.changed
    say("The upgrade is finished." if changed else "The upgrade was finished already.")


async def upgrade_states(client: "Client") -> "dict[str, GetUpgradeResponse]":
    """A replica of 0.1.0 does not know the question, which is an answer too."""
    from tapete.v1.operations_pb2 import GetUpgradeRequest, GetUpgradeResponse
    from tapete_client import TapeteError

    states = {}
    for name in _IN_ORDER:
        asking = operations(client, name).GetUpgrade
        try:
            states[name] = await client.call(asking, GetUpgradeRequest(service=name), headers=routed(name))
        except TapeteError as error:
            if error.reason != "UNIMPLEMENTED":
                raise
            states[name] = GetUpgradeResponse(old_replicas=True)
    return states
