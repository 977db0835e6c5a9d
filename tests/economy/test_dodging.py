"""Stopping a public staked table from starting resets a streak, and from the second time in an hour costs a wait."""

import asyncio
import time

import pytest
from prometheus_client import REGISTRY

from tapete.v1 import table_pb2
from tapete.v1.lobby_pb2 import PrivateTable
from tapete_client import Client, Table, TapeteError
from testkit.harness import eventually, played
from testkit.servers import free_port
from tests.economy.players import (
    GAME,
    STAKE,
    act,
    assert_audits_clean,
    casino,
    in_history,
    leave,
    table_for,
    winner_and_loser,
)

DEVICE = "the device of a dodger"


async def gathered(players, **terms):
    (table_id,) = set(await asyncio.gather(*(table_for(player, **terms) for player in players)))
    return table_id


async def dodge(dodger, other, clock, **terms):
    """Both get a table, and the first leaves it before either is ready."""
    table_id = await gathered([dodger, other], **terms)
    clock.advance(0.001)
    await leave(dodger, table_id)
    return table_id


async def wait_of(player):
    """The seconds until the player may join a public staked table."""
    tickets = []
    joining = asyncio.create_task(player.join("tute", STAKE, on_ticket=tickets.append))
    await eventually(lambda: tickets or joining.done())
    joining.cancel()
    (outcome,) = await asyncio.gather(joining, return_exceptions=True)
    if isinstance(outcome, TapeteError):
        assert (outcome.code.name, outcome.reason) == ("FAILED_PRECONDITION", "DODGE_WAIT")
        return int(outcome.metadata["seconds"])
    await player.cancel(tickets[0].id)
    return 0


async def stop_once_serving(system, clock):
    """A table that the service is not yet ready for is asked for again by the clock."""
    await played(await system.guests(2), GAME)
    clock.stop()


async def test_the_wait_doubles_to_a_cap_is_forgotten_after_an_hour_and_outlives_the_account(
    store, server_clock, no_stalls
):
    async with casino(store) as system:
        dodger, other = system.client(), await system.guest()
        await dodger.sign_in_guest(DEVICE)
        await stop_once_serving(system, server_clock)
        counted = REGISTRY.get_sample_value("tapete_dodges_total", {"game": GAME}) or 0
        for seconds in (0, 30, 60, 120, 240, 480, 900, 900):
            await dodge(dodger, other, server_clock)
            assert await wait_of(dodger) == seconds
            if seconds:
                server_clock.advance(seconds - 1)
                assert await wait_of(dodger) == 1
                server_clock.advance(1)
        assert REGISTRY.get_sample_value("tapete_dodges_total", {"game": GAME}) == counted + 8

        server_clock.advance(3600)
        for seconds in (0, 30):
            await dodge(dodger, other, server_clock)
            assert await wait_of(dodger) == seconds
        await played([dodger, other], GAME)  # a table for no coins is open to them meanwhile
        await dodger.delete_account()
        await dodger.sign_in_guest(DEVICE)
        assert (await wait_of(dodger), await wait_of(other)) == (30, 0)


async def test_who_has_dodged_and_what_becomes_of_their_streak(store, server_clock, no_stalls, tmp_path):
    async with casino(store, clocks={"ready": 0.2}) as system:
        await stop_once_serving(system, server_clock)
        (leaver, _), (slow, _), (keen, _) = [await winner_and_loser(await system.guests(2)) for _ in range(3)]

        async def streak_is_reset(player):
            return not await player.streaks(seats=2)

        for _ in range(2):  # `slow` is not ready either, but where a seat has left only that one has dodged
            await dodge(leaver, slow, server_clock)
        await eventually(lambda: streak_is_reset(leaver))
        assert (await wait_of(leaver), await wait_of(slow)) == (30, 0)
        assert await slow.streaks(seats=2)

        for _ in range(2):
            table_id = await gathered([slow, keen])
            await act(keen, table_id, ready=table_pb2.Ready())
            server_clock.advance(0.25)
            assert (await in_history(slow, table_id)).void_reason == "not_ready"
        await eventually(lambda: streak_is_reset(slow))
        assert (await wait_of(slow), await wait_of(keen)) == (30, 0)
        assert await keen.streaks(seats=2)
        await assert_audits_clean(system, tmp_path / "export")


