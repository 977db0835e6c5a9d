"""Letting the system come to rest, and reading what is left in it."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from chaos.deployment.cluster import Cluster
from chaos.waiting import comes_true, unless_refused
from tapete.v1 import table_pb2
from tapete.v1.tournaments_pb2 import Tournament, TournamentStanding
from tapete.v1.wallet_pb2 import Balance
from tapete_client import Client


class EndedTournament(NamedTuple):
    tournament: Tournament
    standings: Sequence[TournamentStanding]


@dataclass
class FinalState:
    stuck_matches: list[str]
    stuck_events: list[str]
    balances: dict[str, Balance]
    stuck_tournaments: list[str]
    tournaments: list[EndedTournament]


async def read_final_state(
    cluster: Cluster, operator: Client, players: list[str], patience: float
) -> FinalState:
    """A match that is still in play is stuck. It is then voided, so that its log can be exported too.

    So is a tournament that is not over, which is then called off.
    """

    async def live_tables() -> list[str]:
        pages = operator.pages(operator.table.ListLiveTables, table_pb2.ListLiveTablesRequest())
        return [table.table_id async for page in pages for table in page.tables]

    async def balances() -> dict[str, Balance]:
        return {player: await operator.balance(player) for player in players}

    async def has_no_matches() -> bool:
        return not await live_tables()

    async def void(table: str) -> None:
        """One that is beyond even this must not cost the run its verdict."""
        request = table_pb2.VoidRequest(table_id=table, why="stuck")
        with suppress(TimeoutError), unless_refused("MATCH_OVER"):
            await asyncio.wait_for(operator.call(operator.table.Void, request), 30)

    async def is_at_rest() -> bool:
        return not (
            await cluster.undelivered_events()
            or any(each.held or each.entered for each in (await balances()).values())
        )

    stuck_tournaments = [each.id async for each in operator.tournaments.all()]
    for name in stuck_tournaments:
        with unless_refused("TOURNAMENT_OVER"):
            await operator.tournaments.cancel(name, "stuck")
    await comes_true(has_no_matches, patience)
    stuck = await live_tables()
    await asyncio.gather(*map(void, stuck))
    await comes_true(is_at_rest, max(patience, 15))
    ended = [
        EndedTournament(each, await operator.tournaments.standings(each.id))
        async for each in operator.tournaments.all(over=True)
    ]
    return FinalState(stuck, await cluster.undelivered_events(), await balances(), stuck_tournaments, ended)
