"""Real processes, on PostgreSQL and NATS."""

import asyncio
from contextlib import aclosing
from dataclasses import replace

from tapete_cli.demo_players import play_as_bot
from tapete_client import Client
from testkit.processes import deployed

REPLICAS = {"lobby": 2, "table": 1, "wallet": 1, "jackpot": 1}


async def first_of(stream, is_wanted):
    async with asyncio.timeout(60), aclosing(stream):
        async for each in stream:
            if is_wanted(each):
                return each
    raise AssertionError("The stream has ended.")


def seats_of(table):
    return [seat.player_id for seat in table.info.seats]


async def test_two_friends_are_partners_against_bots_and_rematch_though_a_replica_is_killed(
    postgres_store, tmp_path
):
    settings = postgres_store | {"clocks": {"bot_delay": 0, "ready": 120, "ticket": 120}}
    async with deployed(tmp_path, settings, REPLICAS) as system:
        doomed, survivor = system.deployment.processes["lobby"]

        def client_of(replica):
            return Client(replace(system.address, lobby=replica.address), patience=60)

        async with client_of(doomed) as ana:
            anas_secret = await ana.sign_in_guest()
            async with client_of(survivor) as ben:
                bens_secret = await ben.sign_in_guest()
                await ana.friends.request(await ben.friends.code())
                await ben.friends.accept(ana.player_id)

            codes = asyncio.Queue()
            hosting = asyncio.create_task(ana.host("brisca", wait_for_start=True, on_code=codes.put_nowait))
            code = await codes.get()
            await ana.private_tables.choose_seat(code, 1)
            await ana.private_tables.invite(code, ben.player_id)  # who is offline

            async with client_of(survivor) as ben, client_of(survivor) as ana_again:
                await ben.sign_in_guest(bens_secret)
                invited = await first_of(
                    ben.notifications.watch(), lambda each: each.HasField("invited_to_table")
                )
                accepting = asyncio.create_task(ben.accept(invited.invited_to_table.invitation_code))
                await first_of(ana.private_tables.watch(code), lambda table: len(table.players) == 2)
                await ben.private_tables.choose_seat(code, 3)
                await first_of(ana.private_tables.watch(code), lambda table: table.players[1].seat == 3)

                doomed.stop()
                hosting.cancel()  # her app goes too, and with it the seed of her ticket
                await ana_again.sign_in_guest(anas_secret)
                await ana_again.cancel((await ana_again.tickets())[0].id)
                (kept,) = await ana_again.private_tables.all()
                returning = asyncio.create_task(ana_again.accept(kept.code))
                await first_of(ben.private_tables.watch(code), lambda table: table.players[0].here)
                await ana_again.private_tables.start(code, bots=True)

                tables = await asyncio.gather(returning, accepting)
                as_partners = ["", ana.player_id, "", ben.player_id]
                assert (seats_of(tables[0]), tables[0].info.in_pairs) == (as_partners, True)
                await asyncio.gather(*map(play_as_bot, tables))
                assert not tables[0].ending.void_reason

                asking = asyncio.create_task(ben.rematch(tables[0].id))
                offer = await first_of(
                    ana_again.notifications.watch(), lambda each: each.HasField("rematch_offered")
                )
                second = await ana_again.rematch(offer.rematch_offered.table_id)
                assert (seats_of(second), (await asking).id) == (as_partners, second.id)
                assert second.id != tables[0].id
                await asyncio.wait([hosting])