async def test_a_dodge_counts_once_whether_its_event_comes_late_or_the_account_has_gone(
    store, server_clock, no_stalls, monkeypatch
):
    async with casino(store) as system:
        dodger, other = system.client(), await system.guest()
        await dodger.sign_in_guest(DEVICE)
        await stop_once_serving(system, server_clock)
        bus, is_up = system.server.runtimes["table"].outbox._bus, asyncio.Event()

        async def send_once_up(delivery, send=bus.send):
            await is_up.wait()
            await send(delivery)

        monkeypatch.setattr(bus, "send", send_once_up)
        tables = [await dodge(dodger, other, server_clock) for _ in range(2)]
        assert await wait_of(dodger) == 30
        server_clock.advance(1)
        is_up.set()
        for table_id in tables:
            await in_history(dodger, table_id)
        assert await wait_of(dodger) == 29

        server_clock.advance(29)
        table_id = await gathered([dodger, other])
        await dodger.delete_account()
        await (again := system.client()).sign_in_guest(DEVICE)
        await leave(dodger, table_id)
        await in_history(other, table_id)
        assert await wait_of(again) == 60


async def test_there_is_no_dodging_in_private_for_no_coins_or_in_bingo(store, server_clock, no_stalls):
    async with casino(store, clocks={"ready": 3600, "countdown": 0}) as system:
        leaver, other = await system.guests(2)
        for _ in range(2):
            await dodge(leaver, other, server_clock, stake=0)

            hosting = asyncio.create_task(table_for(other, host=PrivateTable()))

            async def code():
                return "".join(ticket.invitation_code for ticket in await other.tickets())

            await leave(leaver, await table_for(leaver, invitation_code=await eventually(code)))
            await hosting

            await leave(other, await dodge(leaver, other, server_clock, game="bingo90", seats=0))
        assert (await wait_of(leaver), await wait_of(other)) == (0, 0)


@pytest.mark.parametrize("interruption", ["takeover", "stall"])
async def test_a_void_after_an_interruption_is_nobodys_dodge_and_the_sdk_joins_again(store, interruption):
    store = store | {"port": free_port()}
    async with Client(f"127.0.0.1:{store['port']}") as leaver, Client(f"127.0.0.1:{store['port']}") as keen:

        async def sit_down():
            await asyncio.gather(leaver.sign_in_guest(), keen.sign_in_guest())
            holder, other = await winner_and_loser([leaver, keen])
            joining = asyncio.create_task(other.join(GAME, STAKE, seats=2))
            table = Table(holder, await table_for(holder))
            await table.described()
            return holder, joining, table

        async def leave_and_play_on(holder, joining, table):
            await leave(holder, table.id)
            ending = (await holder.resume(table.id)).ending
            assert (ending.void_reason, ending.interruption) == ("not_ready", interruption)
            assert (await in_history(holder, table.id)).void_reason == interruption
            following = await holder.join(GAME, STAKE, seats=2)
            assert (await joining).id == following.id != table.id
            assert await holder.streaks(seats=2)

        async with casino(store):
            holder, joining, table = await sit_down()
            if interruption == "stall":

                async def has_more_time():
                    (watched := await holder.watch(table.id)).close()
                    return watched.latest.deadline_ms > table.latest.deadline_ms

                time.sleep(1.6)  # noqa: ASYNC251
                await eventually(has_more_time)
                await leave_and_play_on(holder, joining, table)
                return
        async with casino(store):
            await leave_and_play_on(holder, joining, table)
