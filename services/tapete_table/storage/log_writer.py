"""The replica's one writer: it commits all its tables' entries in groups, and only then lets news of them out."""

import asyncio
import time
from collections.abc import Callable, Collection
from typing import Protocol

import structlog

from tapete_log.entries import Entry
from tapete_log.table_log import TableLog
from tapete_runtime.db.database import Database
from tapete_runtime.db.statements import Rows
from tapete_runtime.events.alarm import Alarm
from tapete_runtime.events.outbox import Outbox
from tapete_table import metrics
from tapete_table.shards import ShardLease
from tapete_table.storage.group_commit import Group, commit
from tapete_table.storage.log_store import entry_row
from tapete_table.storage.schema import OPENING, SEAL

_log = structlog.get_logger()
_COMMIT_SECONDS = 10
_INTERVAL_FOR_A_TABLE, _LONGEST_INTERVAL = 0.003, 0.012
"""A commit costs as much CPU as two or three moves. So once several tables share one, the next waits for more."""
_BEHIND_SECONDS = 0.25
_BEHIND_FOR_SECONDS = 1


class Writing(Protocol):
    log: TableLog
    lease: ShardLease

    def on_commit(self, seq: int) -> None: ...


class LogWriter:
    def __init__(
        self, db: Database, outbox: Outbox, to_log: Alarm, on_lost: Callable[[Collection[ShardLease]], None]
    ) -> None:
        """`on_lost` is given the leases whose entries were refused, or may or may not have been stored.

        `to_log` is rung when an opening or a seal waits for the public log.
        """
        self._to_log = to_log
        self._db = db
        self._outbox = outbox
        self._on_lost = on_lost
        self._groups: dict[ShardLease, Group] = {}
        self._reached: dict[Writing, int] = {}
        self._oldest = 0.0
        self._behind_until = 0.0
        self._worker: asyncio.Task[None] | None = None

    @property
    def is_behind(self) -> bool:
        """Confirmations have been slow of late, so a new match would hurt those in play."""
        return time.monotonic() < self._behind_until

    def add(
        self, runner: Writing, entry: Entry, action_id: str = "", seal: str = "", events: Rows = ()
    ) -> None:
        """All that is added without an `await` between goes into one commit."""
        log, shard = runner.log, runner.lease.shard
        if not self._groups:
            self._oldest = time.monotonic()
        group = self._groups.get(runner.lease) or self._groups.setdefault(runner.lease, Group())
        row = entry_row(log.table, entry, action_id)
        row["shard"] = shard
        group.entries.append(row)
        if entry.seq == 1 or seal:
            group.matches[log.table] = {
                "id": log.table,
                "shard": shard,
                "game": log.opening.game,
                "secret": log.secret,
                "opened_at": log.entries[0].at,
                "ended_at": entry.at if seal else 0,
                "seal": seal,
                "period": 0,
            }
            kinds = [OPENING] * (entry.seq == 1) + [SEAL] * bool(seal)
            group.unlogged += [{"shard": shard, "kind": kind, "table_id": log.table} for kind in kinds]
        if events:
            group.events += [{**event, "shard": shard} for event in events]
        self._reached[runner] = entry.seq
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())

    async def _work(self) -> None:
        while self._groups:
            began, tables = time.monotonic(), len(self._reached)
            await self._commit()
            interval = min((tables - 1) * _INTERVAL_FOR_A_TABLE, _LONGEST_INTERVAL)
            if (rest := began + interval - time.monotonic()) > 0:
                await asyncio.sleep(rest)

    async def _commit(self) -> None:
        groups, reached, oldest = self._groups, self._reached, self._oldest
        self._groups, self._reached = {}, {}
        whole = _joined(groups)
        try:
            async with asyncio.timeout(_COMMIT_SECONDS):
                held = await commit(self._db, whole)
        except Exception as error:
            _log.warning("a commit's outcome is unknown, so its tables are reloaded", problem=repr(error))
            held = set()
        if lost := [lease for lease in groups if lease.shard not in held]:
            self._on_lost(lost)
        for runner, seq in reached.items():
            if not runner.lease.is_over:
                self._confirm(runner, seq)
        if whole.events:
            self._outbox.wake()
        if whole.unlogged:
            self._to_log.ring()
        waited = time.monotonic() - oldest
        if waited > _BEHIND_SECONDS:
            self._behind_until = time.monotonic() + _BEHIND_FOR_SECONDS
        metrics.COMMIT_SECONDS.observe(waited)
        metrics.ENTRIES.inc(len(whole.entries) if held else 0)

    def _confirm(self, runner: Writing, seq: int) -> None:
        """One match's fault must not leave the rest of the group unconfirmed, or itself without a clock."""
        try:
            runner.on_commit(seq)
        except Exception:
            _log.exception(
                "a match failed after a commit, so its shard is reloaded", table_id=runner.log.table
            )
            self._on_lost([runner.lease])


def _joined(groups: dict[ShardLease, Group]) -> Group:
    whole = Group()
    for lease, group in groups.items():
        if not lease.is_over:
            whole.epochs[lease.shard] = lease.epoch
            whole.entries += group.entries
            whole.matches |= group.matches
            whole.unlogged += group.unlogged
            whole.events += group.events
    return whole
