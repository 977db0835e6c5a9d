"""Guests who make and end friendships all through the faults, and check that each confirmed change is kept."""

import asyncio
import itertools
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Mapping, Sequence
from contextlib import AsyncExitStack

from chaos.waiting import rest
from tapete.v1 import friends_pb2 as pb
from tapete_client import Addresses, Client, TapeteError

MOST_FRIENDS = 40
"""A player may ask another once a week, so the circle grows: each newcomer asks all who came before."""
_PAUSE = 0.5
_STREAM_PATIENCE = 90
_ENDINGS = ("accept", "remove", "decline", "withdraw")
_NOTHING, _FRIEND = pb.FRIEND_STATE_UNSPECIFIED, pb.FRIEND_STATE_FRIEND


class FriendCircle:
    def __init__(self, transports: Sequence[Addresses], stopping: asyncio.Event) -> None:
        self.changes = 0
        self.problems: list[str] = []
        self._transports = transports
        self._stopping = stopping
        self._lists: defaultdict[Client, dict[str, int]] = defaultdict(dict)
        """What each one's list must be, by the changes that were confirmed."""

    async def live(self) -> None:
        """Until the crowd stops, and each way of answering a request has been seen."""
        async with AsyncExitStack() as stack:
            try:
                await self._grow(stack)
                await self._stopping.wait()
                await self._check_lists(*self._lists)
            except TapeteError as error:
                self.problems.append(f"A friend was told {error.reason}: {error.sentence}")

    async def _grow(self, stack: AsyncExitStack) -> None:
        members: list[Client] = []
        episodes = itertools.count()
        for addresses in itertools.islice(itertools.cycle(self._transports), MOST_FRIENDS):
            newcomer = await stack.enter_async_context(Client(addresses))
            await newcomer.sign_in_guest()
            for member, number in zip(members, episodes, strict=False):
                if self._stopping.is_set() and number >= len(_ENDINGS):
                    return
                await self._ask(newcomer, member, _ENDINGS[number % len(_ENDINGS)])
            members.append(newcomer)

    async def _ask(self, asker: Client, asked: Client, ending: str) -> None:
        watching = asked.friends.watch()

        async def change(call: Awaitable[object], for_asker: int, for_asked: int) -> None:
            await call
            self.changes += 1
            self._lists[asker][asked.player_id], self._lists[asked][asker.player_id] = for_asker, for_asked
            await self._wait_until_shown(asked, watching)
            await rest(_PAUSE, self._stopping)
            await self._check_lists(asker, asked)

        request = asker.friends.request(await asked.friends.code())
        await change(request, pb.FRIEND_STATE_REQUEST_SENT, pb.FRIEND_STATE_REQUEST_RECEIVED)
        if ending == "decline":
            await change(asked.friends.decline(asker.player_id), _NOTHING, _NOTHING)
        elif ending == "withdraw":
            await change(asker.friends.withdraw(asked.player_id), _NOTHING, _NOTHING)
        else:
            await change(asked.friends.accept(asker.player_id), _FRIEND, _FRIEND)
        if ending == "remove":
            await change(asker.friends.remove(asked.player_id), _NOTHING, _NOTHING)
        await watching.aclose()  # type: ignore[attr-defined]

    async def _wait_until_shown(self, member: Client, watching: AsyncIterator[dict[str, pb.Friend]]) -> None:
        try:
            async with asyncio.timeout(_STREAM_PATIENCE):
                async for shown in watching:
                    if self._is_right(member, shown):
                        return
        except TimeoutError:
            self.problems.append(f"The stream of {member.player_id}'s friends did not show a change.")

    async def _check_lists(self, *members: Client) -> None:
        for member in members:
            if not self._is_right(member, await member.friends.all()):
                self.problems.append(f"The friends of {member.player_id} are not those that were confirmed.")

    def _is_right(self, member: Client, shown: Mapping[str, pb.Friend]) -> bool:
        due = {player: state for player, state in self._lists[member].items() if state}
        return {player: friend.state for player, friend in shown.items()} == due
