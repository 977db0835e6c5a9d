"""Making friends in one step, and reading a player's list."""

import asyncio

from tapete.v1 import friends_pb2 as pb

FRIEND, SENT, RECEIVED = (
    pb.FRIEND_STATE_FRIEND,
    pb.FRIEND_STATE_REQUEST_SENT,
    pb.FRIEND_STATE_REQUEST_RECEIVED,
)


async def ask(player, other):
    return (await player.friends.request(await other.friends.code())).state


async def befriend(player, other):
    await ask(player, other)
    await other.friends.accept(player.player_id)


async def states(player):
    return {other: friend.state for other, friend in (await player.friends.all()).items()}


async def next_list(watching):
    async with asyncio.timeout(30):
        return await anext(watching)
