"""All that changes pools and streaks: the settings, an operator, and settled matches."""

from collections.abc import Sequence

import structlog
from grpc import StatusCode

from tapete.v1 import events_pb2 as events
from tapete_jackpot import store
from tapete_jackpot.journal import Journal
from tapete_jackpot.metrics import AWARDED, AWARDS
from tapete_jackpot.stored_streaks import StoredStreaks
from tapete_jackpot.terms import BY_SETTINGS, id_of, offered_pools, pools_of, terms_of
from tapete_log.jackpots.arrivals import arrive
from tapete_log.jackpots.pools import Pool, pool_of
from tapete_log.jackpots.streaks import waiting_of
from tapete_log.opening import pool_name
from tapete_log.rulings import FIRST_RULINGS
from tapete_rpc.errors import TapeteError, invalid
from tapete_runtime.db.operator_changes import record_change
from tapete_runtime.db.statements import Connection
from tapete_runtime.db.upgrade import is_finished
from tapete_runtime.service import ServiceRuntime

_log = structlog.get_logger()


class Jackpots:
    def __init__(self, runtime: ServiceRuntime) -> None:
        self._settings, self._db, self._outbox = runtime.settings, runtime.db, runtime.outbox

    async def take_settings(self) -> None:
        async with self._db.write() as connection:
            await self._configure(connection, BY_SETTINGS if await is_finished(connection) else None)

    async def finish_upgrade(self, connection: Connection, by: str, why: str) -> None:
        await self._configure(connection, by)

    async def open_pools(self, game: str, stakes: Sequence[int]) -> None:
        async with self._db.write() as connection:
            journal = await Journal.open(connection)
            wanted = pools_of(self._settings.jackpots, game, stakes, journal.rulings)
            await journal.load_pools(wanted)
            for name, terms in wanted.items():
                if name not in journal.pools:
                    journal.configure(name, terms)
            await journal.save(self._outbox)

    async def set_pool(self, name: str, start: int | None, ceiling: int | None, by: str, why: str) -> Pool:
        async with self._db.write() as connection:
            journal = await Journal.open(connection)
            await journal.load_pools([name])
            if (pool := journal.pools.get(name)) is None:
                raise TapeteError(StatusCode.NOT_FOUND, "UNKNOWN_POOL", f"There is no pool {name}.")
            terms = pool.start if start is None else start, pool.ceiling if ceiling is None else ceiling
            if terms != (pool.start, pool.ceiling):  # so that a call that is made again adds nothing
                try:
                    journal.add_entry(pool.set_terms(*terms, by, why, journal.rulings))
                except ValueError as error:
                    raise invalid("ceiling" if start is None else "start", str(error)) from None
                await journal.save(self._outbox)
                await record_change(connection, by, "set pool", name, why)
        return pool

    async def consume(self, news: Sequence[events.DomainEvent]) -> None:
        by_table = {match.table_id: match for match in map(_settled_match, news)}
        async with self._db.write() as connection:
            if tables := await store.not_arrived(connection, by_table):
                await self._take(connection, [by_table[table] for table in tables])

    async def _configure(self, connection: Connection, upgraded_by: str | None) -> None:
        """Give each pool that is on offer the settings' terms. Once upgraded, the new rulings are marked first.

        Under the first rulings a ceiling below a pool would make it fall, so those terms wait for the upgrade.
        """
        journal = await Journal.open(connection)
        if upgraded_by:
            journal.mark_new_rulings(upgraded_by)
        offered = offered_pools(self._settings, journal.rulings)
        await journal.load_pools(offered)
        for name, terms in offered.items():
            pool = journal.pools.get(name)
            if not (journal.rulings == FIRST_RULINGS and pool and pool.amount > terms.ceiling):
                journal.configure(name, terms)
        await journal.save(self._outbox)

    async def _take(self, connection: Connection, matches: list[events.MatchEnded]) -> None:
        journal, stored = await Journal.open(connection), StoredStreaks(connection)
        streaks = await stored.load([waiting_of(match, journal.rulings) for match in matches])
        pools = [pool_of(match, journal.rulings) for match in matches]
        await journal.load_pools({*pools, *(result.pool for result in streaks.waiting.values())} - {""})
        for match, pool in zip(matches, pools, strict=True):
            if pool and pool not in journal.pools:
                is_streak = match.jackpot == events.JACKPOT_KIND_STREAK
                journal.configure(pool, terms_of(self._settings.jackpots, match.stake, is_streak=is_streak))
            journal.add_arrival(match)
            for entry in arrive(match, journal.pools, streaks, journal.rulings):
                journal.add_entry(entry)
        await stored.save(streaks)
        await journal.save(self._outbox)
        connection.after_commit.append(lambda: _report(journal, matches))


def _settled_match(event: events.DomainEvent) -> events.MatchEnded:
    match = event.match_settled.match
    if not match.table_id:
        raise ValueError(f"The jackpot takes only settled matches, not this {event.WhichOneof('kind')}.")
    if match.pool not in ("", pool_name(match.game, match.stake)):
        raise ValueError(
            f"Table {match.table_id} names a pool, {match.pool}, that is not its game's and stake's."
        )
    return match


def _report(journal: Journal, matches: Sequence[events.MatchEnded]) -> None:
    for match in matches:
        _log.info("a match was counted", table_id=match.table_id, pool=match.pool, coins=match.jackpot_share)
    for entry in journal.entries:
        if entry.kind == "award":
            game, coins = id_of(entry.pool).game, sum(entry.prizes.values())
            AWARDS.labels(game).inc()
            AWARDED.labels(game).inc(coins)
            _log.info("a jackpot was won", table_id=entry.table, pool=entry.pool, coins=coins)
