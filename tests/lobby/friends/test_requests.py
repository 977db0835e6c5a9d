import asyncio

from tapete.v1 import friends_pb2 as pb
from tapete_lobby.friends import requests, schema
from tapete_lobby.friends.own_data import own_data
from testkit.harness import eventually
from tests.lobby.friends.circle import FRIEND, RECEIVED, SENT, ask, befriend, states
from tests.lobby.running_lobby import error_of, lobby_beside, on_postgresql, on_sqlite, reason_of

DAY = 86_400


async def told(player):
    return [(each.WhichOneof("kind"), each.from_player_id) for each in await player.notifications.all()]


async def test_a_request_is_accepted_and_the_friendship_ends_for_both(lobby):
    ana, ben, eva = await lobby.guests(3)
    code = await ben.friends.code()
    for typed in (code, f" {code[:4].lower()} \N{EN DASH} {code[4:]}\n", "-".join(code)):
        assert await ana.friends.request(typed) == pb.RequestFriendResponse(
            player_id=ben.player_id, state=SENT
        )
    assert (await states(ana), await states(ben)) == ({ben.player_id: SENT}, {ana.player_id: RECEIVED})
    assert not (await ana.friends.all())[ben.player_id].HasField("presence")
    assert await reason_of(ana.friends.accept(ben.player_id)) == "UNKNOWN_FRIEND_REQUEST"
    assert await reason_of(ben.friends.request(code)) == "code"

    for _ in range(2):
        await ben.friends.accept(ana.player_id)
    await ana.friends.withdraw(ben.player_id)  # too late
    assert (await states(ana), await states(ben)) == ({ben.player_id: FRIEND}, {ana.player_id: FRIEND})
    assert await told(ben) == [("friend_requested", ana.player_id)]
    assert await told(ana) == [("friend_accepted", ben.player_id)]

    assert [await ask(eva, ben), await ask(ben, eva)] == [SENT, FRIEND]
    pages = ben.pages(ben.friends.stub.ListFriends, pb.ListFriendsRequest(page_size=1))
    listed = [[each.player_id for each in page.friends] async for page in pages]
    assert listed == sorted([[ana.player_id], [eva.player_id]])
    await ana.friends.remove(ben.player_id)
    assert (await states(ana), await states(ben)) == ({}, {eva.player_id: FRIEND})

    async with lobby.runtime.db.read() as connection:
        own = await own_data(connection, ben.player_id)
    assert (own["friend_code"], [each["player_id"] for each in own["friends"]]) == (code, [eva.player_id])

    await ben.delete_account()
    assert await states(eva) == {}
    assert await reason_of(ana.friends.request(code)) == "UNKNOWN_FRIEND_CODE"
    for table in (schema.friendships, schema.friend_codes, schema.presences):
        assert [row for row in await lobby.rows(table) if ben.player_id in row] == []


@on_sqlite
async def test_a_code_is_renewed_once_and_cannot_be_guessed_at(lobby):
    ana, ben = await lobby.guests(2)
    old = await ben.friends.code()
    new = await ben.friends.renew_code()
    retried = await ben.call(ben.friends.stub.RenewFriendCode, pb.RenewFriendCodeRequest(old_code=old))
    assert old != new == retried.code
    for wrong in (old, "", "\0", "A" * 10_000, *["22222222"] * 6):
        assert await reason_of(ana.friends.request(wrong)) == "UNKNOWN_FRIEND_CODE"
    assert (await error_of(ana.friends.request(new))).metadata["limit"] == "wrong_friend_codes"


@on_sqlite
async def test_only_a_recent_opponent_can_be_asked_by_id(lobby):
    ana, ben, eva, stranger = await lobby.guests(4)
    await lobby.void(await lobby.seat([ana, ben, eva], game="domino", seats=3))
    found = await eventually(ana.friends.recent_opponents)
    assert {(each.player_id, each.game) for each in found} == {
        (each.player_id, "domino") for each in (ben, eva)
    }
    for unmet in (stranger.player_id, "nobody"):
        assert await reason_of(ana.friends.request_opponent(unmet)) == "NOT_A_RECENT_OPPONENT"

    await ana.friends.request_opponent(ben.player_id)
    await eva.block(ana.player_id)
    pages = ana.pages(ana.friends.stub.ListRecentOpponents, pb.ListRecentOpponentsRequest(page_size=1))
    listed = [(each.player_id, each.state) async for page in pages for each in page.opponents]
    assert listed == sorted([(ben.player_id, SENT), (eva.player_id, 0)])
    assert [each.player_id for each in await eva.friends.recent_opponents()] == [ben.player_id]


