"""The players' display names. Only the lobby stores them, so that deleting an account leaves none behind."""

import asyncio
from collections.abc import Sequence
from typing import Any

from tapete.v1.accounts_pb2 import GetDisplayNamesRequest
from tapete.v1.accounts_pb2_grpc import AccountServiceStub
from tapete_log.opening import Opening
from tapete_rpc.errors import TapeteError
from tapete_runtime.batching import Batcher
from tapete_runtime.rpc.service_client import ServiceClient
from tapete_table import metrics

LONGEST_WAIT_SECONDS = 0.5
"""A seat that is coming back to its turn must not wait for the lobby."""
_NAMES_A_CALL = 200


class DisplayNames:
    def __init__(self, service_client: ServiceClient) -> None:
        self._service_client = service_client
        self._batches = Batcher(
            "names to look up", self._look_up, largest=50, most_waiting=500, interval=0.02
        )

    async def at(self, opening: Opening, *, in_a_hurry: bool = True) -> list[str] | None:
        """A name or "" for each seat. None if the lobby has not said in time."""
        try:
            async with asyncio.timeout(LONGEST_WAIT_SECONDS if in_a_hurry else None):
                return await self._batches.submit([seat.player for seat in opening.seats])
        except (TapeteError, TimeoutError):
            metrics.NAMES_MISSED.inc()
            return None

    async def _look_up(self, tables: list[Sequence[str]]) -> list[list[str]]:
        lobby: Any = AccountServiceStub(self._service_client.channel("lobby"))
        wanted = sorted({player for players in tables for player in players if player})
        names: dict[str, str] = {}
        for start in range(0, len(wanted), _NAMES_A_CALL):
            request = GetDisplayNamesRequest(player_ids=wanted[start : start + _NAMES_A_CALL])
            names.update((await self._service_client.call(lobby.GetDisplayNames, request)).display_names)
        return [[names.get(player, "") for player in players] for players in tables]
