"""Searching the changes of all four services, and of the key file, as one record."""

import asyncio
from collections.abc import Iterator

from tapete.v1.operations_pb2 import ChangeFilter, FindChangesRequest, OperatorChange
from tapete.v1.operations_pb2_grpc import OperationsServiceStub
from tapete_runtime.auth.keys import Keys
from tapete_runtime.db.operator_changes import place_of
from tapete_runtime.service import ServiceRuntime

NEWEST = (2**62, "keys", 0)


async def search_changes(
    runtime: ServiceRuntime, wanted: ChangeFilter, before: OperatorChange, size: int
) -> list[OperatorChange]:
    """Newest first, and at least one more than `size` if there are as many."""
    client = runtime.service_client

    async def of(service: str) -> list[OperatorChange]:
        request = FindChangesRequest(service=service, filter=wanted, before=before, page_size=size)
        finding = OperationsServiceStub(client.channel(service)).FindChanges
        return list((await client.call(finding, request, timeout=8)).changes)

    found = [change for own in await asyncio.gather(*map(of, runtime.deployed)) for change in own]
    found += [
        change
        for change in _new_keys(runtime.tokens.keys)
        if place_of(change) < place_of(before) and _fits(change, wanted)
    ]
    return sorted(found, key=place_of, reverse=True)


def _new_keys(keys: Keys) -> Iterator[OperatorChange]:
    """The first key was no change."""
    for number, made in enumerate(keys.file.generations[1:], 1):
        yield OperatorChange(
            time_ms=made.made_at,
            who=made.who,
            action="rotate keys",
            target=made.id,
            why=made.why,
            source="keys",
            number=number,
        )


def _fits(change: OperatorChange, wanted: ChangeFilter) -> bool:
    text = f"{change.who} {change.action} {change.target} {change.why}".lower()
    return (
        wanted.from_ms <= change.time_ms < (wanted.before_ms or NEWEST[0])
        and wanted.who.lower() in ("", change.who.lower())
        and wanted.target in ("", change.target)
        and all(word in text for word in wanted.text.lower().split())
    )
