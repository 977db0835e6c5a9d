from contextlib import aclosing

import pytest

from tapete.v1 import friends_pb2 as pb
from tapete_lobby.api.social.friends import FriendApi
from tapete_lobby.friends import online, schema
from tapete_runtime.events import hints
from testkit.harness import eventually
from tests.lobby.friends.circle import RECEIVED, ask, befriend, next_list
from tests.lobby.running_lobby import lobby_beside, on_postgresql, on_sqlite, one_table

OFFLINE = pb.Presence(state=pb.PRESENCE_STATE_OFFLINE)
ONLINE = pb.Presence(state=pb.PRESENCE_STATE_ONLINE)


@pytest.fixture(autouse=True)
def _with_no_waits(monkeypatch):
    monkeypatch.setattr(online, "_PACE_S", 0)
    monkeypatch.setattr(online, "HEARTBEAT_S", 3600)  # a test makes each heartbeat itself


def playing(table_id=""):
    return pb.Presence(state=pb.PRESENCE_STATE_PLAYING, game="domino", table_id=table_id)


def api_of(lobby):
    return next(api for _, api in lobby.runtime.apis if isinstance(api, FriendApi))


async def next_presence(watching, friend):
    return (await next_list(watching))[friend.player_id].presence


async def test_a_friend_is_seen_to_come_play_hide_and_be_blocked(lobby):
    ana, ben, eva = await lobby.guests(3)
    async with aclosing(ana.friends.watch()) as watching, aclosing(ben.friends.watch()) as bens:
        assert await next_list(watching) == {}
        await ask(ben, ana)
        assert await next_list(watching) == {
            ben.player_id: pb.Friend(player_id=ben.player_id, state=RECEIVED)
        }
        await ana.friends.accept(ben.player_id)
        assert await next_presence(watching, ben) == OFFLINE
        await next_list(bens)
        assert await next_presence(watching, ben) == ONLINE

        public = await lobby.seat([ben, eva], game="domino", seats=2)
        assert await next_presence(watching, ben) == playing(public)
        await ben.friends.set_presence_hidden(True)
        assert await next_presence(watching, ben) == OFFLINE
        assert (await ana.friends.all())[ben.player_id].presence == OFFLINE
        assert await ben.friends.is_presence_hidden()
        await ben.friends.set_presence_hidden(False)
        assert await next_presence(watching, ben) == playing(public)
        await lobby.void(public)
        assert await next_presence(watching, ben) == ONLINE

        await one_table([each.ask("", rematch_table_id=public) for each in (ben, eva)])
        assert await next_presence(watching, ben) == playing()
        await ben.block(ana.player_id)
        assert await next_list(watching) == {}
    await eventually(lambda: not api_of(lobby).watchers._watched)


@on_sqlite
async def test_reloading_a_page_stores_nothing_and_leaving_is_seen_after_five_seconds(server_clock, lobby):
    server_clock.stop()
    ana, ben = await lobby.guests(2)
    await befriend(ana, ben)
    here = api_of(lobby).online

    async def load_the_page():
        async with aclosing(ben.notifications.watch()) as page:
            await anext(page)
        await eventually(lambda: ben.player_id not in here._streams)
        await here.store_changes()

    async def bens_version():
        return next(row.version for row in await lobby.rows(schema.presences) if row.id == ben.player_id)

    await here.beat()
    await load_the_page()
    async with aclosing(ana.friends.watch()) as watching:
        assert await next_presence(watching, ben) == ONLINE
        before = await bens_version()
        for _ in range(3):
            server_clock.advance(4)
            await load_the_page()
        assert await bens_version() == before
        server_clock.advance(5)
        assert await next_presence(watching, ben) == OFFLINE


@on_postgresql
async def test_presence_crosses_replicas_and_outlasts_lost_hints_and_a_dead_replica(
    server_clock, store, lobby, monkeypatch
):
    server_clock.stop()
    monkeypatch.setattr(hints, "POLL_S", 3600)
    ana, ben = await lobby.guests(2)
    await befriend(ana, ben)
    async with lobby_beside(store, lobby.system) as other, aclosing(ana.friends.watch()) as watching:
        here, there = api_of(lobby).online, api_of(other).online
        assert await next_presence(watching, ben) == OFFLINE
        bens = other.same(ben).friends.watch()
        await next_list(bens)
        assert await next_presence(watching, ben) == ONLINE

        server_clock.advance(15)
        await here.beat()
        assert (await ana.friends.all())[ben.player_id].presence == ONLINE
        server_clock.advance(5)  # the other has now been silent for 20 s
        await here.beat()
        assert await next_presence(watching, ben) == OFFLINE

        monkeypatch.setattr(other.runtime.hints, "send", lambda topic, keys: None)
        monkeypatch.setattr(hints, "POLL_S", 0)
        await there.beat()  # it was only frozen
        assert await next_presence(watching, ben) == ONLINE

        server_clock.advance(60)  # as when the store has been away: neither is taken for dead
        await here.beat()
        assert len(await lobby.rows(schema.online_players)) == 2
        await bens.aclose()
