"""Each seat count has its own pool and streak, and no pool falls until it is won."""

import asyncio

from testkit.harness import eventually, played, settled
from testkit.processes import command
from tests.economy.players import GAME, STAKE, assert_audits_clean, casino, lines_of, winners_of

ONE_STAKE = {"stakes": [STAKE], "starting_grant": 1_000_000}


async def amounts(client, game=GAME, **which):
    return {pool.seats: pool.amount for pool in await client.pools(game, **which)}


async def amounts_become(client, expected):
    async def is_so():
        return await amounts(client, all_seats=True) == expected

    await eventually(is_so)


async def play_until_five_in_a_row(pair):
    """Gives who has won the last five, the number of matches, and the last one's table."""
    streaks = [0, 0]
    for count in range(1, 1000):
        tables = await played(pair, GAME, STAKE)
        has_won = [table.seat in table.ending.winners for table in tables]
        streaks = [(wins + 1) * won for wins, won in zip(streaks, has_won, strict=True)]
        if 5 in streaks:
            return [each for each, wins in zip(pair, streaks, strict=True) if wins == 5], count, tables[0].id
    raise AssertionError("Nobody won five in a row.")


async def test_two_accounts_win_back_only_what_two_seat_tables_put_in(store, tmp_path):
    """2% of a pot goes to the pool: 8 coins at four seats, and 4 at two."""
    async with casino(store, money=ONE_STAKE) as system:
        four = await system.guests(4)
        winner, *_ = await winners_of(four, await played(four, GAME, STAKE))
        await amounts_become(winner, {2: 0, 3: 0, 4: 8})
        assert await amounts(winner) == {4: 8}
        assert [(each.seats, each.wins) for each in await winner.streaks()] == [(4, 1)]
        assert not await winner.streaks(seats=2)

        pair = [winner, await system.guest()]
        champions, matches, table_id = await play_until_five_in_a_row(pair)
        await settled(pair)

        async def jackpot():
            return dict(await lines_of(champions[0], table_id)).get("jackpot")

        assert await eventually(jackpot) == 4 * matches // len(champions)
        await amounts_become(winner, {2: 0, 3: 0, 4: 8})
        assert [(each.seats, each.wins) for each in await winner.streaks()] == [(4, 1)]
        assert [(pool.seats, pool.amount) for pool in await anext(winner.watch_pools(GAME))] == [(4, 8)]
        await assert_audits_clean(system, tmp_path / "export")


async def test_a_pool_does_not_fall_by_command_or_by_settings(store, tmp_path):
    """Bingo's pool starts at 20 stakes. The lowest ceiling that the settings allow is 1,000 stakes."""
    async with casino(store, money=ONE_STAKE) as system:
        player, token = await system.guest(), system.operator().token

        async def admin(*words):
            words = ("admin", *words, "--address", system.address)
            done = await asyncio.to_thread(command, *words, settings={"token": token}, cwd=tmp_path)
            assert done.returncode == 0, done.stderr
            return done.stdout

        await admin("set-pool", "bingo90", STAKE, "--start", 0, "--ceiling", 500, "--why", "thrift")
        await admin("set-pool", GAME, STAKE, "--seats", 2, "--start", 150_000, "--why", "a feast")
        assert await amounts(player, "bingo90") == await amounts(player, "bingo90", seats=2) == {0: 2000}
        assert await amounts(player, all_seats=True) == {2: 150_000, 3: 0, 4: 0}

    async with casino(store, money=ONE_STAKE, jackpots={"ceiling": 1000, "call_start": 1}) as system:
        pair = await system.guests(2)
        assert await amounts(pair[0], "bingo90") == {0: 2000}
        await played(pair, GAME, STAKE)

        async def overflowed():
            return [pool for pool in await pair[0].pools(GAME, seats=2) if pool.reserve]

        (pool,) = await eventually(overflowed)
        assert (pool.amount, pool.ceiling, pool.reserve) == (150_000, 100_000, 4)
        await assert_audits_clean(system, tmp_path / "export")
