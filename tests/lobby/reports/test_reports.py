"""Reporting a player, and what the operator then sees."""

import asyncio
import json

import pytest
from prometheus_client import REGISTRY

from tapete.v1 import reports_pb2 as pb
from tapete.v1.friends_pb2 import FRIEND_STATE_REQUEST_RECEIVED, FRIEND_STATE_REQUEST_SENT
from tapete.v1.notifications_pb2 import FriendRequested, Notification
from tapete.v1.reports_pb2 import REPORT_REASON_ABUSE as ABUSE
from tapete.v1.reports_pb2 import REPORT_REASON_CHEATING as CHEATING
from tapete_lobby.friends.schema import friendships
from tapete_lobby.notifications.inboxes import Inboxes
from tapete_lobby.reports import review
from tapete_lobby.reports.schema import report_quotes, reports
from tapete_lobby.storage import expiry
from tapete_lobby.storage.schema import closed_tickets, standings
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_runtime.clock import now_ms
from tapete_runtime.db.schema import changes
from testkit.processes import command
from tests.lobby.running_lobby import becomes, error_of, on_sqlite, reason_of, serving

DAY = 86_400_000
LIMITS = {
    "chat_per_minute": 200,
    "table_chat_per_minute": 200,
    "reports_per_day": 3,
    "calls_per_second": 1000,
}


@pytest.fixture
async def lobby(store):
    async with serving(store, chat={"free_text": "everywhere"}, limits=LIMITS) as lobby:
        yield lobby


async def quoted(lobby, report_id):
    return [message.text for message in (await lobby.operator.reports.get(report_id)).chat]


async def listed(lobby, *filters):
    return [report.id async for report in lobby.operator.reports.all(*filters)]


async def test_a_report_is_made_once_and_listed_closed_and_forgotten(lobby, monkeypatch):
    ana, ben, cai, dan = players = await lobby.guests(4)
    table, olga = await lobby.seat(players), lobby.operator
    await ben.set_display_name("Rude")
    await ben.chat.say(table, "idiot")
    twice = [ana.reports.file(ben.player_id, ABUSE, table_id=table, comment=" See\nchat ") for _ in range(2)]
    (first,) = set(await asyncio.gather(*twice))
    await ben.set_display_name("Sweet")
    second = await ana.reports.file(cai.player_id, CHEATING, table_id=table)
    report = (await olga.reports.get(first)).report
    assert (report.reporter_id, report.player_id, report.table_id) == (ana.player_id, ben.player_id, table)
    assert (report.display_name, report.comment, report.reason) == ("Rude", "See chat", ABUSE)
    pages = olga.pages(olga.reports.stub.ListReports, pb.ListReportsRequest(page_size=1))
    assert [[each.id for each in page.reports] async for page in pages] == [[first], [second]]

    for why in ("Warned", "Again"):
        await olga.reports.close(first, why)
    assert [(row.who, row.target, row.why) for row in await lobby.rows(changes)] == [
        ("olga", first, "Warned")
    ]
    assert await reason_of(olga.reports.close("unknown", "Why not")) == "UNKNOWN_REPORT"
    assert await listed(lobby, pb.REPORT_STATE_OPEN) == [second]
    assert await listed(lobby, pb.REPORT_STATE_CLOSED, ben.player_id) == [first]
    assert await listed(lobby, pb.REPORT_STATE_UNSPECIFIED, dan.player_id) == []
    await review.count_open(lobby.runtime.db)
    assert REGISTRY.get_sample_value("tapete_open_reports") == 1
    async with lobby.runtime.db.read() as connection:
        assert await review.own_data(connection, ben.player_id) == {"filed": []}
        own = json.dumps(await review.own_data(connection, ana.player_id))
    assert [text in own for text in ("See chat", "idiot", "olga", "Warned")] == [True, False, False, False]

    (sweeper,) = [job for job in lobby.runtime.jobs if job.name == "delete_expired"]
    for days, left in ((89, [first, second]), (90, [second])):
        monkeypatch.setattr(expiry, "now_ms", lambda days=days: now_ms() + days * DAY)
        await sweeper.run_once()
        assert await listed(lobby) == left
        assert {row.report for row in await lobby.rows(report_quotes)} == set(left)


async def test_a_reporter_must_have_met_the_player_and_has_a_limit(lobby):
    ana, ben, asker, ranked = await lobby.guests(4)
    table = await lobby.seat([ana, ben], seats=2, game="domino")
    for reporter, player, where in (
        (asker, ben, table),
        (ana, asker, table),
        (ana, asker, ""),
        (ana, ranked, ""),
    ):
        assert await reason_of(reporter.reports.file(player.player_id, ABUSE, table_id=where)) == "NOT_MET"
    assert await reason_of(ana.reports.file(ana.player_id, ABUSE, table_id=table)) == "player_id"
    assert await reason_of(ana.reports.file(ben.player_id, 0, table_id=table)) == "reason"
    assert await reason_of(ana.reports.file(ben.player_id, ABUSE, comment="\x1b[2J")) == "comment"

    await lobby.void(table)
    await becomes(ana.tickets, [])
    async with lobby.runtime.db.write() as connection:
        await connection.run(closed_tickets.delete())  # as a day later
        place = {"id": "1", "board": "b", "player": ranked.player_id, "negated": -1, "reached_at": 0}
        await connection.insert(standings, [place])
        uow = UnitOfWork(connection)
        uow.notify(
            ana.player_id, Notification(from_player_id=asker.player_id, friend_requested=FriendRequested())
        )
        await Inboxes(lobby.runtime).deliver(uow)
    made = [
        await ana.reports.file(player.player_id, ABUSE, table_id=where)
        for player, where in ((ben, table), (asker, ""), (ranked, ""))
    ]
    assert await ana.reports.file(ranked.player_id, ABUSE) == made[2]
    next_table = await lobby.seat([ana, ben], seats=2, game="domino")
    refusal = await error_of(ana.reports.file(ben.player_id, ABUSE, table_id=next_table))
    assert refusal.metadata["limit"] == "reports_per_day"


