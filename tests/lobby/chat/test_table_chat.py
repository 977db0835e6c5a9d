"""Talking at a table, and not being heard."""

import asyncio
import json

import pytest

from tapete.v1 import chat_pb2 as pb
from tapete.v1.lobby_pb2 import PrivateTable
from tapete.v1.table_pb2 import PHRASE_GOODBYE, PHRASE_HELLO, PHRASE_SORRY, PHRASE_THANKS
from tapete_client import TapeteError
from tapete_client.table import Table
from tapete_lobby.accounts.typed_text import checked_message
from tapete_lobby.chat import messages, mutes
from tapete_lobby.chat.schema import chat_messages, chats
from tapete_lobby.storage import allowances, expiry, unit_of_work
from tapete_lobby.storage.schema import tickets
from tapete_runtime.clock import now_ms
from testkit.harness import eventually
from tests.lobby.running_lobby import (
    becomes,
    error_of,
    lobby_beside,
    never_arrives,
    on_postgresql,
    on_sqlite,
    one_table,
    reason_of,
    serving,
)

MINUTE, HOUR = 60_000, 3_600_000
FAMILY = "👨\u200d👩\u200d👧"


async def heard_by(player, table_id, after=0):
    """The first response of a new stream."""
    call = player.chat.stub.WatchChat(
        pb.WatchChatRequest(table_id=table_id, after=after), metadata=player.metadata
    )
    try:
        return [message.text or message.phrase for message in (await call.read()).messages]
    finally:
        call.cancel()


def later(monkeypatch, module, ms):
    monkeypatch.setattr(module, "now_ms", lambda: now_ms() + ms)


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("good game\n", "good game"),
        ("  one\r\n\ttwo\u00a0 three ", "one two three"),
        (f"{FAMILY} ❤️", f"{FAMILY} ❤️"),
        ("\u200fشكر\u200e", "شكر"),
        ("\ufeffcafe\u0301", "café"),
        ("<b>[red]'; --", "<b>[red]'; --"),
        ("x" * 200 + "\n", "x" * 200),
    ],
)
def test_what_people_really_type_is_taken(typed, kept):
    assert checked_message("text", "A message", typed, 200) == kept


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("\x1b[2J", "control"),
        ("a\x00", "control"),
        ("\u202eevil", "direction"),
        ("\u3164", "can be seen"),
        ("x" * 201, "200 characters"),
        ("e" + "\u0301" * 500_000, "200 characters"),
    ],
    ids=range(6),
)
def test_what_could_redraw_a_screen_or_is_too_long_is_refused(typed, cause):
    with pytest.raises(TapeteError, match=cause):
        checked_message("text", "A message", typed, 200)


@pytest.mark.parametrize(
    ("setting", "in_public", "in_private"),
    [({"free_text": "Nowhere"}, False, False), ({}, False, True), ({"free_text": "everywhere"}, True, True)],
)
async def test_the_operator_chooses_where_text_is_allowed(sqlite_store, setting, in_public, in_private):
    async with serving(sqlite_store, chat=setting) as lobby:
        ana, ben, cai, dan = await lobby.guests(4)
        public = await lobby.seat([ana, ben], seats=2, game="domino")
        hosting = await cai.queue("domino", seats=2, host=PrivateTable())
        private = await one_table([hosting, dan.ask("", invitation_code=hosting.ticket.invitation_code)])
        for player, table, is_allowed in ((ana, public, in_public), (dan, private, in_private)):
            assert (await player.chat.rules(table)).free_text is is_allowed
            await player.chat.say(table, PHRASE_HELLO)
            if is_allowed:
                await player.chat.say(table, "hola\n")
            else:
                assert await reason_of(player.chat.say(table, "hola")) == "PHRASES_ONLY"
            assert await heard_by(player, table) == [PHRASE_HELLO] + ["hola"] * is_allowed


