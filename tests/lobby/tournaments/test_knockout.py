import asyncio
from hashlib import sha256

from tapete.v1 import tournaments_pb2 as pb
from tapete.v1.lobby_pb2 import ListPublicTablesRequest
from tapete_audit import audit
from tapete_cli.demo_players import play_tournament
from tapete_client import tournament_terms
from tapete_client.support import client_support
from tapete_lobby.tournaments import director
from tapete_rules import GAMES
from tapete_runtime.clock import now_ms
from testkit.harness import eventually, tapete
from tests.lobby.running_lobby import on_sqlite, one_table, reason_of
from tests.lobby.tournaments.organiser import (
    CALLED_OFF,
    FINISHED,
    LATER_S,
    OPEN,
    RUNNING,
    assert_audits_clean,
    concede,
    create,
    entrants,
    has_gained,
    in_match,
    later,
    play,
    reaches,
    seat_of,
    table_of,
    told,
    view_when,
)


async def test_a_knockout_of_five_has_byes_and_pays_its_prizes(store, tmp_path):
    async with tapete(store, limits={"actions_per_second": 100_000}) as world:
        players = await world.guests(5)
        terms = tournament_terms(
            "knockout", "brisca", entry=100, rake=1000, prizes=[7000, 3000], added=50, most_entrants=5
        )
        await world.operator().tournaments.create("cup", terms, "a test")
        start = (await players[0].balance()).available
        await asyncio.gather(*(player.tournaments.enter("cup") for player in players))
        await asyncio.gather(*(play_tournament(player, "cup") for player in players))
        view = await players[0].tournaments.result("cup")

        # 500 of entries, less 50 of rake, and 50 from the house: 350 and 150.
        assert view.tournament.state == pb.TOURNAMENT_STATE_FINISHED
        assert [(each.rank, each.prize) for each in view.standings] == [
            (1, 350),
            (2, 150),
            (3, 0),
            (3, 0),
            (5, 0),
        ]
        assert [len(match.sides) for match in view.bracket] == [1, 1, 1, 2, 2, 2, 2]
        champion = next(each for each in players if each.player_id in view.standings[0].player_ids)

        async def is_paid():
            balance = await champion.balance()
            return (balance.available, balance.held, balance.entered) == (start + 250, 0, 0)

        await eventually(is_paid)
        lines = [(line.kind, line.amount, line.tournament_id) async for line in champion.statement()]
        assert lines[:2] == [("tournament_prize", 350, "cup"), ("hold", -100, "cup")]
        report = audit(await world.export(tmp_path / "export"))
    assert report.findings == []
    assert [(each.state, each.matches, each.prizes, each.rake) for each in report.tournaments] == [
        ("finished", 4, 500, 50)
    ]


async def test_at_its_time_it_starts_or_with_too_few_is_called_off(lobby, server_clock, tmp_path):
    early, late = await entrants(lobby, 2, starts_ms=later())
    (lonely,) = await entrants(lobby, 1, "thin", starts_ms=later(), added=500)
    waiting, in_vain = seat_of(early), seat_of(lonely, "thin")
    await asyncio.gather(waiting.next(), in_vain.next())
    before = (await early.tournaments.get("cup")).tournament
    assert (before.state, before.secret, before.prize_coins) == (OPEN, b"", 200)

    server_clock.advance(LATER_S)
    view = await reaches(late, RUNNING)
    assert sha256(view.tournament.secret).digest() == before.commitment
    assert (view.own.match.state, view.own.match.until_ms) == (pb.BRACKET_STATE_CALLED, now_ms() + 60_000)
    assert [(each.tournament_id, each.until_ms) for each in await told(late, "tournament_called")] == [
        ("cup", now_ms() + 60_000)
    ]
    assert await told(early, "tournament_called") == []
    table = await one_table([waiting, seat_of(late)])
    view = await late.tournaments.get("cup")
    assert (view.own.match.state, view.own.table_id) == (pb.BRACKET_STATE_PLAYING, table)
    (listed,) = (
        await late.call(late.lobby.ListPublicTables, ListPublicTablesRequest(support=client_support()))
    ).tables
    assert (listed.table_id, listed.tournament_id, listed.stake) == ("tournament_cup_1", "cup", 0)

    assert (await in_vain.last()).cancel_reason == "TOURNAMENT_OVER"
    assert (await reaches(lonely, CALLED_OFF, "thin")).tournament.called_off_reason == "too_few"
    assert [each.refunded for each in await told(lonely, "tournament_over")] == [True]
    await has_gained(lonely, 0)
    await assert_audits_clean(lobby, tmp_path)


