from tapete.v1 import events_pb2 as events
from tapete.v1.profiles_pb2 import GameRecord, Profile
from tapete_lobby.accounts.profiles import profiles
from tapete_runtime.db.schema import changes
from tests.lobby.running_lobby import becomes, reason_of, serving


async def test_a_profile_is_shown_but_for_blocks_suspension_and_deletion(lobby):
    ana, ben, cai, dan = await lobby.guests(4)
    await ana.set_display_name("Ana")
    await ana.profiles.set_avatar(7)
    assert await reason_of(ana.profiles.set_avatar(10_000)) == "avatar_id"
    seats = [{"player_id": ana.player_id, "winner": True}, {"player_id": ben.player_id}]
    match = {"table_id": "t", "kind": events.END_KIND_FINISHED, "game": "domino", "seats": seats}
    await lobby.runtime.consumer([events.DomainEvent(match_ended=match)])

    async def seen_by(viewer):
        shown = await viewer.profiles.get(ana.player_id)
        assert await viewer.profiles.of([ana.player_id, "nobody"]) == {ana.player_id: shown.profile}
        return shown.profile.display_name, shown.profile.avatar_id, list(shown.games)

    whole = ("Ana", 7, [GameRecord(game="domino", played=1, won=1)])
    await becomes(lambda: seen_by(ben), whole)
    await ana.block(ben.player_id)
    await cai.block(ana.player_id)
    assert [await seen_by(each) for each in (ben, cai, dan)] == [("Ana", 0, []), ("Ana", 0, []), whole]
    assert (await dan.profiles.get()).profile == Profile(player_id=dan.player_id)

    await lobby.operator.suspend_player(ana.player_id, "a test")
    assert await reason_of(seen_by(dan)) == "UNKNOWN_PLAYER"
    assert await seen_by(lobby.operator) == whole
    await lobby.operator.delete_account(ana.player_id, "a test")
    assert await reason_of(seen_by(lobby.operator)) == "UNKNOWN_PLAYER"
    assert await lobby.rows(profiles) == []


async def test_the_operator_refuses_words_resets_a_name_and_limits_changes(sqlite_store):
    async with serving(sqlite_store, names={"refused_words": ["admin"], "changes_per_day": 2}) as lobby:
        ana = await lobby.guest()
        await ana.profiles.set_avatar(3)
        assert await reason_of(ana.set_display_name("The 4dmin")) == "NAME_REFUSED"
        for _ in range(3):
            await ana.set_display_name("Rude Name")
        for _ in range(2):
            await lobby.operator.profiles.reset_name(ana.player_id, "reported")
        assert (await ana.profiles.get()).profile == Profile(player_id=ana.player_id, avatar_id=3)
        assert [(row.action, row.target) for row in await lobby.rows(changes)] == [
            ("reset name", ana.player_id)
        ]

        assert await reason_of(ana.set_display_name("rude-name")) == "NAME_REFUSED"
        await ana.set_display_name("Ana")
        assert await reason_of(ana.set_display_name("Anita")) == "RATE_LIMITED"
        assert (await ana.set_display_name("")).display_name == ""
