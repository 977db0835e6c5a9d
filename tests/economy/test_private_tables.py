"""What a player can arrange at a private table gains no rank, and puts the house at no more risk."""

import asyncio

import pytest

from tapete_cli.demo_players import play_as_bot
from tapete_client import MoveRefused
from testkit.harness import played, refusal, seated, settled
from tests.economy.players import GAME, STAKE, casino, in_history, lines_of, table_for, winners_of

TOO_RISKY = ("INVALID_ARGUMENT", "INVALID_FIELD")
TOO_FEW = ("FAILED_PRECONDITION", "TOO_FEW_MATCHES")


def blackjack(max_bet):
    return {"blackjack": {"options": {"max_bet": max_bet}}}


async def hosted(host, guest, stake):
    """Their tables, once the match is over."""
    codes = asyncio.Queue()
    hosting = asyncio.create_task(host.host(GAME, stake, seats=2, on_code=codes.put_nowait))
    accepted = await guest.accept(await codes.get(), stake)
    tables = [await hosting, accepted]
    await asyncio.gather(*map(play_as_bot, tables))
    return tables


async def test_the_operators_max_bet_is_the_most_at_hosted_tables_and_rematches(store):
    async with casino(store, games=blackjack(20)) as system:
        player = system.client()
        device = await player.sign_in_guest()
        assert await refusal(player.host("blackjack", 2000, seats=1, options={"max_bet": 22})) == TOO_RISKY
        for stake, options, most in (
            (0, {"max_bet": 50}, 50),
            (2000, {"max_bet": 10}, 10),
            (2000, {}, 20),
        ):
            table = await player.host("blackjack", stake, seats=1, options=options)
            assert table.info.options["max_bet"] == most
            with pytest.raises(MoveRefused):
                await table.move(f"bet {most + 2}")
            await table.leave()
        table = await player.rematch(table.id, 2000)
        assert table.info.options["max_bet"] == 20
        await table.leave()
        await settled([player])

    async with casino(store, games=blackjack(10)) as system:
        await (player := system.client()).sign_in_guest(device)
        assert await refusal(player.rematch(table.id, 2000)) == TOO_RISKY


async def test_private_stakes_can_wait_for_public_matches_and_private_wins_gain_no_rank(store):
    async with casino(store, money={"matches_before_private_stakes": 1}) as system:
        *pair, newcomer = await system.guests(3)
        winners = await winners_of(pair, await hosted(*pair, 0))
        assert [(await each.statistics())[0].won for each in winners] == [1] * len(winners)
        assert (await newcomer.leaderboard(GAME)).leaderboard.players == 0
        assert await refusal(pair[0].host(GAME, STAKE)) == TOO_FEW

        kept, emptied = await seated([pair[0], newcomer], GAME)
        await emptied.leave()
        await play_as_bot(kept)
        await in_history(newcomer, kept.id)
        assert await refusal(newcomer.host(GAME, STAKE)) == TOO_FEW  # a match that it left is not finished
        codes = asyncio.Queue()
        hosting = asyncio.create_task(pair[0].host(GAME, STAKE, seats=2, on_code=codes.put_nowait))
        assert await refusal(newcomer.accept(await codes.get(), STAKE)) == TOO_FEW
        hosting.cancel()
        await asyncio.wait([hosting])

        await winners_of(pair, await played(pair, GAME))
        before = await newcomer.leaderboard(GAME)
        tables = await hosted(*pair, STAKE)
        winners = await winners_of(pair, tables)
        assert await newcomer.leaderboard(GAME) == before
        for player in pair:  # a pot of 200 less a rake of 10, with nothing for a jackpot
            prize = [("settlement", 190 // len(winners))] * (player in winners)
            assert await lines_of(player, tables[0].id) == [("hold", -STAKE), *prize]


async def test_an_operator_can_turn_away_apps_of_the_first_release(store):
    async with casino(store, limits={"oldest_client": 2}) as system:
        pair = await system.guests(2)
        assert await refusal(table_for(pair[0])) == ("FAILED_PRECONDITION", "CLIENT_TOO_OLD")
        assert len({table.id for table in await seated(pair, GAME)}) == 1
