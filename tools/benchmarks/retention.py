"""What a match leaves in the table service's store before and after pruning, and what pruning costs a move.

One staked match of Brisca is played, and its rows are copied under other ids.
"""

import argparse
import asyncio
import secrets
import statistics
import tempfile
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from tapete_client import Client, Table
from tapete_runtime.db.database import Database
from tapete_table.storage.schema import entries, matches
from testkit.harness import eventually, played, seated, settled, tapete
from testkit.servers import shared_servers

_MOVES_AT_REST = 400


async def copy_match(db: Database, copies: int) -> None:
    async with db.write() as connection:
        (match,), log = await connection.rows(matches.select()), await connection.rows(entries.select())
        for _ in range(copies):
            table = secrets.token_hex(len(match.id) // 2)
            await connection.insert(matches, [match._asdict() | {"id": table}])
            await connection.insert(entries, [row._asdict() | {"table_id": table} for row in log])


async def bytes_stored(db: Database) -> int:
    """Rows and indexes, with no free space among them."""
    async with db.read() as connection:
        if not db.is_postgres:
            await connection.sql("VACUUM")
            size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        else:
            names = [f"{db.schema}.{table.name}" for table in (entries, matches)]
            await connection.sql(f"VACUUM FULL {', '.join(names)}")
            size = "SELECT " + " + ".join(f"pg_total_relation_size('{name}')" for name in names)
        return int((await connection.sql(size))[0][0])


async def time_moves(players: list[Client], is_done: Callable[[int], Awaitable[bool]]) -> str:
    """The median and the 99th percentile, in milliseconds, of whole matches' moves."""
    times: list[float] = []

    async def play(table: Table) -> None:
        async for update in table.turns():
            if table.seat in update.waiting_for and update.legal_moves:
                began = time.perf_counter()
                await table.move(update.legal_moves[0])
                times.append((time.perf_counter() - began) * 1000)

    while not await is_done(len(times)):
        await asyncio.gather(*map(play, await seated(players, "brisca")))
    return f"{statistics.median(times):.1f}, {statistics.quantiles(times, n=100)[-1]:.1f}"


async def measure(store: dict[str, Any], count: int, folder: Path) -> list[str]:
    async def has_enough(moves: int) -> bool:
        return moves >= _MOVES_AT_REST

    async def is_deleted(_: int = 0) -> bool:
        found = await operator.retention()
        return found.deleted_through == found.pruned_through

    async def is_prunable() -> bool:
        found = await operator.retention()
        return found.prunable_through > found.pruned_through

    limits = {"actions_per_second": 100_000, "work_percent": 100_000}
    async with tapete(store, limits=limits, port=0, log_level="error", data=folder / "data") as system:
        db, operator, players = system.server.runtimes["table"].db, system.operator(), await system.guests(4)
        await played(players, "brisca", 100)
        await settled(players)
        await copy_match(db, count - 1)
        for period in "12":
            await system.export(folder / period)
        before = await bytes_stored(db)
        await eventually(is_prunable)
        at_rest = await time_moves(players, has_enough)
        began = time.monotonic()
        await operator.prune_logs(1, "a benchmark")
        meanwhile = await time_moves(players, is_deleted)
        seconds = time.monotonic() - began
        # The matches that were timed must be pruned too.
        await system.export(folder / "3")
        await system.export(folder / "4")
        await eventually(is_prunable)
        await operator.prune_logs(3, "a benchmark")
        await eventually(is_deleted)
        async with db.read() as connection:
            total = len(await connection.rows(matches.select().with_only_columns(matches.c.period)))
        after = await bytes_stored(db)
    return [f"{before // count:,}", f"{after // total:,}", f"{count / seconds:.0f}", at_rest, meanwhile]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=2000)
    count = parser.parse_args().matches
    print(
        "| Store | Bytes before | Bytes after | Matches pruned a second | Move at rest | Move while pruning |"
    )
    print("| --- " * 6 + "|")
    with shared_servers() as (database_url, nats_url), tempfile.TemporaryDirectory() as scratch:
        postgres = {"database_url": database_url, "nats_url": nats_url}
        for name, store in (("SQLite", {}), ("PostgreSQL", postgres)):
            print(
                f"| {' | '.join([name, *asyncio.run(measure(store, count, Path(scratch, name)))])} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
