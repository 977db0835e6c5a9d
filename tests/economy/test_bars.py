"""A barred player finishes, and is paid for, a match in play. They get no grant, rank or new seat."""

import asyncio

from prometheus_client import REGISTRY

from tapete_cli.demo_players import play_as_bot
from tapete_lobby import bars, metrics
from tapete_rpc.errors import unavailable
from testkit.harness import eventually, refusal, seated, settled
from tests.economy.players import GAME, GRANT, STAKE, casino, winner_and_loser, winners_of

BARRED = ("PERMISSION_DENIED", "PLAYER_BARRED")
PERIODS = ("day", "week", "all")


async def board(client, period="all"):
    """Each player's rank, and how many the board says that it has."""
    shown = (await client.leaderboard(GAME, period)).leaderboard
    return {line.player_id: line.rank for line in shown.standings}, shown.players


async def one_win(system):
    """A new player who has played once, and won."""
    while True:
        winner, loser = await winner_and_loser(await system.guests(2))
        if (await winner.statistics())[0].played == 1:
            return winner
        for player in (winner, loser):
            await player.delete_account()


async def test_a_suspended_leader_is_off_the_boards_until_reinstated(store, server_clock):
    server_clock.advance(86_400 + 60 - server_clock.time_ns() / 1e9 % 86_400)  # a day has just begun
    async with casino(store) as system:
        operator, second, leader = system.operator(), await one_win(system), await one_win(system)
        while (await leader.statistics())[0].won < 2:
            pair = [leader, await system.guest()]
            tables = await seated(pair, GAME, STAKE)
            await tables[1].leave()  # so that it is on no board
            await play_as_bot(tables[0])
            await winners_of(pair[:1], tables[:1])
        both, without = ({leader.player_id: 1, second.player_id: 2}, 2), ({second.player_id: 1}, 1)
        assert await board(operator) == both

        async def rebuild():
            async def is_whole():
                return not (await operator.leaderboard(GAME)).leaderboard.rebuilding

            await operator.rebuild_leaderboards("a test")
            await eventually(is_whole)

        await operator.suspend_player(leader.player_id, "cheating")
        assert [await board(operator, period) for period in PERIODS] == [without] * 3
        assert [(await each.rank(GAME)).rank for each in (leader, second)] == [0, 1]
        assert await refusal(leader.claim_daily_grant()) == BARRED
        assert await refusal(leader.join(GAME)) == ("PERMISSION_DENIED", "PLAYER_SUSPENDED")
        await rebuild()
        assert await board(operator) == without

        await operator.reinstate_player(leader.player_id, "an appeal")
        assert [await board(operator, period) for period in PERIODS] == [both] * 3
        assert (await leader.claim_daily_grant()).granted == 500
        await leader.delete_account()
        assert await board(operator) == without
        await rebuild()
        assert await board(operator) == without


async def test_players_barred_in_play_are_paid_and_unranked_even_if_the_wallet_is_down(store, monkeypatch):
    monkeypatch.setattr(bars, "_MOST_AT_ONCE", 1)
    async with casino(store) as system:
        operator, lobby = system.operator(), system.server.runtimes["lobby"]
        ranked = [await one_win(system) for _ in range(2)]
        playing = await system.guests(2)
        tables = await seated(playing, GAME, STAKE)

        async def without_the_wallet(method, request, *timeout, call=lobby.service_client.call):
            if type(request).__name__ == "SetBarsRequest":
                raise unavailable("SERVICE_UNAVAILABLE", "The wallet is down.")
            return await call(method, request, *timeout)

        async def pending():
            await metrics.measure(lobby.db)
            return REGISTRY.get_sample_value("tapete_pending_bars")

        async def board_is_empty():
            return await board(operator) == ({}, 0)

        async def all_are_carried():
            return not await pending()

        with monkeypatch.context() as outage:
            outage.setattr(lobby.service_client, "call", without_the_wallet)
            for player in (*ranked, *playing):
                await operator.suspend_player(player.player_id, "cheating")
            await eventually(board_is_empty)
            assert await pending() == 4
        await eventually(all_are_carried)
        for player in (*ranked, *playing):
            assert await refusal(player.claim_daily_grant()) == BARRED

        await asyncio.gather(*map(play_as_bot, tables))
        winners = await winners_of(playing, tables)
        assert await settled(playing) == [
            GRANT - STAKE + 186 // len(winners) * (each in winners) for each in playing
        ]
        assert await board_is_empty()
        await operator.reinstate_player(winners[0].player_id, "an appeal")
        assert await board(operator) == ({winners[0].player_id: 1}, 1)
