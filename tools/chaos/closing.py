"""Taking exports while play goes on, and at the end letting the system come to rest and taking stock."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from chaos.cluster import Cluster
from chaos.waiting import comes_true, rest
from tapete.v1 import table_pb2
from tapete.v1.wallet_pb2 import Balance
from tapete_client import Client, TapeteError

_EXPORT_EVERY = 15


class Exports:
    def __init__(self, operator: Client, folder: Path) -> None:
        self.taken: list[Path] = []
        self._operator = operator
        self._folder = folder

    async def take_until(self, closing: asyncio.Event) -> None:
        while not closing.is_set():
            await self.take()
            await rest(_EXPORT_EVERY, closing)

    async def take(self) -> None:
        """A fault can break one off, and the same period is then asked for again."""
        period = len(self.taken) + 1
        folder = self._folder / f"period-{period}"
        async with asyncio.timeout(120):
            while True:
                try:
                    await self._operator.export(folder, period)
                except TapeteError as error:
                    if not error.is_passing:
                        raise
                    await asyncio.sleep(0.5)
                else:
                    return self.taken.append(folder)


@dataclass
class Stock:
    stuck_matches: list[str]
    stuck_events: list[str]
    balances: dict[str, Balance]


async def take_stock(cluster: Cluster, operator: Client, players: list[str], patience: float) -> Stock:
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
    return Stock(stuck, await cluster.undelivered_events(), await balances())
