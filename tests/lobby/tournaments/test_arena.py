import asyncio

from tapete_lobby.model.tickets import Ticket
from tapete_lobby.tournaments.arena_pairing import MEET_AGAIN_MS, ArenaPairing
from tests.lobby.running_lobby import one_table, reason_of
from tests.lobby.tournaments.organiser import (
    FINISHED,
    LATER_S,
    RUNNING,
    assert_audits_clean,
    concede,
    entrants,
    has_gained,
    later,
    play,
    reaches,
    seat_of,
    told,
    view_when,
)
from tests.log.tournaments.cups import ARENA, CALL_MS, PAIRS, START, Cup


def pairing(cup, waiting, after=0):
    tickets = [Ticket(player=player, request=player, created_at=START) for player in waiting]
    return ArenaPairing(cup, cup.play, tickets, START + after)


def tables(cup, waiting, after=0):
    lineups = [[ticket.player for ticket in each] for each in pairing(cup, waiting, after).tables()]
    return ["".join(sorted(each)) for each in lineups]


def test_whoever_has_waited_longest_takes_the_nearest_in_points():
    cup = Cup("abcde", **ARENA).start()
    assert tables(cup, "abcde") == ["ab", "cd"]
    cup.end_table(cup.seat("ab"), [0])
    cup.end_table(cup.seat("cd"), [1])
    assert tables(cup, "aecdb") == ["ad", "ce"]


def test_one_who_is_at_a_table_or_has_not_entered_is_not_seated():
    cup = Cup("abc", **ARENA).start()
    cup.seat("ab")
    assert tables(cup, "acz") == []


def test_last_opponents_meet_again_only_if_nobody_else_is_about_to_be_free():
    cup = Cup("abcd", **ARENA).start()
    cup.end_table(cup.seat("ab"), [0])
    assert tables(cup, "ab") == ["ab"]
    cup.seat("cd")
    assert tables(cup, "ab", MEET_AGAIN_MS - 1) == []
    assert min(pairing(cup, "ab").changes_at()) == START + MEET_AGAIN_MS
    assert tables(cup, "ab", MEET_AGAIN_MS) == ["ab"]


def test_one_who_walks_out_waits_while_the_others_play_on():
    cup = Cup("abc", **ARENA).start()
    cup.end_table(cup.seat("ab"), finished=False, absent=[0])
    assert tables(cup, "abc", CALL_MS - 1) == ["bc"]
    assert tables(cup, "ac", CALL_MS) == ["ac"]


def test_partners_wait_for_each_other_and_one_alone_does_not_keep_two_pairs_waiting():
    cup = Cup("abcdefg", {"a": "b", "b": "a", "c": "d", "d": "c", "e": "a"}, **ARENA, **PAIRS).start()
    assert tables(cup, "aefg") == []
    assert tables(cup, "eabf") == ["abef"]
    (lineup,) = pairing(cup, "eabcd").tables()
    assert {frozenset(each.player for each in lineup[side::2]) for side in (0, 1)} == {
        frozenset("ab"),
        frozenset("cd"),
    }


async def test_players_come_and_go_until_the_time_is_up(lobby, server_clock, tmp_path):
    starts = later()
    ana, ben = await entrants(lobby, 2, kind="arena", starts_ms=starts, seconds=100, call_seconds=30)
    server_clock.advance(LATER_S)
    await reaches(ana, RUNNING)
    assert [each.until_ms for each in await told(ana, "tournament_called")] == [starts + 100_000]
    assert await reason_of(ana.tournaments.withdraw("cup")) == "TOURNAMENT_STARTED"

    await concede(ben, ana)
    await view_when(ben, lambda view: not view.own.table_id)
    resting = seat_of(ben)
    await resting.next()
    cai, too_late = await lobby.guests(2)
    await cai.tournaments.enter("cup")
    first, _ = await play([ana, cai])
    winners = first.ending.winners
    points = 1 if len(winners) != 1 else 2 * (first.seat in winners)
    assert (await view_when(ana, lambda view: view.own.standing.played)).own.standing.points == points

    again = seat_of(ana)
    await again.next()
    assert [each.table_id for each in await ana.tickets()] == [""]
    server_clock.advance(30)
    last = await one_table([resting, again])
    unseated = seat_of(cai)
    await unseated.next()
    server_clock.advance(70)
    assert (await unseated.last()).cancel_reason == "TOURNAMENT_OVER"
    assert await reason_of(too_late.tournaments.enter("cup")) == "ENTRIES_CLOSED"
    assert (await ana.tournaments.get("cup")).tournament.state == RUNNING

    await lobby.void(last)
    assert (await reaches(ben, FINISHED)).own.standing.rank == 0
    await asyncio.gather(
        has_gained(ana, 150 * points - 100), has_gained(cai, 200 - 150 * points), has_gained(ben, -100)
    )
    await assert_audits_clean(lobby, tmp_path)