async def test_a_no_show_forfeits_and_holds_up_no_other_match(lobby, server_clock, tmp_path):
    players = await entrants(lobby, 4, call_seconds=1, prizes=[7500, 2500])
    (punctual, absent), (winner, loser) = (
        in_match(each, players) for each in (await players[0].tournaments.bracket("cup"))[:2]
    )
    waiting = seat_of(punctual)
    await waiting.next()
    await concede(loser, winner)
    await view_when(loser, lambda view: view.own.standing.out)
    assert await reason_of(seat_of(loser).next()) == "KNOCKED_OUT"

    server_clock.advance(1)
    assert (await view_when(absent, lambda view: view.own.standing.out)).own.match.sides[1].forfeited
    assert await absent.tournaments.next_table("cup") is None
    assert len(await told(winner, "tournament_called")) == 2
    await winner.act(await one_table([waiting, seat_of(winner)]), leave={})

    await reaches(punctual, FINISHED)
    await has_gained(punctual, 300)  # nobody else played a card, so nobody else has a rank
    assert [(each.rank, each.prize) for each in await told(punctual, "tournament_over")] == [(1, 400)]
    assert [(each.rank, each.prize) for each in await told(absent, "tournament_over")] == [(0, 0)]
    await assert_audits_clean(lobby, tmp_path)


@on_sqlite
async def test_a_large_round_is_seated_in_slices_and_nobody_forfeits_meanwhile(
    lobby, server_clock, monkeypatch
):
    monkeypatch.setattr(director, "MOST_OPENING", 2)
    streams = [seat_of(each) for each in await entrants(lobby, 4, starts_ms=later(), call_seconds=1)]
    await asyncio.gather(*(each.next() for each in streams))
    server_clock.advance(LATER_S)
    view = await reaches(lobby.operator, RUNNING)
    assert [each.state for each in view.bracket[:2]] == [pb.BRACKET_STATE_PLAYING, pb.BRACKET_STATE_CALLED]
    server_clock.advance(2)
    server_clock.resume()
    assert len(set(await asyncio.gather(*(each.table() for each in streams)))) == 2


@on_sqlite
async def test_if_nobody_comes_every_entry_goes_back(lobby, server_clock):
    players = await entrants(lobby, 2, call_seconds=1, added=1000)
    server_clock.advance(1)
    assert (await reaches(players[0], CALLED_OFF)).tournament.called_off_reason == "unplayed"
    for player in players:
        await has_gained(player, 0)


async def test_a_match_that_the_operator_voids_is_played_again_but_not_for_ever(lobby, tmp_path):
    ana, _ = players = await entrants(lobby, 2)
    for number in range(1, 11):
        assert await table_of(players) == f"tournament_cup_{number}"
        await lobby.void(f"tournament_cup_{number}")
    assert (await reaches(ana, CALLED_OFF)).tournament.called_off_reason == "voids"
    await has_gained(ana, 0)
    await assert_audits_clean(lobby, tmp_path)


