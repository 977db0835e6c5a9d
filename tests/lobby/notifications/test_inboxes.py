import asyncio

from tapete.v1.notifications_pb2 import FriendRequested, Notification, SeatReady, WatchNotificationsRequest
from tapete_lobby.notifications import reader, schema
from tapete_lobby.storage import followers
from tests.lobby.notifications.sending import api_of, send, store_of
from tests.lobby.running_lobby import lobby_beside, on_postgresql, on_sqlite


def seat(number):
    return Notification(seat_ready=SeatReady(table_id=str(number)))


def request_from(player):
    return Notification(from_player_id=player.player_id, friend_requested=FriendRequested())


async def senders(player):
    return [each.from_player_id for each in await player.notifications.all()]


async def test_a_notification_waits_for_its_player_and_is_marked_as_read(lobby):
    ana, ben = await lobby.guests(2)
    first = await lobby.seat([ana, ben], seats=2, game="domino")
    watching = ana.notifications.watch()
    told = await anext(watching)
    assert (told.read, told.seat_ready) == (False, SeatReady(table_id=first, game="domino"))

    await ana.notifications.mark_read(2**62)
    await lobby.void(first)
    second = await lobby.seat([ana, ben], seats=2, game="domino")
    assert (await anext(watching)).seat_ready.table_id == second
    await watching.aclose()
    listed = [(each.seat_ready.table_id, each.read) for each in await ana.notifications.all()]
    assert listed == [(second, False), (first, True)]

    resumed = ana.notifications.watch(after=told.position)
    assert (await anext(resumed)).seat_ready.table_id == second
    await resumed.aclose()


async def test_seats_push_out_only_older_seats(lobby):
    ana, ben = await lobby.guests(2)
    await send(lobby, ana, request_from(ben), *map(seat, range(45)))
    await send(lobby, ana, seat(45))
    *seats, oldest = await ana.notifications.all()
    assert [each.seat_ready.table_id for each in seats] == [str(number) for number in range(45, 25, -1)]
    assert oldest.from_player_id == ben.player_id


@on_sqlite
async def test_a_flood_of_friend_requests_pushes_out_no_invitation(lobby):
    ana, ben, pest = await lobby.guests(3)
    invited = request_from(ben)
    invited.invited_to_table.game = "tute"
    await send(lobby, ana, invited, *(request_from(pest) for _ in range(150)))
    kinds = [each.WhichOneof("kind") for each in await ana.notifications.all()]
    assert kinds == ["friend_requested"] * 100 + ["invited_to_table"]


@on_sqlite
async def test_a_position_from_before_a_restore_hides_nothing_that_comes_after_it(lobby):
    ana = await lobby.guest()
    await send(lobby, ana, seat(1))
    (lost,) = await ana.notifications.all()
    async with lobby.runtime.db.write() as connection:
        for table in (schema.inboxes, schema.notifications):
            await connection.run(table.delete())
    await asyncio.sleep(0.002)  # positions count milliseconds
    await send(lobby, ana, seat(2))
    watching = ana.notifications.watch(after=lost.position)
    assert (await anext(watching)).seat_ready.table_id == "2"
    await watching.aclose()


async def test_a_block_and_a_deletion_take_back_what_was_sent_and_stop_more(lobby):
    ana, ben, cai = await lobby.guests(3)
    await send(lobby, ana, request_from(ben), request_from(cai))
    await send(lobby, cai, seat(1))
    await ana.block(ben.player_id)
    await send(lobby, ana, request_from(ben))
    await send(lobby, ben, request_from(ana))
    assert (await senders(ana), await senders(ben)) == ([cai.player_id], [])

    await cai.delete_account()
    await send(lobby, ana, request_from(cai))
    await send(lobby, cai, seat(2))
    assert await lobby.rows(schema.notifications) == []


@on_postgresql
async def test_a_write_that_began_before_a_deletion_leaves_nothing_behind(lobby):
    ana, ben = await lobby.guests(2)

    async def overtaken(uow):
        assert not (await uow.players.get(ben.player_id)).deleted
        await ben.delete_account()
        uow.notify(ben.player_id, seat(1))
        uow.notify(ana.player_id, request_from(ben))

    await store_of(lobby).transact([], overtaken)
    assert await lobby.rows(schema.notifications) == []


@on_postgresql
async def test_two_replicas_tell_each_once_and_in_order_with_or_without_hints(store, lobby, monkeypatch):
    async with lobby_beside(store, lobby.system) as other, asyncio.timeout(60):
        ana = await lobby.guest()
        watching = other.same(ana).notifications.watch()
        await asyncio.gather(*(send((lobby, other)[number % 2], ana, seat(number)) for number in range(12)))
        told = [await anext(watching) for _ in range(12)]
        assert sorted(int(each.seat_ready.table_id) for each in told) == list(range(12))
        assert [each.position for each in told] == sorted({each.position for each in told})

        monkeypatch.setattr(lobby.runtime.hints, "send", lambda topic, keys: None)
        await send(lobby, ana, seat(12))
        await lobby.operator.notifications.announce("Hello", "a test")
        last_two = [(await anext(watching)).WhichOneof("kind") for _ in range(2)]
        assert last_two == ["seat_ready", "announcement"]
        await watching.aclose()


@on_sqlite
async def test_streams_share_their_reads_and_idle_ones_make_none(lobby, monkeypatch):
    reads, inboxes_of = [], reader.inboxes_of

    async def counted(connection, players):
        reads.extend([len(players)] if players else [])
        return await inboxes_of(connection, players)

    monkeypatch.setattr(reader, "inboxes_of", counted)
    monkeypatch.setattr(followers, "HEARTBEAT_S", 0.01)
    ana = await lobby.guest()
    await send(lobby, ana, seat(1))
    stream = ana.notifications.stub.WatchNotifications(WatchNotificationsRequest(), metadata=ana.metadata)
    assert len((await stream.read()).notifications) == 1
    reads.clear()
    (poll,) = [job for job in lobby.runtime.jobs if "look_for_announcements" in job.name]
    for _ in range(5):
        await poll.run_once()
        assert not (await stream.read()).notifications
    stream.cancel()
    assert reads == []

    await asyncio.gather(*(api_of(lobby).reader.read(f"player{number}") for number in range(1200)))
    assert reads == [500, 500, 200]
