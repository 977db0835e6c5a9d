import asyncio

from tapete.v1.notifications_pb2 import WatchNotificationsRequest
from tapete_lobby.notifications import inboxes, reader, schema
from tapete_runtime.db.schema import changes
from tests.lobby.running_lobby import on_sqlite, reason_of


async def texts(player):
    return [each.announcement.text for each in await player.notifications.all()]


async def test_it_reaches_those_online_now_and_others_when_they_come_until_it_ends(lobby, monkeypatch):
    monkeypatch.setattr(reader, "WOKEN_AT_ONCE", 2)
    away, *online = await lobby.guests(6)
    request, operator = WatchNotificationsRequest(), lobby.operator.notifications
    streams = [each.notifications.stub.WatchNotifications(request, metadata=each.metadata) for each in online]
    for stream in streams:
        await stream.read()
    first = await operator.announce(" Closing at <b>ten</b> ", "maintenance", key="k")
    async with asyncio.timeout(30):
        for stream in streams:
            while not (told := (await stream.read()).notifications):
                pass
            assert [each.announcement for each in told] == [first]
            stream.cancel()
    assert away.player_id not in {row.id for row in await lobby.rows(schema.inboxes)}

    assert await operator.announce("Closing at <b>ten</b>", "maintenance", key="k") == first
    second = await operator.announce("A sale", "news", seconds=3600)
    assert await operator.announcements() == [first, second]
    both = ["A sale", "Closing at <b>ten</b>"]
    assert await asyncio.gather(texts(away), texts(away), texts(online[0])) == [both] * 3

    for _ in range(2):
        await operator.withdraw_announcement("k", "put off")
    assert await texts(away) == await texts(await lobby.guest()) == ["A sale"]
    monkeypatch.setattr(inboxes, "now_ms", lambda: second.expires_ms)
    assert await texts(away) == []
    made = [
        (row.who, row.action, row.target)
        for row in sorted(await lobby.rows(changes), key=lambda row: row.number)
    ]
    assert made == [
        ("olga", "announce: Closing at <b>ten</b>", "k"),
        ("olga", "announce: A sale", second.id),
        ("olga", "withdraw announcement", "k"),
    ]


@on_sqlite
async def test_what_cannot_be_announced_is_refused_with_its_cause(lobby):
    operator = lobby.operator.notifications
    for text in ("", "   ", "x" * 501, "\x1b[2J"):
        assert await reason_of(operator.announce(text, "why")) == "text"
    for seconds in (-1, 30 * 86_400 + 1):
        assert await reason_of(operator.announce("Hello", "why", seconds)) == "seconds"
    assert await reason_of(operator.withdraw_announcement("none", "why")) == "UNKNOWN_ANNOUNCEMENT"
    for number in range(10):
        await operator.announce("x" * 500, "why", key=str(number))
    assert await reason_of(operator.announce("Other words", "why", key="0")) == "KEY_REUSED"
    assert await reason_of(operator.announce("One more", "why")) == "TOO_MANY_ANNOUNCEMENTS"