@on_sqlite
async def test_asking_to_be_someones_friend_is_not_meeting_them(lobby):
    ana, ben = await lobby.guests(2)
    sides = [(ana, ben, FRIEND_STATE_REQUEST_SENT), (ben, ana, FRIEND_STATE_REQUEST_RECEIVED)]
    rows = [
        {"player": one.player_id, "other": other.player_id, "state": state, "since": 0, "asked_at": 0}
        for one, other, state in sides
    ]
    async with lobby.runtime.db.write() as connection:
        await connection.insert(friendships, rows)
    assert await reason_of(ana.reports.file(ben.player_id, ABUSE)) == "NOT_MET"
    report = await ben.reports.file(ana.player_id, ABUSE)
    assert await listed(lobby) == [report]


async def test_what_players_write_is_in_no_log_and_no_export(sqlite_store, tmp_path, capfd):
    async with serving(sqlite_store, chat={"free_text": "everywhere"}, log_level="debug") as lobby:
        ana, ben = await lobby.guests(2)
        table = await lobby.seat([ana, ben], seats=2, game="domino")
        await ben.chat.say(table, "whisper")
        report = await ana.reports.file(ben.player_id, ABUSE, table_id=table, comment="whisper")
        await lobby.operator.reports.close(report, "Seen")
        await lobby.void(table)
        await lobby.system.operator().export(tmp_path / "export")
    exported = "".join(path.read_text() for path in (tmp_path / "export").iterdir())
    for written in (exported, capfd.readouterr().err):
        assert table in written
        assert "whisper" not in written


@on_sqlite
async def test_others_talk_does_not_push_the_reported_players_words_out(lobby):
    ana, ben = await lobby.guests(2)
    table = await lobby.seat([ana, ben], seats=2, game="domino")
    await ben.chat.say(table, "idiot")
    for number in range(101):
        await ana.chat.say(table, str(number))
    report = await ana.reports.file(ben.player_id, ABUSE, table_id=table)
    assert await quoted(lobby, report) == ["idiot", *map(str, range(1, 101))]


async def test_an_open_report_outlasts_a_deleted_account_until_it_is_closed(lobby):
    ana, ben, cai, dan = players = await lobby.guests(4)
    table, olga = await lobby.seat(players), lobby.operator
    await ben.chat.say(table, "by ben")
    await cai.chat.say(table, "by cai")
    pairs = [(ana, ben), (ben, cai), (ana, cai), (dan, ben), (ben, dan), (dan, cai)]
    made = [await one.reports.file(other.player_id, ABUSE, table_id=table) for one, other in pairs]
    closed, still_open = made[:3], made[3:]
    for report in closed:
        await olga.reports.close(report, "Seen")

    await ben.delete_account()
    assert set(await listed(lobby)) == {closed[2], *still_open}
    assert await quoted(lobby, closed[2]) == ["by cai"]
    assert [await quoted(lobby, report) for report in still_open] == [["by ben", "by cai"]] * 3

    for report in still_open * 2:
        await olga.reports.close(report, "Seen")
    assert set(await listed(lobby)) == {closed[2], still_open[2]}
    assert [row.text for row in await lobby.rows(report_quotes)] == ["by cai"] * 2
    assert ben.player_id not in str(await lobby.rows(reports))


@on_sqlite
async def test_the_commands_show_what_players_wrote_as_text(lobby, tmp_path):
    ana, ben = await lobby.guests(2)
    table = await lobby.seat([ana, ben], seats=2, game="domino")
    name, said, comment = "[bold]Ben[/bold]", "[link=x]<b>hi</b>[/] :smile:", "[/red] {0} %s"
    await ben.set_display_name(name)
    await ben.chat.say(table, said)
    report = await ana.reports.file(ben.player_id, ABUSE, table_id=table, comment=comment)
    async with lobby.runtime.db.write() as connection:  # the API refuses these, but a store can be edited
        await connection.run(report_quotes.update().values(text=said + "\x1b[2J"))

    async def admin(*words):
        options = {"settings": {"token": lobby.operator.token}, "cwd": tmp_path}
        done = await asyncio.to_thread(command, "admin", *words, "--address", lobby.system.address, **options)
        assert (done.returncode, "\x1b" in done.stdout) == (0, False), done.stderr
        return done.stdout

    assert name in await admin("reports")
    shown = await admin("report", report)
    assert all(text in shown for text in (name, comment, said + r"\x1b[2J"))
    await admin("close-report", report, "--why", "Warned")
    (closed,) = json.loads(await admin("reports", "--state", "Closed", "--json"))
    assert (closed["display_name"], closed["closed_by"], closed["why"]) == (name, "olga", "Warned")
