"""What the operator sets up, and what everybody is shown of it."""

import asyncio
from contextlib import aclosing

from tapete.v1 import tournaments_pb2 as pb
from tapete.v1.lobby_admin_pb2 import ListLaunchChecksRequest
from tapete_lobby.tournaments import organising, schedules, views
from tapete_runtime.db.schema import oldest_reader
from tests.lobby.running_lobby import becomes, on_sqlite, reason_of
from tests.lobby.tournaments.organiser import (
    FINISHED,
    LATER_S,
    OPEN,
    api_of,
    concede,
    create,
    later,
    reaches,
    terms,
)


async def names(player, **filters):
    return [each.id async for each in player.tournaments.all(**filters)]


@on_sqlite
async def test_terms_are_filled_in_checked_and_fixed(lobby, monkeypatch):
    tournaments = lobby.operator.tournaments
    least = pb.TournamentTerms(kind=pb.TOURNAMENT_KIND_KNOCKOUT, game="hearts", most_entrants=8)
    made = await tournaments.create("cup", least, "a test")
    filled = made.terms
    assert (filled.name, filled.seats, filled.fewest_entrants, filled.call_seconds) == ("Hearts", 4, 4, 60)
    assert (filled.entry, filled.rake, list(filled.prizes)) == (0, 500, [10_000])
    assert (
        made
        == await tournaments.create("cup", least, "again")
        == await tournaments.create("cup", filled, "again")
    )
    assert await reason_of(create(lobby, most_entrants=8)) == "KEY_REUSED"

    for field, wrong in [
        *(("game", {"game": game}) for game in ("bingo90", "memory", "dobble", "blackjack", "simon")),
        ("UNKNOWN_GAME", {"game": "chess"}),
        *(("seats", {"seats": seats}) for seats in (-1, 1, 5)),
        ("options", {"options": {"jokers": 1}}),
        *(("name", {"name": name}) for name in ("x" * 61, "two\nlines")),
        ("starts_ms", {"most_entrants": 0}),
        *(("starts_ms", {"starts_ms": at}) for at in (later() // 1000, later() * 1000, 2**63 - 1)),
        ("entry", {"entry": 2**63 - 1}),
        ("prizes", {"prizes": [50, 30, 20]}),
        ("seconds", {"kind": "arena", "starts_ms": later()}),
        ("call_seconds", {"call_seconds": -1}),
    ]:
        assert await reason_of(create(lobby, "bowl", **{"most_entrants": 8} | wrong)) == field, wrong
    assert await reason_of(tournaments.create("bowl", pb.TournamentTerms(game="tute"), "a test")) == "kind"
    for name in ("", "x" * 33, "a:b", "a/b", "cup\n"):
        assert await reason_of(tournaments.create(name, least, "a test")) == "tournament_id"
    assert await reason_of(tournaments.create("bowl", least, "")) == "why"
    assert await reason_of(tournaments.cancel("bowl", "a test")) == "UNKNOWN_TOURNAMENT"

    monkeypatch.setattr(organising, "MOST_UNFINISHED", 1)
    assert await reason_of(tournaments.create("bowl", least, "a test")) == "TOO_MANY_TOURNAMENTS"
    await tournaments.cancel("cup", "a test")
    assert (await tournaments.create("bowl", least, "a test")).state == OPEN


@on_sqlite
async def test_there_are_none_until_the_upgrade_is_finished(lobby):
    async with lobby.runtime.db.write() as connection:
        await connection.run(oldest_reader.update().values(revision=1))
    lobby.runtime.upgrade.finished_at = None
    assert await reason_of(create(lobby, most_entrants=2)) == "UPGRADE_UNFINISHED"
    assert (
        await reason_of(lobby.operator.tournaments.schedule("cups", terms(most_entrants=2), "a test"))
        == "UPGRADE_UNFINISHED"
    )
    assert await names(lobby.operator) == []


async def test_lists_are_ordered_filtered_and_paged(lobby, server_clock):
    ana = await lobby.guest()
    await create(lobby, "last", starts_ms=later() + 1)
    await create(lobby, "next", starts_ms=later(), game="tute")
    for name in ("filling", "off", "then-off"):
        await create(lobby, name, most_entrants=4)
    for name in ("next", "off"):
        await ana.tournaments.enter(name)
    for name in ("off", "then-off"):
        await lobby.operator.tournaments.cancel(name, "a test")
        server_clock.advance(1)

    async def paged(**filters):
        request = pb.ListTournamentsRequest(page_size=1, **filters)
        pages = ana.pages(ana.tournaments.stub.ListTournaments, request)
        return [(each.id, each.entered) async for page in pages for each in page.tournaments]

    assert await paged() == [("filling", False), ("next", True), ("last", False)]
    assert await paged(over=True) == [("then-off", False), ("off", True)]
    assert await names(ana, game="brisca") == ["filling", "last"]
    assert await names(ana, entered=True) == ["next"]
    assert await names(ana, entered=True, over=True, game="brisca") == ["off"]
    assert await names(lobby.operator, entered=True) == []
    assert await reason_of(paged(page_token="nonsense")) == "BAD_PAGE_TOKEN"
    assert await reason_of(paged(game="chess")) == "UNKNOWN_GAME"


@on_sqlite
async def test_a_view_has_the_top_and_the_last_rounds_and_the_rest_is_paged(lobby, monkeypatch):
    monkeypatch.setattr(views, "TOP_STANDINGS", 2)
    monkeypatch.setattr(views, "LAST_MATCHES", 4)
    await create(lobby, most_entrants=5, entry=0)
    players = await lobby.guests(5)
    for number, player in enumerate(players):
        await player.set_display_name(f"Player {number}")
        await player.tournaments.enter("cup")
    ana, stub = players[0], players[0].tournaments.stub
    view = await lobby.operator.tournaments.get("cup")
    assert (len(view.standings), view.rounds, [each.round for each in view.bracket]) == (2, 3, [2, 2, 3])
    assert len(view.display_names) == 3  # those with a bye
    assert not view.HasField("own")
    for player in players:
        assert (await player.tournaments.get("cup")).own.standing.player_ids == [player.player_id]

    pages = [
        each
        async for each in ana.pages(
            stub.ListStandings, pb.ListStandingsRequest(tournament_id="cup", page_size=2)
        )
    ]
    assert [[(each.rank, each.points) for each in page.standings] for page in pages] == [
        [(1, 2), (1, 2)],
        [(1, 2), (4, 1)],
        [(4, 1)],
    ]
    assert sorted(name for page in pages for name in page.display_names.values()) == [
        f"Player {n}" for n in range(5)
    ]
    pages = ana.pages(stub.ListBracket, pb.ListBracketRequest(tournament_id="cup", page_size=4))
    assert [[each.round for each in page.matches] async for page in pages] == [[1, 1, 1, 1], [2, 2, 3]]
    for asking in (
        ana.tournaments.get,
        ana.tournaments.standings,
        ana.tournaments.bracket,
        ana.tournaments.result,
    ):
        assert await reason_of(asking("bowl")) == "UNKNOWN_TOURNAMENT"


async def test_the_stream_shows_each_change_and_ends_with_the_tournament(lobby):
    await create(lobby, most_entrants=2)
    ana, ben = await lobby.guests(2)
    async with asyncio.timeout(30), aclosing(ana.tournaments.watch("cup")) as stream:
        assert not (await anext(stream)).tournament.entered
        await ana.tournaments.enter("cup")
        assert (await anext(stream)).tournament.entered
        await ben.tournaments.enter("cup")
        assert (await anext(stream)).own.match.state == pb.BRACKET_STATE_CALLED
        await concede(ben, ana)
        *_, last = [view async for view in stream]
    assert (last.tournament.state, last.own.standing.prize) == (FINISHED, 200)
    assert await ana.tournaments.result("cup") == last


async def test_a_schedule_opens_the_next_as_each_fills_until_it_is_stopped(lobby):
    tournaments, cups = lobby.operator.tournaments, terms(most_entrants=2)
    await create(lobby, "cups-2", game="tute", most_entrants=4)
    for _ in range(2):
        assert (await tournaments.schedule("cups", cups, "a test")).latest_tournament_id == "cups-1"
    assert await reason_of(tournaments.schedule("cups", terms(most_entrants=4), "a test")) == "KEY_REUSED"
    for player in await lobby.guests(2):
        await player.tournaments.enter("cups-1")
    await becomes(lambda: names(lobby.operator, game="brisca"), ["cups-1", "cups-3"])
    assert [each.latest_tournament_id for each in await tournaments.schedules()] == ["cups-3"]

    for _ in range(2):
        await tournaments.stop_schedule("cups", "a test")
    await tournaments.cancel("cups-3", "a test")
    await api_of(lobby).schedules.open_due()
    assert (await names(lobby.operator, game="brisca"), list(await tournaments.schedules())) == (
        ["cups-1"],
        [],
    )
    assert await reason_of(tournaments.schedule("cups", cups, "a test")) == "SCHEDULE_STOPPED"
    assert await reason_of(tournaments.stop_schedule("bowls", "a test")) == "UNKNOWN_SCHEDULE"


async def test_a_timed_schedule_holds_one_in_each_interval_however_soon_they_fill(lobby, server_clock):
    operator, first = lobby.operator, later()
    await operator.tournaments.schedule(
        "cups", terms(most_entrants=2, starts_ms=first, added=50), "a test", every_seconds=100
    )

    async def starts():
        await api_of(lobby).schedules.open_due()
        return {each.id: (each.terms.starts_ms - first) // 1000 async for each in operator.tournaments.all()}

    for player in (players := await lobby.guests(2)):
        await player.tournaments.enter("cups-1")
    await concede(*players, "cups-1")
    await reaches(operator, FINISHED, "cups-1")
    assert await starts() == {}
    checks = await operator.call(operator.lobby_admin.ListLaunchChecks, ListLaunchChecksRequest())
    assert [each.ok for each in checks.checks if each.code == "guests_win_added_coins"] == [False]

    server_clock.advance(LATER_S)
    assert await starts() == {"cups-2": 100}
    await operator.tournaments.cancel("cups-2", "a holiday")
    assert await starts() == {"cups-3": 200}
    server_clock.advance(450)  # the starts at 300 and 400 are missed
    await becomes(starts, {"cups-4": 500})


@on_sqlite
async def test_schedules_that_are_refused(lobby, monkeypatch):
    schedule = lobby.operator.tournaments.schedule
    for every, chosen in (
        (60, {"most_entrants": 2}),
        *((every, {"starts_ms": later()}) for every in (-60, 0, 59)),
        (60, {"kind": "arena", "starts_ms": later(), "seconds": 61}),
    ):
        assert (
            await reason_of(schedule("cups", terms(**chosen), "a test", every_seconds=every))
            == "every_seconds"
        )
    monkeypatch.setattr(schedules, "MOST_SCHEDULES", 0)
    assert await reason_of(schedule("cups", terms(most_entrants=2), "a test")) == "TOO_MANY_SCHEDULES"
