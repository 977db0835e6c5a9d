"""Commands that ask each service the same thing: its health, its parked events and its record of changes."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tapete_cli.admin.formatting import document, first_of
from tapete_cli.admin.operator_command import Why, as_operator, operations
from tapete_cli.admin.times import past_time_in
from tapete_cli.options import SOCKET_SCHEMES, Address, Config, Data, run, settings_from, with_address
from tapete_cli.run import ServiceName
from tapete_commands.output import Failure, Json, print_json, print_table, say
from tapete_rpc.addresses import routed
from tapete_runtime.clock import moment

if TYPE_CHECKING:
    from tapete.v1.operations_pb2 import OperatorChange
    from tapete_client import Client
    from tapete_runtime.config.settings import Settings

OneService = Annotated[ServiceName | None, typer.Argument(metavar="[SERVICE]", help="By default, all four.")]

_HEALTH_SECONDS = 5


def health(
    service: OneService = None,
    address: Address = None,
    data: Data = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Exit with 0 if the services are serving, and 1, with the cause, if one is not. It needs no token."""
    settings = with_address(settings_from(config, address=address, data=data))
    if any(settings.address_of(name).startswith(SOCKET_SCHEMES) for name in _chosen(service)):
        raise Failure("Health is served over gRPC alone. Give the gRPC port or the gateway as HOST:PORT.", 2)

    async def ask_all() -> list[tuple[str, str]]:
        return await asyncio.gather(*(_health(settings, name) for name in _chosen(service)))

    answers = dict(zip(_chosen(service), run(ask_all()), strict=True))
    states = {name: state for name, (state, _) in answers.items()}
    if as_json:
        print_json(states)
    else:
        for name, state in states.items():
            say(f"{name}: {state}")
    if ill := [f"{name} at {settings.address_of(name)}" for name in states if states[name] != "serving"]:
        problems = [problem for _, problem in answers.values() if problem]
        raise Failure(" ".join([f"Not serving: {', '.join(ill)}.", *problems]))


async def _health(settings: "Settings", service: str) -> tuple[str, str]:
    """The state, and the sentence that says why a service is failing."""
    import grpc
    from grpc_health.v1 import health_pb2, health_pb2_grpc

    from tapete_rpc.channels import PROBLEM_HEADER, open_channel
    from tapete_runtime.rpc.service_client import client_tls

    asked = health_pb2.HealthCheckRequest(service=f"tapete.v1.{service.title()}Service")
    tls = settings.tls
    async with open_channel(
        settings.address_of(service), client_tls(tls), server_name=tls.server_name
    ) as channel:
        stub: Any = health_pb2_grpc.HealthStub(channel)
        call = stub.Check(asked, metadata=routed(service), timeout=_HEALTH_SECONDS)
        try:
            answer = await call
        except grpc.aio.AioRpcError:
            return "unreachable", ""
        problem = (await call.trailing_metadata()).get(PROBLEM_HEADER) or ""
    if answer.status == answer.SERVING:
        return "serving", ""
    return "failing" if problem else "stopping", problem


@as_operator
async def parked(client: "Client", service: OneService = None, as_json: Json = False) -> None:
    """List the events that failed too often, and are no longer sent."""
    from tapete.v1.operations_pb2 import ListParkedEventsRequest

    found = [
        (name, event)
        for name in _chosen(service)
        async for page in _pages(client, "ListParkedEvents", ListParkedEventsRequest(service=name))
        for event in page.events
    ]
    if as_json:
        print_json([{"service": name, **document(event)} for name, event in found])
    else:
        print_table(
            ["From", "To", "Event", "Made", "Error"],
            [(name, each.consumer, each.id, moment(each.created_ms), each.error) for name, each in found],
        )


@as_operator
async def retry(
    client: "Client",
    why: Why,
    service: OneService = None,
    event: Annotated[list[str] | None, typer.Option(help="Only this one. Can be repeated.")] = None,
) -> None:
    """Send parked events again. One that has been handled already is never paid twice."""
    from tapete.v1.operations_pb2 import RetryParkedEventsRequest

    retried = 0
    for name in _chosen(service):
        request = RetryParkedEventsRequest(service=name, ids=event, why=why)
        answer = await client.call(operations(client, name).RetryParkedEvents, request, headers=routed(name))
        retried += answer.retried
    if event and not retried:
        raise Failure("No such event is parked. `tapete admin parked` lists them.")
    say(f"Events sent again: {retried}.")


@as_operator
async def changes(
    client: "Client",
    service: Annotated[
        ServiceName | None,
        typer.Argument(
            metavar="[SERVICE]", help="Ask only this one, with no search and no credits or debits."
        ),
    ] = None,
    last: Annotated[int, typer.Option(min=1, help="How many to show.")] = 50,
    text: Annotated[str, typer.Option(help="Words to search for.")] = "",
    who: Annotated[str, typer.Option(help="Only those made by this name.")] = "",
    target: Annotated[str, typer.Option(help="Only those made to this, such as a player's id.")] = "",
    since: Annotated[
        int | None, typer.Option(parser=past_time_in, metavar="DAY", help="As 2026-12-29, by UTC.")
    ] = None,
    before: Annotated[int | None, typer.Option(parser=past_time_in, metavar="DAY")] = None,
    as_json: Json = False,
) -> None:
    """List who changed what and why, newest first."""
    if service and (text or who or target or since or before):
        raise Failure("A search covers all the services, so leave SERVICE out.", 2)
    listing = (
        _changes_of(client, service)
        if service
        else client.staff.changes(text, who=who, target=target, from_ms=since or 0, before_ms=before or 0)
    )
    found = [
        (service or {"ledger": "wallet"}.get(change.source, change.source), change)
        for change in await first_of(listing, last, option="--last")
    ]
    if as_json:
        print_json([{"service": name, **document(change)} for name, change in found])
    else:
        print_table(
            ["Time", "Service", "Who", "Did", "To", "Why"],
            [(moment(c.time_ms), name, c.who, c.action, c.target, c.why) for name, c in found],
        )


async def _changes_of(client: "Client", service: str) -> "AsyncGenerator[OperatorChange, None]":
    from tapete.v1.operations_pb2 import ListChangesRequest

    async for page in _pages(client, "ListChanges", ListChangesRequest(service=service)):
        for change in page.changes:
            yield change


def _chosen(service: ServiceName | None) -> list[str]:
    return [each.value for each in ServiceName if service in (None, each)]


def _pages(client: "Client", method: str, request: Any) -> AsyncIterator[Any]:
    listing = getattr(operations(client, request.service), method)
    return client.pages(listing, request, headers=routed(request.service))
