import math

import pytest

from tapete.v1 import events_pb2 as events
from tapete.v1 import records_pb2 as pb
from tapete_lobby.records.projections import Projections
from tapete_lobby.records.rating_model import Rating, rate
from tapete_lobby.storage import schema
from tapete_runtime.auth.tokens import Role
from tests.lobby.running_lobby import becomes, on_sqlite, one_table, reason_of, serving
from tests.money import event_of

SEATS = {"W": {"winner": True}, "-": {}, "x": {"left": True}, "X": {"winner": True, "left": True}}


def changes(result, *, in_pairs=False, mus=(25, 25, 25, 25)):
    """In points. By seat, `W` won and `-` lost. `x` left, and so did `X`, for whom the house then won."""
    ratings = [Rating("", mu) for mu in mus[: len(result)]]
    before = [each.points for each in ratings]
    rate(ratings, [events.SeatResult(**SEATS[each]) for each in result], in_pairs=in_pairs)
    return [each.points - points for each, points in zip(ratings, before, strict=True)]


def test_a_first_win_between_two_newcomers():
    """Weng and Lin's update: the variance over c, times the half that was not expected. A mu is 30 points."""
    variance, beta = (25 / 3) ** 2 + (25 / 300) ** 2, 25 / 6
    gain = round(30 * variance / math.sqrt(2 * variance + 2 * beta**2) / 2)
    assert changes("W-") == [gain, -gain] == [79, -79]
    assert changes("WW") == [0, 0]


def test_an_upset_counts_for_more():
    assert changes("W-", mus=(20, 30))[0] > changes("W-")[0] > changes("W-", mus=(30, 20))[0] > 0


def test_at_several_seats_the_winner_gains_and_those_who_lost_lose_alike():
    winner, *losers = changes("W---")
    assert winner > 0 > losers[0] == losers[1] == losers[2]


def test_a_leaver_loses_whatever_the_house_does_for_them():
    assert changes("X-") == changes("xW") == changes("-W")
    for result in ("W--x", "---X"):
        *stayed, leaver = changes(result)
        assert leaver < min(0, *stayed)


def test_partners_rise_and_fall_together_unless_one_leaves():
    gain, loss, *others = changes("W-W-", in_pairs=True)
    assert gain > 0 > loss
    assert others == [gain, loss]
    assert changes("X-W-", in_pairs=True) == [loss, loss, gain, loss]
    assert changes("xW-W", in_pairs=True) == [loss, gain, loss, gain]


@pytest.fixture
async def lobby_alone(store):
    async with serving(store, services=["lobby"]) as lobby:
        yield lobby


def match(table, winner, loser, **fields):
    seats = [{"player_id": winner, "winner": True}, {"player_id": loser, "bot": not loser}]
    usual = {"table_id": str(table), "game": "domino", "kind": events.END_KIND_FINISHED, "ended_ms": 1}
    return events.MatchEnded(seats=seats, **usual | fields)


async def tell(lobby, *matches):
    await lobby.runtime.consumer(list(map(event_of, matches)))
    await Projections(lobby.runtime.db).catch_up()


async def test_a_rating_is_shown_after_ten_public_matches_among_people_and_can_be_rebuilt(lobby_alone):
    ana = lobby_alone.caller(Role.PLAYER, "ana")

    async def board():
        return [
            (each.player_id, each.value)
            for each in (await ana.leaderboard("domino", "rating")).leaderboard.standings
        ]

    nine = [match(number, "ana", "ben") for number in range(9)]
    await tell(lobby_alone, *nine[:4])
    await tell(
        lobby_alone,
        *nine,
        match("private", "ana", "ben", private=True),
        match("bots", "ana", ""),
        match("void", "ana", "ben", kind=events.END_KIND_VOIDED),
        match("luck", "ana", "ben", game="bingo90"),
    )
    shown = {
        each.game: (each.HasField("rating"), each.matches_until_rated) for each in await ana.statistics()
    }
    assert shown == {"domino": (False, 1), "bingo90": (False, 0)}
    assert await board() == []

    await tell(lobby_alone, match(9, "ana", "ben"), match(10, "ben", "cai"))
    (first, best), (second, worst) = before = await board()
    assert (first, second) == ("ana", "ben")
    assert best > 1500 > worst
    assert {each.game: each.rating for each in await ana.statistics()}["domino"] == best
    assert (await lobby_alone.operator.rank("domino", "rating", player_id="ben")).leaderboard.players == 2

    stored = sorted(await lobby_alone.rows(schema.ratings))
    async with lobby_alone.runtime.db.write() as connection:
        await connection.run(schema.ratings.update().values(matches=99))
    await lobby_alone.operator.rebuild_leaderboards("They were damaged.")
    await Projections(lobby_alone.runtime.db).catch_up()
    await becomes(board, before)
    assert sorted(await lobby_alone.rows(schema.ratings)) == stored

    assert await reason_of(ana.leaderboard("bingo90", "rating")) == "by_rating"
    daily = pb.GetLeaderboardRequest(
        board={"game": "domino", "by_rating": True, "period": pb.LEADERBOARD_PERIOD_DAY}
    )
    assert await reason_of(ana.call(ana.records.GetLeaderboard, daily)) == "period"


@on_sqlite
async def test_only_a_busy_queue_keeps_a_newcomer_from_a_master_and_not_for_long(store, server_clock):
    server_clock.stop()
    async with serving(store) as lobby:
        master, other_master, novice, other_novice, *crowd = await lobby.guests(10)
        for each in (master, other_master):
            await tell(
                lobby,
                *(match(f"{each.player_id}{n}", each.player_id, f"{each.player_id}{n}") for n in range(9)),
            )
        await lobby.seat([master, novice], "domino", seats=2)
        for pair in zip(crowd[::2], crowd[1::2], strict=True):
            await lobby.seat(pair, "domino", seats=2)
        streams = [await each.queue("domino", seats=2) for each in (other_master, other_novice)]
        assert [each.table_id for each in await lobby.rows(schema.tickets)].count("") == 2
        server_clock.advance(3)
        await one_table(streams)
