"""Streams that follow something in the store, and waking them when any replica changes it."""

import asyncio
from collections.abc import AsyncIterator, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial

import sqlalchemy as sa

from tapete_rpc.errors import unavailable
from tapete_runtime.clock import now_ms
from tapete_runtime.db.statements import AnyRow, Connection
from tapete_runtime.events.alarm import Alarm
from tapete_runtime.service import ServiceRuntime

HEARTBEAT_S = 20
"""These streams stay open for as long as an app does, so their heartbeats are most of what an idle player costs."""
_SHORTEST_POLL_S = 1
_LATEST_COMMIT_MS = 10_000
"""How long after its `changed_at`, by this replica's clock, a change may still be committed."""


class Follower:
    def __init__(self, stopping: asyncio.Event) -> None:
        self.version = -1
        """Its stream sets this to the version that it has read."""
        self.woken = asyncio.Event()
        self.woken.set()
        self._stopping = stopping

    async def turns(self) -> AsyncIterator[bool]:
        """True at first and whenever there may be something new to read. False when a heartbeat is due."""
        while not self._stopping.is_set():
            is_woken = self.woken.is_set()
            self.woken.clear()
            yield is_woken
            with suppress(TimeoutError):
                async with asyncio.timeout(HEARTBEAT_S):
                    await self.woken.wait()
        raise unavailable("SERVER_STOPPING", "This server is stopping. Call again.")


class RecentChanges:
    """Asking a SQL table that has an `id`, a `version` and an indexed `changed_at` what has changed lately."""

    def __init__(self, runtime: ServiceRuntime, table: sa.Table) -> None:
        self._db = runtime.db
        self._changed = sa.select(table.c.id, table.c.version).where(
            table.c.changed_at > sa.bindparam("since")
        )
        self._read_at = now_ms()
        self.alarm = Alarm(poll_s=lambda: max(runtime.hints.poll_s(), _SHORTEST_POLL_S))

    async def read(self, is_wanted: bool) -> Sequence[AnyRow]:
        """Each id and version since the last call, and some from before it."""
        began, changed = now_ms(), list[AnyRow]()
        if is_wanted:
            async with self._db.read() as connection:
                changed += await connection.rows(self._changed, since=self._read_at - _LATEST_COMMIT_MS)
        self._read_at = began
        return changed


class Followers:
    """Of the rows of a SQL table that has an `id`, a `version` that each change raises, and an indexed `changed_at`.

    A change wakes its followers by a hint. In case that is lost, one query now and then asks what has changed
    lately, so a follower of a row that does not change costs the store nothing.
    """

    def __init__(self, runtime: ServiceRuntime, table: sa.Table) -> None:
        self._runtime = runtime
        self._topic = table.name
        self._recent = RecentChanges(runtime, table)
        self._followers: dict[str, set[Follower]] = {}
        runtime.hints.listen(self._topic, self.wake)
        runtime.when(self._recent.alarm, self.poll_changes)
        runtime.before_stop.append(self.wake_all)

    @contextmanager
    def follow(self, key: str) -> Iterator[Follower]:
        follower = Follower(self._runtime.stopping)
        followers = self._followers.setdefault(key, set())
        followers.add(follower)
        try:
            yield follower
        finally:
            followers.remove(follower)
            if not followers:
                del self._followers[key]

    def keys(self) -> Collection[str]:
        """Those that are followed at this replica."""
        return self._followers.keys()

    def count(self, key: str) -> int:
        return len(self._followers.get(key, ()))

    def tell(self, connection: Connection, keys: Collection[str]) -> None:
        """In the write that changes these rows: wake their followers, on every replica, once it has committed."""
        if keys:
            connection.after_commit += [
                partial(self.wake, keys),
                partial(self._runtime.hints.send, self._topic, keys),
            ]

    def wake(self, keys: Iterable[str]) -> None:
        for key in keys:
            for follower in self._followers.get(key, ()):
                follower.woken.set()

    async def wake_all(self) -> None:
        self.wake(self._followers)

    async def poll_changes(self) -> None:
        for key, version in await self._recent.read(bool(self._followers)):
            for follower in self._followers.get(key, ()):
                if follower.version < version:
                    follower.woken.set()
