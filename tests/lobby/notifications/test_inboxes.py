from tapete.v1.notifications_pb2 import SeatReady


async def test_a_notification_waits_for_its_player_and_is_marked_as_read(lobby):
    ana, ben = await lobby.guests(2)
    first = await lobby.seat([ana, ben], seats=2, game="domino")
    watching = ana.notifications.watch()
    told = await anext(watching)
    assert (told.position, told.read, told.seat_ready) == (1, False, SeatReady(table_id=first, game="domino"))

    await ana.notifications.mark_read(99)
    await lobby.void(first)
    second = await lobby.seat([ana, ben], seats=2, game="domino")
    assert (await anext(watching)).seat_ready.table_id == second
    await watching.aclose()
    assert [(each.position, each.read) for each in await ana.notifications.all()] == [(2, False), (1, True)]
