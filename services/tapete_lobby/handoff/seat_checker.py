"""Asking the table service whether players are still at their tables, ahead of the events that would say so."""

from collections.abc import Collection
from typing import NamedTuple

import sqlalchemy as sa

from tapete.v1.table_pb2 import CheckTablesRequest, CheckTablesResponse
from tapete.v1.table_pb2_grpc import TableServiceStub
from tapete_lobby.model.tickets import Stage
from tapete_lobby.storage.schema import tickets
from tapete_rpc.errors import TapeteError, overloaded
from tapete_runtime.batching import Batcher
from tapete_runtime.db.statements import among
from tapete_runtime.service import ServiceRuntime

_INTERVAL_S = 0.15
"""Every Join starts here, so in a busy lobby this sets the size of the batches in all the steps that follow."""

_SEATS = sa.select(tickets.c.player, tickets.c.stage, tickets.c.table_id).where(
    among(tickets.c.player, "players")
)


class TableLeft(NamedTuple):
    """A table that a player is seated at in the store, but is done with in truth. Its id is "" if there is none."""

    table_id: str = ""
    dodged: bool = False


class SeatChecker:
    def __init__(self, runtime: ServiceRuntime) -> None:
        self._runtime = runtime
        self._table = TableServiceStub(runtime.service_client.channel("table"))
        self._checks = Batcher("players joining", self._check_all, interval=_INTERVAL_S)

    async def table_left_by(self, player: str) -> TableLeft:
        return await self._checks.submit(player)

    async def check(self, table_ids: Collection[str]) -> CheckTablesResponse:
        return await self._runtime.service_client.call(
            self._table.CheckTables, CheckTablesRequest(table_ids=table_ids)
        )

    async def _check_all(self, players: list[str]) -> list[TableLeft | Exception]:
        async with self._runtime.db.read() as connection:
            rows = await connection.rows(_SEATS, players=players)
        seats = {row.player: row.table_id for row in rows if row.stage == Stage.SEATED}
        try:
            truth = await self.check(set(seats.values())) if seats else CheckTablesResponse()
        except TapeteError as error:
            refusal = overloaded("tables to look after") if error.is_passing else error
            return [refusal if player in seats else TableLeft() for player in players]
        ended, left = set(truth.ended_table_ids), {(seat.player_id, seat.table_id) for seat in truth.left}
        done = {player: table for player, table in seats.items() if table in ended or (player, table) in left}
        dodged = {(seat.player_id, seat.table_id) for seat in truth.dodged}
        return [TableLeft(done.get(player, ""), (player, done.get(player)) in dodged) for player in players]