@on_sqlite
async def test_only_those_who_sit_or_just_sat_can_talk(lobby, monkeypatch):
    ana, ben, spectator = await lobby.guests(3)
    table = await lobby.seat([ana, ben], seats=2, game="domino")
    assert await reason_of(spectator.chat.say(table, PHRASE_HELLO)) == "NOT_IN_CHAT"
    assert await reason_of(anext(spectator.chat.watch(table))) == "NOT_IN_CHAT"
    assert [await reason_of(ana.chat.say(table, said)) for said in (" \n", 0, 99)] == [
        "text",
        "phrase",
        "phrase",
    ]

    with monkeypatch.context() as patch:
        later(patch, unit_of_work, 6 * MINUTE)
        await ana.chat.say(table, PHRASE_HELLO)
    await lobby.void(table)
    await becomes(lambda: lobby.rows(tickets), [])  # a ticket leaves her list before the lobby has closed it
    await ana.chat.say(table, PHRASE_GOODBYE)
    later(monkeypatch, unit_of_work, 6 * MINUTE)
    assert await reason_of(ana.chat.say(table, PHRASE_SORRY)) == "CHAT_CLOSED"
    assert await heard_by(ben, table) == [PHRASE_HELLO, PHRASE_GOODBYE]


@on_postgresql
async def test_two_replicas_share_one_order_and_the_limits_and_say_a_repeat_once(store, monkeypatch):
    settings = {
        "chat": {"free_text": "everywhere"},
        "limits": {"chat_per_minute": 3, "table_chat_per_minute": 5},
    }
    async with serving(store, **settings) as lobby, lobby_beside(store, lobby.system, **settings) as other:
        ana, ben = await lobby.guests(2)
        table = await lobby.seat([ana, ben], seats=2, game="domino")
        anas = [ana, other.same(ana)]
        request = pb.SendChatRequest(table_id=table, request_id="r", text="once")
        first, again = await asyncio.gather(*(each.call(each.chat.stub.SendChat, request) for each in anas))
        assert first == again
        watching = other.same(ben).chat.watch(table)
        assert await anext(watching) == first.message

        tries = [each.chat.say(table, f"try {number}") for number, each in enumerate(anas * 2)]
        results = await asyncio.gather(*tries, return_exceptions=True)
        refusals = [each.metadata["limit"] for each in results if isinstance(each, TapeteError)]
        assert refusals == ["chat_per_minute"] * 2
        assert await ana.call(ana.chat.stub.SendChat, request) == first
        said = sorted(
            (each for each in results if isinstance(each, pb.ChatMessage)), key=lambda m: m.position
        )
        said += [await ben.chat.say(table, text) for text in ("four", "five")]
        assert (await error_of(ben.chat.say(table, "six"))).metadata["limit"] == "table_chat_per_minute"
        assert [await anext(watching) for _ in range(4)] == said
        await watching.aclose()

        later(monkeypatch, allowances, MINUTE)
        await ben.chat.say(table, "six")
        assert await heard_by(anas[1], table, after=said[2].position) == ["five", "six"]


async def test_a_mute_works_one_way_and_a_block_both_for_chat_and_for_emotes(lobby):
    ana, ben, cai, dan, spectator = everyone = await lobby.guests(5)
    table = await lobby.seat([ana, ben, cai, dan])
    await ana.chat.mute(ben.player_id)
    await spectator.chat.mute(ben.player_id)
    await cai.block(dan.player_id)
    places = [Table(each, table, spectate=each is spectator) for each in everyone]
    emotes = [[] for _ in everyone]
    for place, heard in zip(places, emotes, strict=True):
        place.on_emote = lambda emote, heard=heard: heard.append(emote.phrase)
        await place.described()

    of_ben, of_cai, of_dan, of_ana = phrases = [PHRASE_HELLO, PHRASE_THANKS, PHRASE_SORRY, PHRASE_GOODBYE]
    for number, phrase in zip((1, 2, 3, 0), phrases, strict=True):
        await everyone[number].chat.say(table, phrase)
        await places[number].emote(phrase)
        await eventually(lambda phrase=phrase: phrase in emotes[1])
    expected = [[of_cai, of_dan, of_ana], phrases, [of_ben, of_cai, of_ana], [of_ben, of_dan, of_ana]]
    assert [await heard_by(each, table) for each in everyone[:4]] == expected
    await eventually(lambda: all(of_ana in heard for heard in emotes))
    assert list(map(sorted, emotes)) == list(map(sorted, [*expected, expected[0]]))

    await ana.chat.unmute(ben.player_id)
    assert await heard_by(ana, table) == phrases


