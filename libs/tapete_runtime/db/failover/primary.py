"""Connecting to whichever of several PostgreSQL hosts takes writes.

libpq can do that too, but it tries them in turn for each connection, so a first host that has vanished costs two
seconds every time. Nor would it leave a former primary that still answers, and on which every commit now hangs.
"""

import asyncio
import math
import os
import socket
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakSet

import psycopg
import structlog

ASK_SECONDS = 0.25
_FIRST_ANSWERS_SECONDS = 0.5
_WAIT_SECONDS = 2.5
_CUT_SECONDS = 2
"""For this long after a failover, a lost connection is likely one that was cut then."""
_READ_ONLY = "is read-only"
_STATE = """
SELECT system_identifier, CASE WHEN current_setting('transaction_read_only') = 'off' THEN
    ('x' || left(pg_walfile_name(pg_current_wal_lsn()), 8))::bit(32)::int END
FROM pg_control_system()
"""
_STATE_WITH_NO_TIMELINE = "SELECT 0, CASE WHEN current_setting('transaction_read_only') = 'off' THEN 0 END"

_log = structlog.get_logger()
_Connection = psycopg.AsyncConnection[tuple[Any, ...]]


@dataclass
class _Host:
    parameters: dict[str, Any]
    problem: str = "has not answered"
    """Empty while it takes writes."""
    cluster: int = 0
    timeline: int = 0
    """Each promotion in a cluster raises it."""
    was_asked: asyncio.Event = field(default_factory=asyncio.Event)
    asking: _Connection | None = None

    def __str__(self) -> str:
        return f"{self.parameters['host']}:{self.parameters['port']}"


class Primary:
    """From its first connection until `close`, it keeps asking each host whether it takes writes."""

    def __init__(self, hosts: list[dict[str, Any]]) -> None:
        self._hosts = [_Host({**each, "target_session_attrs": "any"}) for each in hosts]
        self._current: _Host | None = None
        self._moved_at = -math.inf
        self._newest: dict[int, int] = {}
        """The highest timeline that has been seen, by cluster."""
        self._answered = asyncio.Event()
        self._given: WeakSet[_Connection] = WeakSet()
        self._connecting: set[asyncio.Timeout] = set()
        """Each ends a try to connect, which then starts again on the new primary."""
        self._watchers: list[asyncio.Task[None]] = []

    async def connect(self, *_: object, **options: Any) -> _Connection:
        """Stands for psycopg's."""
        while True:
            host, limit = await self._writable(), asyncio.timeout(None)
            with suppress(TimeoutError):
                async with limit:
                    self._connecting.add(limit)
                    try:
                        self._given.add(connection := await _Connection.connect(**options, **host.parameters))
                    finally:
                        self._connecting.discard(limit)
                if host is self._current:
                    return connection
                await connection.close()

    def doubt(self) -> None:
        """A statement has lost its connection, so no new one is tried until the host has answered again."""
        if self._current and not self._current.problem and time.monotonic() > self._moved_at + _CUT_SECONDS:
            self._current.problem = "has not answered"

    async def close(self) -> None:
        for host in self._hosts:
            _cut(host.asking)  # or psycopg would wait to cancel its question
        watchers, self._watchers = self._watchers, []
        for watcher in watchers:
            watcher.cancel()
        await asyncio.gather(*watchers, return_exceptions=True)

    async def _writable(self) -> _Host:
        self._watchers = self._watchers or [asyncio.create_task(self._watch(host)) for host in self._hosts]
        if self._current is None:  # a former primary may be the first to answer
            with suppress(TimeoutError):
                async with asyncio.timeout(_FIRST_ANSWERS_SECONDS):
                    for host in self._hosts:
                        await host.was_asked.wait()
        with suppress(TimeoutError):
            async with asyncio.timeout(_WAIT_SECONDS):
                while (chosen := self._choose()) is None:
                    await self._answered.wait()
                return chosen
        problems = "; ".join(f"{host} {host.problem}" for host in self._hosts)
        are_read_only = all(host.problem == _READ_ONLY for host in self._hosts)
        kind = psycopg.errors.ReadOnlySqlTransaction if are_read_only else psycopg.OperationalError
        raise kind(f"no host takes writes: {problems}")

    def _choose(self) -> _Host | None:
        for host in self._hosts:
            if not host.problem and host.timeline < self._newest[host.cluster]:
                host.problem = "is a former primary"
        if self._current and not self._current.problem:
            return self._current
        chosen = next((host for host in self._hosts if not host.problem), None)
        if chosen and self._current not in (None, chosen):
            _log.warning("the database has failed over", former=str(self._current), primary=str(chosen))
            self._moved_at = time.monotonic()
            for connection in self._given:
                _cut(connection)
            while self._connecting:
                self._connecting.pop().reschedule(0)
        self._current = chosen or self._current
        return chosen

    async def _watch(self, host: _Host) -> None:
        while True:
            try:
                async with await _Connection.connect(**host.parameters, autocommit=True) as host.asking:
                    await self._keep_asking(host, host.asking)
            except psycopg.Error as error:
                self._note(host, "failed: " + str(error).partition("\n")[0])
            await asyncio.sleep(ASK_SECONDS)

    async def _keep_asking(self, host: _Host, connection: _Connection) -> None:
        question = _STATE
        while True:
            try:
                ((cluster, timeline),) = await (await connection.execute(question)).fetchall()
            except (
                psycopg.ProgrammingError,
                psycopg.NotSupportedError,
            ):  # some hosted services keep these back
                if question is _STATE_WITH_NO_TIMELINE:
                    raise
                question = _STATE_WITH_NO_TIMELINE
                continue
            if timeline is not None:
                host.cluster, host.timeline = cluster, timeline
                self._newest[cluster] = max(timeline, self._newest.get(cluster, 0))
            self._note(host, _READ_ONLY if timeline is None else "")
            await asyncio.sleep(ASK_SECONDS)

    def _note(self, host: _Host, problem: str) -> None:
        host.problem = problem
        host.was_asked.set()
        if self._current:
            self._choose()
        self._answered.set()
        self._answered.clear()


def _cut(connection: _Connection | None) -> None:
    """Whoever waits on it fails at once. Closing it would leave them waiting on a file that has gone."""
    if connection and not connection.closed:
        with suppress(OSError), socket.socket(fileno=os.dup(connection.fileno())) as end:
            end.shutdown(socket.SHUT_RDWR)
