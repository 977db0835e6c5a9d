"""A prize whose winners have left goes to the players, never to the house."""

from tapete_cli.demo_players import play_as_bot
from tapete_client import verify
from testkit.harness import eventually, seated, settled
from tests.economy.players import (
    GAME,
    GRANT,
    MOST_TRIES,
    PRIZE_OF_TWO,
    STAKE,
    assert_audits_clean,
    casino,
    in_history,
    lines_of,
)


async def won_by_the_empty_seat(system):
    """One of two new players leaves, until the empty seat wins alone. Gives who stayed, who left, and the table."""
    for _ in range(MOST_TRIES):
        stayer, leaver = await system.guests(2)
        kept, emptied = await seated([stayer, leaver], GAME, STAKE)
        await emptied.leave()
        await play_as_bot(kept)
        assert await settled([stayer, leaver]) == [GRANT - STAKE + PRIZE_OF_TWO, GRANT - STAKE]
        if kept.seat not in kept.ending.winners:
            return stayer, leaver, kept
    raise AssertionError("The empty seat never won.")


async def test_whoever_stays_gets_the_pot_which_shows_as_a_forfeit_and_is_no_win(store, tmp_path):
    async with casino(store) as system:
        stayer, leaver, table = await won_by_the_empty_seat(system)
        assert list(table.ending.paid) == [0, 0]
        assert list(table.ending.forfeits) == [PRIZE_OF_TWO * (seat == table.seat) for seat in range(2)]
        await verify(stayer, table)

        assert await lines_of(stayer, table.id) == [("hold", -STAKE), ("forfeit", PRIZE_OF_TWO)]
        assert await lines_of(leaver, table.id) == [("hold", -STAKE)]

        async def forfeit_is_in_statistics():
            return any(totals.forfeits for totals in await stayer.statistics())

        await eventually(forfeit_is_in_statistics)
        for player, forfeit in ((stayer, PRIZE_OF_TWO), (leaver, 0)):
            line = await in_history(player, table.id)
            assert (line.staked, line.paid, line.forfeit, line.won) == (STAKE, 0, forfeit, False)
            (totals,) = await player.statistics()
            assert (totals.played, totals.won, totals.paid, totals.forfeits) == (1, 0, 0, forfeit)

        async def pool_has_every_share():
            matches = sum(each.HasField("match_ended") for each in await system.operator().read_feed())
            return (await stayer.pools(GAME, seats=2))[0].amount == 4 * matches

        await eventually(pool_has_every_share)
        for player in (stayer, leaver):
            assert not await player.streaks(all_seats=True)
            assert (await player.rank(GAME)).rank == 0
        await assert_audits_clean(system, tmp_path / "export")


async def test_if_nobody_stays_the_last_to_leave_gets_the_pot(store):
    async with casino(store) as system:
        players = await system.guests(2)
        for table in await seated(players, GAME, STAKE):
            await table.leave()
        assert await settled(players) == [GRANT - STAKE, GRANT - STAKE + PRIZE_OF_TWO]
