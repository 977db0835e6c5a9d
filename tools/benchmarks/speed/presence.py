"""Thousands of players who each watch 50 friends, over two lobby replicas: what rest costs, and how fast news goes.

Players stand in a ring, each the friend of the 25 on either side, and neighbours use different replicas.
"""

import asyncio
import gc
import time
from collections.abc import Callable, Coroutine, Sequence
from typing import Any

from benchmarks.speed.drivers.raw_socket import RawSocketCall
from benchmarks.speed.drivers.seats import in_turns
from benchmarks.speed.environment import (
    Environment,
    Row,
    micros_each,
    namespace_of,
    percentiles,
    rss_mib,
)
from tapete.v1 import friends_pb2 as pb
from tapete.v1.socket_pb2 import OpenCall
from tapete_runtime.auth.tokens import Role
from testkit.harness import eventually
from testkit.processes import DeployedClients

FRIENDS = 50
_WATCH = "/tapete.v1.FriendService/WatchFriends"
_FEW = 10
_MOVERS = 100
_CHANGES_A_SECOND = 20
_SETTLING_S = 11
"""PostgreSQL can take ten seconds to report what a connection has done."""


def _id(number: int) -> str:
    return f"{number:024d}"


class _Ring:
    """The players' streams, and when each hears of the change that is being timed."""

    def __init__(self, system: DeployedClients) -> None:
        self._state = -1
        """That which the friends of those who change are to be shown."""
        self._began: dict[str, float] = {}
        self._heard: list[tuple[str, float]] = []
        self._system = system
        self._ended: list[str] = []

    async def connect(self, number: int) -> None:
        """Until the player has their whole list."""
        has_list, seen = asyncio.Event(), dict[str, int]()

        def take(message: bytes) -> None:
            for friend in pb.WatchFriendsResponse.FromString(message).friends:
                player, state = friend.player_id, friend.presence.state
                if player in self._began and state == self._state != seen.get(player):
                    seen[player] = state
                    self._heard.append((player, time.perf_counter()))
            has_list.set()

        replicas = self._system.deployment.processes["lobby"]
        call = OpenCall(method=_WATCH, token=self._system.tokens.issue(Role.PLAYER, _id(number), 3600))
        await RawSocketCall(call, take, self._ended.append).open(replicas[number % 2].socket_address)
        await asyncio.wait_for(has_list.wait(), 60)

    def start_timing(self, number: int) -> None:
        self._began[_id(number)] = time.perf_counter()

    async def time_changes(
        self, movers: Sequence[int], state: int, change: Callable[[int], Coroutine[Any, Any, object]]
    ) -> list[float]:
        """How long each friend of each took to be told. A change that starts its timing again is timed from then."""
        self._state, self._began, self._heard = state, {}, []
        async with asyncio.TaskGroup() as tasks:
            for number in movers:
                self.start_timing(number)
                tasks.create_task(change(number))
                await asyncio.sleep(1 / _CHANGES_A_SECOND)
        await eventually(lambda: self._ended or len(self._heard) >= FRIENDS * len(movers), 60)
        if self._ended:
            raise RuntimeError(self._ended[0])
        return [max(0, at - self._began[player]) for player, at in self._heard]


def _seed(env: Environment, url: str, players: int) -> None:
    lobby, numbers = f"{namespace_of(url)}_lobby", f"generate_series(0, {players - 1}) AS n"
    own, other = "lpad(n::text, 24, '0')", f"lpad(((n + step + {players}) % {players})::text, 24, '0')"
    env.sql(
        f"""INSERT INTO {lobby}.players (id, name, created_at, match_number, has_wallet, suspended, deleted)
            SELECT {own}, '', 0, 0, true, false, false FROM {numbers};
        INSERT INTO {lobby}.presences (id) SELECT {own} FROM {numbers};
        INSERT INTO {lobby}.friendships (player, other, state, since, asked_at)
            SELECT {own}, {other}, {pb.FRIEND_STATE_FRIEND}, 0, 0
            FROM {numbers}, generate_series({-FRIENDS // 2}, {FRIENDS // 2}) AS step WHERE step <> 0;
        ANALYZE {lobby}.players, {lobby}.presences, {lobby}.friendships""",
        url,
    )


async def _at_rest(env: Environment, system: DeployedClients, url: str, seconds: float) -> tuple[float, int]:
    """All four services' statements a second, and the lobby's CPU. Statements in one transaction count as one."""
    query = f"SELECT xact_commit + xact_rollback FROM pg_stat_database WHERE datname = '{namespace_of(url)}'"
    await asyncio.sleep(_SETTLING_S)
    ((before,),), cpu = env.sql(query), env.cpu_seconds(system)
    await asyncio.sleep(seconds)
    ((after,),), spent = env.sql(query), micros_each(cpu, env.cpu_seconds(system), 1)
    return round((after - before) / seconds, 1), round(spent["lobby"] / seconds)


async def measure(env: Environment, players: int, seconds: float) -> Row:
    """Some players, no two of them friends, come online, take a seat, and hide. The rest only watch."""
    stride = max(FRIENDS // 2 + 1, players // _MOVERS)
    movers = [each * stride for each in range(players // stride // 2 * 2)]  # an even number, to sit in pairs
    if not movers:
        raise ValueError(f"The presence benchmark needs {2 * stride} players or more.")
    watchers, url = sorted(set(range(players)) - set(movers)), env.new_database()
    async with env.tapete(url, lobby_replicas=2) as system:
        _seed(env, url, players)
        ring, clients = _Ring(system), {each: system.client(Role.PLAYER, _id(each)) for each in movers}
        await in_turns(watchers[:_FEW], ring.connect)
        with_few, _ = await _at_rest(env, system, url, seconds)
        rss_with_few, began = rss_mib(system)["lobby"], time.perf_counter()
        await in_turns(watchers[_FEW:], ring.connect)
        connect_s = time.perf_counter() - began
        gc.freeze()  # or this process would pause to look through its connections
        with_all, idle_cpu = await _at_rest(env, system, url, seconds)

        async def sit(number: int) -> None:
            """Timed from the ticket's last news, which is its seat."""
            await clients[number].join("domino", seats=2, on_ticket=lambda _: ring.start_timing(number))

        async def hide(number: int) -> None:
            await clients[number].friends.set_presence_hidden(True)

        before = env.cpu_seconds(system)
        delays = {
            "online": await ring.time_changes(movers, pb.PRESENCE_STATE_ONLINE, ring.connect),
            "playing": await ring.time_changes(movers, pb.PRESENCE_STATE_PLAYING, sit),
            "hidden": await ring.time_changes(movers, pb.PRESENCE_STATE_OFFLINE, hide),
        }
        gc.unfreeze()
        every = [delay for some in delays.values() for delay in some]
        changes = len(every) // FRIENDS
        return {
            "run": 1,
            "players": players,
            "changes": changes,
            **percentiles(every),
            "max_ms": round(max(every) * 1000, 2),
            "by_change": {name: percentiles(some) for name, some in delays.items()},
            "idle_statements_per_s_with_few": with_few,
            "idle_statements_per_s": with_all,
            "added_idle_statements_per_s": round(with_all - with_few, 1),
            "lobby_idle_cpu_us_per_s": idle_cpu,
            "lobby_cpu_us_per_change": micros_each(before, env.cpu_seconds(system), changes)["lobby"],
            "lobby_rss_mib_with_few": rss_with_few,
            "lobby_rss_mib": rss_mib(system)["lobby"],
            "connect_all_s": round(connect_s, 1),
        }
