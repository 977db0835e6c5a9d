import asyncio
from datetime import UTC, datetime, timedelta

from tapete.v1 import tournaments_pb2 as pb
from tapete_lobby.storage.schema import players as player_rows
from tapete_lobby.tournaments.entering import UNPAID_MS
from tapete_lobby.tournaments.schema import entries
from tests.economy.players import in_history
from tests.lobby.running_lobby import (
    GRANT,
    answer_is_lost,
    becomes,
    error_of,
    on_sqlite,
    reason_of,
    serving,
)
from tests.lobby.tournaments.organiser import (
    FINISHED,
    api_of,
    assert_audits_clean,
    concede,
    create,
    entrants,
    has_gained,
    later,
    play,
    reaches,
    seat_of,
)


async def count(player, name="cup"):
    return (await player.tournaments.get(name)).tournament.entrants


async def test_an_entry_is_paid_once_and_refunded_once_however_often_it_is_asked(lobby, tmp_path):
    await create(lobby, most_entrants=2)
    ana, ben = await lobby.guests(2)
    for _ in range(2):
        await asyncio.gather(*(ana.tournaments.enter("cup") for _ in range(4)))
        assert (await ana.tournaments.enter("cup")).entrants == 1
        await has_gained(ana, -100, entered=100)
        await (waiting := seat_of(ana)).next()
        await asyncio.gather(*(ana.tournaments.withdraw("cup") for _ in range(3)))
        assert await ana.coins() == (GRANT, 0)
        assert (await waiting.last()).cancel_reason == "NOT_ENTERED"

    await asyncio.gather(ana.tournaments.enter("cup"), ben.tournaments.enter("cup"))
    assert (await ana.tournaments.enter("cup")).entered
    assert await reason_of(ana.tournaments.withdraw("cup")) == "TOURNAMENT_STARTED"
    await concede(ana, ben)
    await reaches(ana, FINISHED)
    assert await reason_of(ana.tournaments.withdraw("cup")) == "TOURNAMENT_STARTED"
    assert await reason_of(lobby.operator.tournaments.cancel("cup", "too late")) == "TOURNAMENT_OVER"
    await has_gained(ben, 100)
    await assert_audits_clean(lobby, tmp_path)


async def test_of_those_who_race_for_the_last_places_the_losers_pay_nothing(lobby, tmp_path):
    await create(lobby, most_entrants=3)
    players = await lobby.guests(8)
    answers = await asyncio.gather(
        *(each.tournaments.enter("cup") for each in players), return_exceptions=True
    )
    refusals = [getattr(each, "reason", "") for each in answers]
    assert refusals.count("") == 3
    assert set(refusals) <= {"", "TOURNAMENT_FULL", "ENTRIES_CLOSED"}
    for player, refusal in zip(players, refusals, strict=True):
        await (has_gained(player, 0) if refusal else has_gained(player, -100, entered=100))
    assert len(await lobby.rows(entries)) == 3
    await assert_audits_clean(lobby, tmp_path)


async def test_an_entry_that_breaks_off_can_be_repeated_or_withdrawn_and_otherwise_comes_back(
    lobby, server_clock, tmp_path
):
    await create(lobby, most_entrants=8)
    repeating, withdrawing, gone = players = await lobby.guests(3)
    lobby.faults["HoldRequest"] = answer_is_lost
    for player in players:
        assert (await error_of(player.tournaments.enter("cup"))).is_passing
        assert await player.coins() == (GRANT - 100, 100)
    lobby.faults = {}
    assert [each async for each in gone.tournaments.all(entered=True)] == []
    assert (await repeating.tournaments.enter("cup")).entrants == 1
    await withdrawing.tournaments.withdraw("cup")
    await has_gained(withdrawing, 0)

    await api_of(lobby).entering.release_abandoned()
    assert len(await lobby.rows(entries)) == 2
    server_clock.advance(UNPAID_MS / 1000)
    await api_of(lobby).entering.release_abandoned()
    await has_gained(gone, 0)
    await has_gained(repeating, -100, entered=100)
    await assert_audits_clean(lobby, tmp_path)


@on_sqlite
async def test_what_happens_while_the_coins_are_being_held_is_not_missed(lobby):
    await create(lobby, most_entrants=8)
    ana, ben, cai = await lobby.guests(3)
    for player, meanwhile, reason in (
        (ana, lambda: ana.tournaments.withdraw("cup"), "ENTRY_INTERRUPTED"),
        (ben, lambda: lobby.operator.suspend_player(ben.player_id, "a test"), "ENTRY_INTERRUPTED"),
        (cai, lambda: lobby.operator.tournaments.cancel("cup", "a test"), "ENTRIES_CLOSED"),
    ):

        async def hold(request, call, meanwhile=meanwhile):
            held = await call()
            await meanwhile()
            return held

        lobby.faults["HoldRequest"] = hold
        assert await reason_of(player.tournaments.enter("cup")) == reason
        await becomes(lambda player=player: coins_of(lobby, player), (GRANT, 0))
    assert await lobby.rows(entries) == []


async def coins_of(lobby, player):
    """As the operator sees them, since a barred player cannot ask."""
    balance = await lobby.operator.balance(player.player_id)
    return balance.available, balance.held + balance.entered


