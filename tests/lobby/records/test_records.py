import asyncio
import random
from contextlib import aclosing
from datetime import UTC, datetime

import pytest
from prometheus_client import REGISTRY

from tapete.v1 import events_pb2 as events
from tapete.v1 import records_pb2 as pb
from tapete_lobby import metrics
from tapete_lobby.api import records
from tapete_lobby.records import projections
from tapete_lobby.storage import schema
from tapete_runtime.auth.tokens import Role
from testkit.harness import eventually, played, settled
from tests.lobby.running_lobby import becomes, on_sqlite, reason_of, serving
from tests.money import event_of

MONDAY = int(datetime(2024, 1, 8, tzinfo=UTC).timestamp() * 1000)
DAY = 86_400_000


@pytest.fixture
async def lobby_alone(store):
    """Asking for four boards again and again, while they are rebuilt, would pass a player's usual rate of calls."""
    async with serving(store, services=["lobby"], limits={"calls_per_second": 10_000}) as lobby:
        yield lobby


def match(table, at, first, loser, *, game="domino", stake=0, kind=events.END_KIND_FINISHED, **winning):
    """The first wins 1.9 stakes. An empty loser is a bot."""
    ended = events.MatchEnded(table_id=table, game=game, kind=kind, stake=stake, ended_ms=at)
    ended.seats.add(player_id=first, **{"winner": True, "held": stake, "paid": stake * 19 // 10} | winning)
    if loser is not None:
        ended.seats.add(player_id=loser, bot=not loser, held=stake)
    return ended


async def tell(lobby_alone, *news):
    """Each twice, in no order, and then wait for the records."""
    shuffled = random.Random(1).sample([*news, *news], 2 * len(news))
    for start in range(0, len(shuffled), 3):
        await lobby_alone.runtime.consumer([event_of(each) for each in shuffled[start : start + 3]])
        await projections.Projections(lobby_alone.runtime.db).catch_up()


def lines(board):
    return [(each.rank, each.player_id, each.value) for each in board.standings]


async def test_leaderboards_count_each_win_once_in_its_day_and_week_and_can_be_rebuilt(
    lobby_alone, monkeypatch
):
    wins = [("ana", -1), ("ana", 0), ("ana", DAY), ("cy", 1), ("ben", 2), ("di", DAY - 1), ("di", 7 * DAY)]
    await tell(
        lobby_alone,
        *(match(f"t{number}", MONDAY + at, who, "zed") for number, (who, at) in enumerate(wins)),
        match("bots", MONDAY, "zed", ""),
        match("left", MONDAY, "zed", "ana", left=True),
        match("void", MONDAY, "zed", "ana", kind=events.END_KIND_VOIDED),
        *(
            match(f"s{at}", MONDAY + at, who, None, game="simon", winner=False, score=score)
            for who, at, score in [
                ("ana", 1, 7),
                ("ben", 2, 9),
                ("ana", 3, 9),
                ("ben", 4, 9),
                ("ben", 5, 2),
                ("cy", 6, 0),
            ]
        ),
    )
    ben = lobby_alone.caller(Role.PLAYER, "ben")

    async def boards():
        asked = [("domino", "all"), ("domino", "week"), ("domino", "day"), ("simon", "day")]
        found = [(await ben.leaderboard(*each, at_ms=MONDAY + 5)).leaderboard for each in asked]
        return [not board.rebuilding and lines(board) for board in found]

    expected = [
        [(1, "ana", 3), (2, "di", 2), (3, "cy", 1), (3, "ben", 1)],
        [(1, "ana", 2), (2, "cy", 1), (2, "ben", 1), (2, "di", 1)],
        [(1, "ana", 1), (1, "cy", 1), (1, "ben", 1), (1, "di", 1)],
        [(1, "ben", 9), (1, "ana", 9), (3, "cy", 0)],
    ]
    assert await boards() == expected
    first = await ben.leaderboard("domino", "week", at_ms=MONDAY + DAY, page_size=2)
    rest = await ben.leaderboard("domino", "week", at_ms=MONDAY + DAY, page_token=first.next_page_token)
    assert (lines(rest.leaderboard), rest.next_page_token) == (expected[1][2:], "")
    week = first.leaderboard
    assert (week.players, week.by_score, week.starts_ms, week.ends_ms) == (4, False, MONDAY, MONDAY + 7 * DAY)
    assert not (await ben.leaderboard("domino", "day")).leaderboard.standings

    own = await ben.rank("domino", "week", at_ms=MONDAY, around=1)
    assert (own.rank, lines(own.leaderboard)) == (2, expected[1][1:])
    assert lines((await ben.rank("domino", around=50)).leaderboard) == expected[0]
    assert await reason_of(ben.rank("domino", around=51)) == "around"
    assert (await lobby_alone.operator.rank("domino", player_id="zed")).rank == 0
    assert await reason_of(ben.leaderboard("poker")) == "UNKNOWN_GAME"

    async with lobby_alone.runtime.db.write() as connection:
        await connection.run(schema.standings.update().values(negated=-99))
    monkeypatch.setattr(projections, "_MOST_ENTRIES", 5)
    await lobby_alone.operator.rebuild_leaderboards("They were damaged.")
    await becomes(boards, expected)
    assert list(await ben.statistics()) == [
        pb.GameStatistics(game="domino", played=1, won=1, matches_until_rated=9),
        pb.GameStatistics(game="simon", played=3, best_score=9),
    ]


@pytest.mark.parametrize(("is_paid", "shown"), [(True, 190), (False, 0)])
async def test_a_forfeit_is_shown_only_if_the_wallet_says_that_it_paid_it(lobby_alone, is_paid, shown):
    """A wallet of 0.1.0 pays none, and passes on the match as a newer table told of it."""
    ended = match("left", 1000, "ana", "ben", stake=100, left=True, paid=0)
    ended.seats[1].forfeit = 190
    await tell(lobby_alone, ended, events.MatchSettled(match=ended, forfeits_paid=is_paid))
    auditor, ben = lobby_alone.caller(Role.AUDITOR, "audrey"), lobby_alone.caller(Role.PLAYER, "ben")
    assert [(line.settled, line.forfeit) async for line in ben.matches()] == [(True, shown)]
    assert [totals.forfeits for totals in await ben.statistics()] == [shown]
    assert (await auditor.read_feed())[1].match_settled.match.seats[1].forfeit == shown


async def test_history_statistics_and_the_feed_hold_each_result_once(lobby_alone, monkeypatch):
    won, lost = match("won", 3000, "ana", "ben", stake=100), match("lost", 4000, "ben", "ana", stake=100)
    void = match("void", 2000, "ana", None, stake=100, kind=events.END_KIND_VOIDED, paid=100, winner=False)
    prize = events.JackpotPrize(player_id="ana", amount=700)
    auditor, ana = lobby_alone.caller(Role.AUDITOR, "audrey"), lobby_alone.caller(Role.PLAYER, "ana")
    async with aclosing(auditor.watch_feed()) as live:
        first = asyncio.create_task(anext(live))
        await tell(lobby_alone, events.MatchSettled(match=won))
        await tell(
            lobby_alone,
            won,
            lost,
            void,
            events.MatchSettled(match=void),
            match("bots", 1000, "ana", ""),
            match("aborted", 1000, "ana", "ben", stake=100, kind=events.END_KIND_ABORTED),
            events.PoolMoved(pool="domino:100", seq=4, table_id="won", prizes=[prize]),
            events.PoolMoved(pool="domino:100", seq=5, funded=2000),
        )
        entries = [await first, *[await anext(live) for _ in range(6)]]
    assert [entry.position for entry in entries] == [1, 2, 3, 4, 5, 6, 7]
    assert (entries[0].match_ended, entries[1].match_settled.match) == (won, won)
    assert sorted(entry.WhichOneof("kind") for entry in entries) == [
        "award",
        *["match_ended"] * 4,
        *["match_settled"] * 2,
    ]
    assert list(await auditor.read_feed(2, page_size=3)) == entries[2:5]
    assert not await auditor.read_feed(7)
    assert [await reason_of(auditor.read_feed(after)) for after in (8, -1)] == ["UNKNOWN_POSITION"] * 2
    monkeypatch.setattr(records, "_PAGE_BYTES", 1)
    assert list(await auditor.read_feed()) == entries[:1]

    pages = ana.pages(ana.records.ListMatches, pb.ListMatchesRequest(page_size=3))
    matches = [each async for page in pages for each in page.matches]
    assert [(m.table_id, m.seat, m.won, m.staked, m.paid, m.jackpot, m.settled) for m in matches] == [
        ("lost", 1, False, 100, 0, 0, False),
        ("won", 0, True, 100, 190, 700, True),
        ("void", 0, False, 100, 100, 0, True),
        ("bots", 0, True, 0, 0, 0, True),
    ]
    totals = pb.GameStatistics(
        game="domino", played=2, won=1, with_bots=1, staked=200, paid=190, jackpots=700, matches_until_rated=8
    )
    assert list(await ana.statistics()) == list(await lobby_alone.operator.statistics("ana")) == [totals]
    for call in (ana.statistics("ben"), anext(ana.matches("ben")), ana.rank("domino", player_id="ben")):
        assert await reason_of(call) == "NOT_YOURS"
    assert await reason_of(ana.read_feed()) == "WRONG_ROLE"

    monkeypatch.setattr(metrics, "now_ms", lambda: 10_000)
    await metrics.measure(lobby_alone.runtime.db)
    gauges = ("tapete_unsettled_matches", "tapete_unsettled_oldest_seconds")
    assert list(map(REGISTRY.get_sample_value, gauges)) == [1, 6]


@on_sqlite
async def test_a_match_that_is_played_reaches_every_record(lobby):
    players = await lobby.system.guests(2)
    await players[0].set_display_name("Ana")
    seats = await played(players, "cinquillo", 100)
    assert sum(await settled(players)) == 20_000 - 14  # 5% and 2% of the pot
    winner = next(
        player for player, seat in zip(players, seats, strict=True) if seat.seat in seat.ending.winners
    )

    async def settled_matches():
        return [each async for each in winner.matches() if each.settled]

    (mine,) = await eventually(settled_matches)
    assert (mine.table_id, mine.won, mine.staked, mine.paid) == (seats[0].id, True, 100, 186)
    (line,) = (await winner.leaderboard("cinquillo")).leaderboard.standings
    assert (line.player_id, line.display_name) == (winner.player_id, "Ana" if winner is players[0] else "")
    assert await lobby.rows(schema.tickets) == await lobby.rows(schema.planned_tables) == []
