"""The console over a month of play: how soon each page's calls are answered, and what they cost the players."""

import asyncio
import itertools
import time
from collections import defaultdict
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from functools import partial

from benchmarks.speed import month_of_play
from benchmarks.speed.drivers.background_play import beside_moves, compared, dealt_tables
from benchmarks.speed.environment import SETTINGS, Environment, Row, namespace_of
from tapete.v1.table_pb2 import ListLiveTablesRequest
from tapete_client import Client
from tapete_runtime.config.settings import Settings
from testkit.harness import SOCKET
from testkit.processes import DeployedClients

_PAGES_A_SECOND = 2
_SECONDS = 15

Page = Callable[[], list[Awaitable[object]]]


async def measure(env: Environment, size: int, other_tables: int) -> Row:
    url = env.new_database()
    async with env.tapete(url) as system:
        settings = Settings.model_validate({**SETTINGS, "database_url": url, "namespace": namespace_of(url)})
        regular, other, *_ = await month_of_play.fill(settings, size)
        desk, began = system.operator(transport=SOCKET), time.perf_counter()
        while (await desk.figures.of_days()).catching_up:  # noqa: ASYNC110 - another process counts
            await asyncio.sleep(1)
        counted_s = round(time.perf_counter() - began)
        env.sql("VACUUM ANALYZE", url)
        env.sql("CHECKPOINT")
        table = (await anext(desk.ended_matches())).table_id
        opened = await _open_pages(system, _pages(desk, regular, other, table), other_tables, _SECONDS)
        return {"players": size, "matches": size, "counted_s": counted_s, **opened}


async def _open_pages(
    system: DeployedClients, pages: dict[str, Page], other_tables: int, seconds: float
) -> Row:
    """Quiet spells and busy ones take turns, so that a machine's drift falls on both."""
    took: defaultdict[str, list[float]] = defaultdict(list)
    turns = itertools.cycle(pages)

    async def browse() -> None:
        for name in itertools.islice(turns, round(seconds * _PAGES_A_SECOND)):
            began = time.perf_counter()
            await asyncio.gather(*pages[name]())
            took[name].append(time.perf_counter() - began)
            await asyncio.sleep(began + 1 / _PAGES_A_SECOND - time.perf_counter())

    without, during = list[float](), list[float]()
    for _ in range(2):
        tables = await dealt_tables(system, other_tables)
        without += (await beside_moves(tables, partial(asyncio.sleep, seconds)))[2]
        during += (await beside_moves(tables, browse))[2]
    slowest = {name: round(max(times) * 1000) for name, times in took.items()}
    return {
        "slowest_ms_by_page": slowest,
        "slowest_page_ms": max(slowest.values()),
        **compared(without, during),
    }


def _pages(desk: Client, player: str, other: str, table: str) -> dict[str, Page]:
    """The calls that each makes as it opens."""
    return {
        "overview": lambda: [desk.status(), desk.figures.of_days(), _first(desk.reports.all())],
        "newest players": lambda: [_first(desk.find_players())],
        "a common name": lambda: [_first(desk.find_players("maria"))],
        "a name that nobody has": lambda: [_first(desk.find_players("zzz"))],
        "a player": lambda: [
            desk.inspect_player(player),
            desk.balance(player),
            desk.limits.get(player),
            anext(desk.statement(player)),
            _first(desk.matches(player)),
            _first(desk.staff.changes(target=player)),
            _first(desk.figures.pairs(player)),
        ],
        "matches": lambda: [
            desk.call(desk.table.ListLiveTables, ListLiveTablesRequest()),
            _first(desk.ended_matches()),
        ],
        "a match": lambda: [desk.ended_match(table), desk.losses(table)],
        "figures": lambda: [desk.figures.of_days(), desk.figures.winners()],
        "pairs": lambda: [_first(desk.figures.pairs())],
        "a pair": lambda: [_first(desk.figures.pair_matches(player, other))],
        "changes": lambda: [_first(desk.staff.changes())],
        "a word that no change has": lambda: [_first(desk.staff.changes("zzz"))],
        "settings": lambda: [desk.settings.all()],
    }


async def _first(listing: AsyncGenerator[object, None]) -> None:
    """Which fetches a whole page."""
    async with aclosing(listing):
        await anext(listing, None)