async def test_partners_sit_opposite_and_the_odd_one_out_has_their_entry_back(lobby, server_clock, tmp_path):
    await create(lobby, seats=4, starts_ms=later())
    ana, ben, cai, odd, dan = await lobby.guests(5)
    for player, partner in ((ana, dan), (ben, ana), (cai, None), (odd, None), (dan, ana)):
        await player.tournaments.enter("cup", partner=partner.player_id if partner else "")
    assert await reason_of(ana.tournaments.enter("cup", partner=ben.player_id)) == "ALREADY_ENTERED"
    assert await reason_of(ana.tournaments.enter("cup", partner=ana.player_id)) == "partner_id"
    hoping = asyncio.ensure_future(odd.tournaments.next_table("cup"))
    await eventually(odd.tickets)

    server_clock.advance(LATER_S)
    assert await hoping is None
    assert [each.refunded for each in await told(odd, "tournament_over")] == [True]
    await has_gained(odd, 0)
    tables = await play(players := [ana, dan, ben, cai])
    assert abs(tables[0].seat - tables[1].seat) == 2
    view = await reaches(ana, FINISHED)
    assert view.own.partner_id == dan.player_id
    champions = min(tables[0].ending.winners, default=0) % 2  # a draw goes to the side that has seat 0
    for player, table in zip(players, tables, strict=True):
        await has_gained(player, 100 if table.seat % 2 == champions else -100)
    await assert_audits_clean(lobby, tmp_path)


async def test_a_cancellation_refunds_all_and_a_match_in_play_counts_for_nothing(lobby, tmp_path):
    players = await entrants(lobby, 3, added=1000)
    (bye,), playing = (in_match(each, players) for each in (await players[0].tournaments.bracket("cup"))[:2])
    table, waiting = await table_of(playing), seat_of(bye)
    await waiting.next()
    for _ in range(2):
        cancelled = await lobby.operator.tournaments.cancel("cup", "words for auditors")
        assert (cancelled.state, cancelled.called_off_reason) == (CALLED_OFF, "operator")
    assert sha256(cancelled.secret).digest() == cancelled.commitment
    assert (await waiting.last()).cancel_reason == "TOURNAMENT_OVER"
    await playing[0].act(table, leave={})
    await bye.tournaments.withdraw("cup")
    for player in players:
        await has_gained(player, 0)
        assert [each.refunded for each in await told(player, "tournament_over")] == [True]
    await assert_audits_clean(lobby, tmp_path)


@on_sqlite
async def test_a_seat_is_only_for_an_entrant_and_only_on_the_tournaments_terms(lobby):
    ana, _ = await entrants(lobby, 2, seats=3, fewest_entrants=2)
    assert await reason_of(seat_of(await lobby.guest()).next()) == "NOT_ENTERED"
    assert await reason_of(seat_of(ana, "bowl").next()) == "UNKNOWN_TOURNAMENT"
    assert await reason_of(seat_of(ana, support={}).next()) == "CLIENT_TOO_OLD"
    for wish in ({"stake": 100}, {"seats": 2}, {"bots": 2}, {"partner_id": "ben"}, {"host": {}}):
        assert await reason_of(seat_of(ana, **wish).next()) == "tournament_id"
    await ana.queue("tute")
    assert await reason_of(seat_of(ana).next()) == "ALREADY_SEATED"


@on_sqlite
async def test_every_game_that_has_tournaments_seats_one_at_each_size(lobby, server_clock):
    server_clock.resume()  # so many at once can find the table service busy, and are then tried again later
    offered = {each.id for each in await lobby.operator.games() if each.has_tournaments}
    assert GAMES.keys() - offered == {
        "bingo60",
        "bingo75",
        "bingo90",
        "blackjack",
        "dobble",
        "memory",
        "simon",
        "solitaire",
    }
    shapes = [(game, seats, seats) for game in sorted(offered) for seats in GAMES[game].seats]

    async def seat(game, seats, count):
        name = f"{game}-{seats}-{count}"
        own = await entrants(lobby, count, name, game=game, seats=seats, fewest_entrants=count, entry=0)
        plan = lobby.plans[await table_of(own, name)]
        assert (plan.game, len(plan.seats), plan.rules_version) == (game, seats, GAMES[game].version)

    await asyncio.gather(*(seat(*shape) for shape in [*shapes, ("hearts", 4, 2), ("cinquillo", 4, 3)]))