@on_sqlite
async def test_emotes_go_on_unfiltered_while_the_lobby_is_away(lobby):
    ana, ben = await lobby.guests(2)
    table = await lobby.seat([ana, ben], seats=2, game="domino")
    place, heard = Table(ana, table), []
    place.on_emote = heard.append
    await place.described()
    await ana.chat.mute(ben.player_id)
    lobby.faults["FindMutesRequest"] = never_arrives
    await ben.act(table, emote=PHRASE_HELLO)
    assert (await eventually(lambda: heard))[0].phrase == PHRASE_HELLO


@on_sqlite
async def test_mutes_are_paged_and_capped_and_wait_for_the_upgrade(lobby, monkeypatch):
    ana, *others = await lobby.guests(4)
    first, second, third = sorted(each.player_id for each in others)
    monkeypatch.setattr(mutes, "MOST_MUTES", 2)
    for player in (second, first, first):
        await ana.chat.mute(player)
    refusals = [await reason_of(ana.chat.mute(player)) for player in (third, ana.player_id, "nobody")]
    assert refusals == ["TOO_MANY_MUTES", "player_id", "UNKNOWN_PLAYER"]
    pages = ana.pages(ana.chat.stub.ListMutedPlayers, pb.ListMutedPlayersRequest(page_size=1))
    assert [list(page.player_ids) async for page in pages] == [[first], [second]]

    async with lobby.runtime.db.write() as connection:
        await connection.sql("UPDATE oldest_reader SET revision = 1")
    lobby.runtime.upgrade.finished_at = None
    for write in (ana.chat.mute(third), ana.chat.say("table", PHRASE_HELLO), ana.reports.file(third, 1)):
        assert await reason_of(write) == "UPGRADE_UNFINISHED"


@on_sqlite
async def test_a_message_is_read_once_for_all_who_listen(lobby, monkeypatch):
    players = await lobby.guests(4)
    table = await lobby.seat(players)
    await players[0].chat.say(table, PHRASE_HELLO)
    streams = [player.chat.watch(table) for player in players * 5]
    await asyncio.gather(*map(anext, streams))
    reads, newest = [], messages.newest
    monkeypatch.setattr(messages, "newest", lambda *asked: reads.append(asked) or newest(*asked))
    said = await players[1].chat.say(table, PHRASE_THANKS)
    assert await asyncio.gather(*map(anext, streams)) == [said] * 20
    assert len(reads) <= 2, "the poll for lost hints may add one"
    for stream in streams:
        await stream.aclose()


async def test_chat_goes_with_the_account_and_after_its_time(lobby, monkeypatch):
    ana, ben = await lobby.guests(2)
    table = await lobby.seat([ana, ben], seats=2, game="domino")
    said = await ana.chat.say(table, PHRASE_HELLO)
    await ben.chat.say(table, PHRASE_THANKS)
    await ben.chat.mute(ana.player_id)
    own = json.loads("".join([piece async for piece in ana.own_data.pieces()]))["chat"]
    assert own["muted_player_ids"] == []
    assert [(each["table_id"], each["phrase"], each["sent_ms"]) for each in own["messages"]] == [
        (table, "PHRASE_HELLO", str(said.sent_ms))
    ]

    await ana.chat.mute(ben.player_id)
    await ana.delete_account()
    assert (await heard_by(ben, table), await lobby.rows(mutes.mutes)) == ([PHRASE_THANKS], [])
    (sweeper,) = [job for job in lobby.runtime.jobs if job.name == "delete_expired"]
    for hours, left in ((71, 1), (72, 0)):
        later(monkeypatch, expiry, hours * HOUR)
        await sweeper.run_once()
        assert [len(await lobby.rows(each)) for each in (chat_messages, chats)] == [left, left]
