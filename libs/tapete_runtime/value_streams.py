"""Streams of stored values that any replica may change, fed by one poll for all of them."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from sqlalchemy import Executable

from tapete_rpc.errors import unavailable
from tapete_runtime.db.statements import Connection
from tapete_runtime.service import ServiceRuntime

Value = TypeVar("Value")

HEARTBEAT_S = 5
_POLL_S = 0.25


@dataclass(eq=False)
class _Follower(Generic[Value]):
    value: Value
    read_by_poll: bool = False
    woken: asyncio.Event = field(default_factory=asyncio.Event)


class ValueStreams(Generic[Value]):
    """`last_position` reads a number that rises with every change, in commit order.

    `load` gives the values of at least those keys that have changed after a position; after -1, of all that exist.
    """

    def __init__(
        self,
        runtime: ServiceRuntime,
        last_position: Executable,
        load: Callable[[Connection, Collection[str], int], Awaitable[Mapping[str, Value]]],
    ) -> None:
        self._runtime = runtime
        self._last_position = last_position
        self._load = load
        self._followers: dict[_Follower[Value], str] = {}
        self._seen = -1
        runtime.every(_POLL_S, self.poll_for_streams)
        runtime.before_stop.append(self._wake_all)

    @contextlib.contextmanager
    def follow(self, key: str, missing: Value) -> Iterator[AsyncIterator[Value]]:
        """The value now, after each change, and as a heartbeat. A slow reader skips to the newest."""
        follower = _Follower(missing)
        self._followers[follower] = key
        try:
            yield self._values(follower, key)
        finally:
            del self._followers[follower]

    async def poll_for_streams(self) -> None:
        if not self._followers:
            return
        async with self._runtime.db.read() as connection:
            position = await connection.value(self._last_position)
            if position == self._seen:
                return
            followers = dict(self._followers)  # one who comes later reads this position, or a later one
            values = await self._load(connection, set(followers.values()), self._seen)
        self._seen = position
        for follower, key in followers.items():
            if key in values:
                follower.read_by_poll = True
                if values[key] != follower.value:
                    follower.value = values[key]
                    follower.woken.set()

    async def _values(self, follower: _Follower[Value], key: str) -> AsyncIterator[Value]:
        async with self._runtime.db.read() as connection:
            found = await self._load(connection, [key], -1)
        if key in found and not follower.read_by_poll:
            follower.value = found[key]
        while not self._runtime.stopping.is_set():
            follower.woken.clear()
            yield follower.value
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(HEARTBEAT_S):
                    await follower.woken.wait()
        raise unavailable("SERVER_STOPPING", "This server is stopping. Call again.")

    async def _wake_all(self) -> None:
        for follower in self._followers:
            follower.woken.set()