@on_sqlite
async def test_a_pest_waits_a_week_and_cannot_tell_a_block_from_silence(server_clock, lobby):
    pest, declines, ignores, blocks, blocked_before = await lobby.guests(5)
    others = declines, ignores, blocks, blocked_before
    await blocked_before.block(pest.player_id)
    assert [await ask(pest, other) for other in others] == [SENT] * 4
    await declines.friends.decline(pest.player_id)
    await blocks.block(pest.player_id)
    assert await states(pest) == {ignores.player_id: SENT, blocked_before.player_id: SENT}
    assert (await states(blocked_before), await told(blocked_before)) == ({}, [])
    assert await reason_of(blocked_before.friends.accept(pest.player_id)) == "UNKNOWN_FRIEND_REQUEST"
    assert await reason_of(ask(blocked_before, pest)) == "PLAYER_BLOCKED"

    for other in others:
        await pest.friends.withdraw(other.player_id)
        assert await reason_of(ask(pest, other)) == "ASKED_RECENTLY"
        assert (await states(other), await told(other)) == ({}, [])

    code = await declines.friends.code()
    server_clock.advance(7 * DAY)
    assert (await lobby.same(pest).friends.request(code)).state == SENT


@on_sqlite
async def test_lists_have_caps_and_a_suspended_player_asks_nobody(lobby, monkeypatch):
    for cap in ("MOST_FRIENDS", "MOST_SENT", "MOST_RECEIVED"):
        monkeypatch.setattr(requests, cap, 1)
    ana, ben, eva, ivo = await lobby.guests(4)
    await ask(ana, ben)
    assert await reason_of(ask(ana, eva)) == "TOO_MANY_FRIEND_REQUESTS"
    assert await reason_of(ask(eva, ben)) == "FRIEND_LIST_FULL"
    await befriend(eva, ana)
    assert await reason_of(ben.friends.accept(ana.player_id)) == "FRIEND_LIST_FULL"
    assert await reason_of(ask(eva, ivo)) == "TOO_MANY_FRIENDS"
    await ask(ivo, eva)
    assert await reason_of(eva.friends.accept(ivo.player_id)) == "TOO_MANY_FRIENDS"

    await lobby.operator.suspend_player(ben.player_id, "a test")
    assert await reason_of(ask(ben, ivo)) == "PLAYER_SUSPENDED"
    assert await reason_of(ben.friends.accept(ana.player_id)) == "PLAYER_SUSPENDED"


@on_sqlite
async def test_nothing_is_stored_until_the_upgrade_is_finished(lobby, monkeypatch):
    ana, ben = await lobby.guests(2)
    monkeypatch.setattr(lobby.runtime.upgrade, "refresh", lambda: asyncio.sleep(0))
    monkeypatch.setattr(lobby.runtime.upgrade, "finished_at", None)
    friends = ana.friends
    for call in (
        friends.code(),
        friends.request("A"),
        friends.accept(ben.player_id),
        friends.set_presence_hidden(True),
    ):
        assert await reason_of(call) == "UPGRADE_UNFINISHED"


@on_postgresql
async def test_a_block_wins_its_race_with_a_request_on_another_replica(store, lobby):
    async with lobby_beside(store, lobby.system) as other:
        for _ in range(6):
            ana, ben, eva = await lobby.guests(3)
            code = await ana.friends.code()
            await ask(ana, eva)
            await asyncio.gather(
                other.same(ben).friends.request(code),
                ana.block(ben.player_id),
                other.same(eva).friends.accept(ana.player_id),
                ana.block(eva.player_id),
                return_exceptions=True,
            )
            assert sorted(await ana.blocked()) == sorted([ben.player_id, eva.player_id])
            assert (await states(ana), await states(eva), await told(ana)) == ({}, {}, [])