@on_sqlite
async def test_who_is_turned_away(lobby):
    await create(lobby, most_entrants=2)
    await create(lobby, "dear", most_entrants=2, entry=GRANT + 1)
    await create(lobby, "members", most_entrants=2, linked_only=True)
    await entrants(lobby, 2, "full", kind="arena", starts_ms=later(), seconds=60, most_entrants=2)
    await entrants(lobby, 2, "begun")
    ana = await lobby.guest()
    for name, reason in {
        "": "tournament_id",
        "bowl": "UNKNOWN_TOURNAMENT",
        "dear": "INSUFFICIENT_COINS",
        "members": "LINKED_ONLY",
        "full": "TOURNAMENT_FULL",
        "begun": "ENTRIES_CLOSED",
    }.items():
        assert await reason_of(ana.tournaments.enter(name)) == reason
    assert await reason_of(ana.tournaments.withdraw("bowl")) == "UNKNOWN_TOURNAMENT"
    assert await reason_of(ana.tournaments.enter("cup", partner="ben")) == "partner_id"
    old = pb.EnterTournamentRequest(tournament_id="cup")
    assert await reason_of(ana.call(ana.tournaments.stub.EnterTournament, old)) == "CLIENT_TOO_OLD"
    await has_gained(ana, 0)

    async with lobby.runtime.db.write() as connection:
        await connection.run(
            player_rows.update().where(player_rows.c.id == ana.player_id).values(subject_hash="linked")
        )
    assert (await ana.tournaments.enter("members")).entrants == 1


@on_sqlite
async def test_entering_and_withdrawing_again_and_again_meets_a_limit(store):
    async with serving(store, limits={"tournament_entries_per_hour": 2}) as lobby:
        await create(lobby, most_entrants=2, entry=0)
        ana = await lobby.guest()
        for _ in range(2):
            await ana.tournaments.enter("cup")
            await ana.tournaments.enter("cup")
            await ana.tournaments.withdraw("cup")
        assert (await error_of(ana.tournaments.enter("cup"))).metadata[
            "limit"
        ] == "tournament_entries_per_hour"


@on_sqlite
async def test_a_pause_stops_entries_but_costs_no_entrant_their_seat(lobby):
    await create(lobby, "open", most_entrants=2)
    ana, ben = await entrants(lobby, 2)
    await (waiting := seat_of(ana)).next()
    assert await lobby.operator.pause_game("brisca", "a test") == 0
    assert await reason_of(ben.tournaments.enter("open")) == "GAME_PAUSED"
    assert await seat_of(ben).table() == await waiting.table()


async def test_a_bar_or_a_players_own_limit_withdraws_them_before_the_start(lobby, tmp_path):
    suspended, deleted, excluded, limited = players = await entrants(lobby, 4, starts_ms=later())
    await create(lobby, "prized", entry=0, added=100, starts_ms=later())
    await create(lobby, "friendly", entry=0, starts_ms=later())
    for name in ("prized", "friendly"):
        await asyncio.gather(*(each.tournaments.enter(name) for each in (excluded, limited)))

    await lobby.operator.suspend_player(suspended.player_id, "a test")
    await deleted.delete_account()
    await excluded.limits.exclude_until(datetime.now(UTC) + timedelta(days=2))
    await limited.limits.set_loss(50)
    assert [await count(lobby.operator, name) for name in ("cup", "prized", "friendly")] == [0, 1, 2]
    for player in players:
        await becomes(lambda player=player: coins_of(lobby, player), (GRANT, 0))

    for name in ("cup", "prized"):
        assert await reason_of(excluded.tournaments.enter(name)) == "SELF_EXCLUDED"
    assert await reason_of(limited.tournaments.enter("cup")) == "LOSS_LIMIT"
    assert await reason_of(suspended.tournaments.enter("cup")) == "PLAYER_SUSPENDED"
    await assert_audits_clean(lobby, tmp_path)


@on_sqlite
async def test_one_who_is_barred_after_the_start_wins_nothing_but_is_refunded_if_it_is_called_off(
    lobby, server_clock, tmp_path
):
    cheat, honest = await entrants(
        lobby, 2, kind="arena", starts_ms=later() - 60_000, seconds=60, prizes=[9000, 1000]
    )
    await play([cheat, honest])
    await lobby.operator.suspend_player(cheat.player_id, "a test")
    server_clock.advance(60)
    await has_gained(honest, 100)
    assert await coins_of(lobby, cheat) == (GRANT - 100, 0)

    deleted, other = await entrants(lobby, 2, "bowl")
    await deleted.delete_account()
    await lobby.operator.tournaments.cancel("bowl", "a test")
    await has_gained(other, 0)
    assert await coins_of(lobby, deleted) == (GRANT, 0)
    await assert_audits_clean(lobby, tmp_path)


@on_sqlite
async def test_a_paid_entry_waits_for_public_matches_as_a_private_stake_does(store):
    async with serving(store, money={"matches_before_private_stakes": 1}) as lobby:
        await create(lobby, starts_ms=later())
        ana, _ = pair = await entrants(lobby, 2, "free", entry=0)
        assert await reason_of(ana.tournaments.enter("cup")) == "TOO_FEW_MATCHES"
        await has_gained(ana, 0)

        table, _ = await play(pair, "free")
        await in_history(ana, table.id)
        await ana.tournaments.enter("cup")
        await has_gained(ana, -100, entered=100)
