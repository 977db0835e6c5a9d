"""Letting the system come to rest, and reading what is left in it."""

from dataclasses import dataclass

from chaos.deployment.cluster import Cluster
from chaos.waiting import comes_true
from tapete.v1 import table_pb2
from tapete.v1.wallet_pb2 import Balance
from tapete_client import Client, TapeteError


@dataclass
class FinalState:
    stuck_matches: list[str]
    stuck_events: list[str]
    balances: dict[str, Balance]


async def read_final_state(
    cluster: Cluster, operator: Client, players: list[str], patience: float
) -> FinalState:
    """A match that is still in play is stuck. It is then voided, so that its log can be exported too."""

    async def live_tables() -> list[str]:
        pages = operator.pages(operator.table.ListLiveTables, table_pb2.ListLiveTablesRequest())
        return [table.table_id async for page in pages for table in page.tables]

    async def balances() -> dict[str, Balance]:
        return {player: await operator.balance(player) for player in players}

    async def has_no_matches() -> bool:
        return not await live_tables()

    async def is_at_rest() -> bool:
        return not (
            await cluster.undelivered_events() or any(each.held for each in (await balances()).values())
        )

    await comes_true(has_no_matches, patience)
    stuck = await live_tables()
    for table in stuck:
        try:
            await operator.call(operator.table.Void, table_pb2.VoidRequest(table_id=table, why="stuck"))
        except TapeteError as error:
            if error.reason != "MATCH_OVER":
                raise
    await comes_true(is_at_rest, max(patience, 15))
    return FinalState(stuck, await cluster.undelivered_events(), await balances())
