"""Playing through Play, Move and Watch."""

import asyncio
import hashlib
import json

import pytest

from tapete.v1 import events_pb2
from tapete.v1 import table_pb2 as pb
from tapete_cli.demo_players import play_as_bot
from tapete_client import MoveRefused
from tapete_log.transparency import leaves
from tapete_rules.pieces.cards import SPANISH
from tapete_runtime.auth.tokens import Role
from testkit.harness import eventually, refusal
from tests.table.opened_tables import (
    act,
    log_of,
    make_moves,
    on_turn,
    open_table,
    plan,
    players_of,
    sit_down,
    table_service,
)
from tests.transports import each_store_and_transport


async def test_four_seats_play_brisca_to_one_sealed_end(store):
    planned = plan(stake=100, rake=500)
    async with table_service(store) as system:
        tables = await sit_down(system, planned)
        await asyncio.gather(*map(play_as_bot, tables))
        log = await log_of(system, planned)
    ending = tables[0].ending
    assert all(table.ending == ending for table in tables)
    assert ending.kind == events_pb2.END_KIND_FINISHED
    assert ending.scores[0] + ending.scores[1] == 120
    assert sorted(ending.paid) in ([0, 0, 190, 190], [95, 95, 95, 95])  # 400 less 5%
    assert hashlib.sha256(ending.secret).digest() == tables[0].info.commitment
    assert ending.seal.hash.hex() == log[-1]["hash"]
    for table in tables:
        assert all(log[seq - 1]["hash"] == receipt.hex() for seq, receipt in table.receipts.items())
        assert all(log[seq - 1]["data"] == move for seq, move in table.confirmed.items())


@each_store_and_transport
async def test_a_match_is_played_by_move_and_watch_alone(store):
    planned = plan(bots=3, clock_percent=100)
    async with table_service(store, clocks={"bot_delay": 0}) as system:
        await open_table(system, planned)
        (player,) = players_of(system, planned)
        watching = pb.WatchRequest(attach=pb.Attach(table_id=planned.table_id))
        async for response in player.table.Watch(watching, metadata=player.metadata):
            update = response.update
            if update.phase == pb.PHASE_GATHERING and 0 in update.waiting_for:
                assert [seat.bot for seat in update.table.seats] == [False, True, True, True]
                await act(player, planned, ready=pb.Ready())
            elif 0 in update.waiting_for and update.legal_moves:
                await act(player, planned, move=update.legal_moves[0], seq=update.seq)
        moves = [entry for entry in await log_of(system, planned) if entry["kind"] == "move"]
    assert update.ending.kind == events_pb2.END_KIND_FINISHED
    assert sum(entry["data"].startswith("play") and entry["seat"] == 0 for entry in moves) == 10


async def test_each_bad_move_has_its_own_code_and_changes_nothing(store):
    planned = plan()
    async with table_service(store) as system:
        tables = await sit_down(system, planned)
        table = await on_turn(tables)
        other, before = tables[(table.seat + 1) % 4], table.latest.seq
        not_held = next(card for card in SPANISH if card not in table.view.hand)
        for seat, move, code in [
            (table, f"play {not_held}", "not_in_hand"),
            (table, "dance\0", "unreadable"),
            (table, "play " + "1" * 200, "too_long"),
            (other, f"play {other.view.hand[0]}", "not_your_turn"),
        ]:
            with pytest.raises(MoveRefused) as refused:
                await seat.move(move)
            assert (refused.value.code, refused.value.sentence[-1]) == (code, ".")
        assert (await table.move(table.latest.legal_moves[0])).seq == before + 1


@each_store_and_transport
async def test_each_bad_caller_has_its_own_status(store):
    planned = plan()
    async with table_service(store) as system:
        tables = await sit_down(system, planned)
        owner, expired = planned.seats[0].player_id, system.client()
        expired.token = system.tokens.issue(Role.PLAYER, owner, -1)
        forged = system.client()
        forged.token = system.tokens.issue(Role.PLAYER, owner, 60)[:-4] + "AAAA"
        for client, at, expected in [
            (system.client(Role.PLAYER, "stranger"), planned, ("PERMISSION_DENIED", "NOT_SEATED")),
            (system.client(Role.PLAYER, owner), plan(), ("NOT_FOUND", "UNKNOWN_TABLE")),
            (
                system.client(Role.PLAYER, owner),
                pb.TablePlan(table_id="\0"),
                ("INVALID_ARGUMENT", "INVALID_FIELD"),
            ),
            (system.client(Role.AUDITOR, owner), planned, ("PERMISSION_DENIED", "WRONG_ROLE")),
            (system.client(), planned, ("UNAUTHENTICATED", "TOKEN_MISSING")),
            (expired, planned, ("UNAUTHENTICATED", "TOKEN_EXPIRED")),
            (forged, planned, ("UNAUTHENTICATED", "TOKEN_INVALID")),
        ]:
            assert await refusal(act(client, at, leave=pb.Leave())) == expected
            assert await refusal(client.resume(at.table_id)) == expected
        before = tables[0].latest.seq
        await make_moves(tables, 1)
        assert max(max(table.receipts) for table in tables) == before + 1


@each_store_and_transport
async def test_a_repeat_gets_the_first_answer_after_a_restart_and_after_the_end(store):
    planned = plan()
    async with table_service(store) as system:
        table = await on_turn(await sit_down(system, planned))
        move, player = table.latest.legal_moves[0], players_of(system, planned)[table.seat]
        first, again = await asyncio.gather(*(act(player, planned, id="a", move=move) for _ in range(2)))
        assert first.seq
        assert again == first
    async with table_service(store) as system:
        players = players_of(system, planned)
        player = players[table.seat]
        assert await act(player, planned, id="a", move=move.upper()) == first
        assert (await act(player, planned, id="a", move="swap")).refusal.code == "action_id_reused"
        await asyncio.gather(*[play_as_bot(await each.resume(planned.table_id)) for each in players])
        assert await act(player, planned, id="a", move=move) == first
        assert (await act(player, planned, id="b", move=move)).refusal.code == "match_over"
        assert [entry["data"] for entry in await log_of(system, planned)].count(move) == 1


async def test_a_move_decided_on_an_earlier_turn_is_refused(store):
    planned = plan()
    async with table_service(store) as system:
        tables = await sit_down(system, planned)
        await make_moves(tables, 1)
        table = await on_turn(tables)
        player, move, seq = (
            players_of(system, planned)[table.seat],
            table.latest.legal_moves[0],
            table.latest.seq,
        )
        assert (await act(player, planned, move=move, seq=seq - 1)).refusal.code == "turn_gone"
        assert (await act(player, planned, move=move, seq=seq)).seq == seq + 1


@each_store_and_transport
async def test_a_resuming_seat_is_told_just_what_it_missed(store):
    planned = plan()
    async with table_service(store) as system:
        tables = await sit_down(system, planned)
        start = tables[0].latest.seq
        await make_moves(tables, 9)
        await on_turn(tables)
        tables[0].close()
        heard = [update async for update in tables[0].updates() if update.seq > start]
        player = players_of(system, planned)[0]
        call = player.table.Watch(
            pb.WatchRequest(attach=pb.Attach(table_id=planned.table_id, after_seq=start)),
            metadata=player.metadata,
        )
        *missed, current = [(await call.read()).update for _ in range(10)]
        ahead = pb.WatchRequest(attach=pb.Attach(table_id=planned.table_id, after_seq=start + 10))
        assert await refusal(anext(player.once(player.table.Watch, ahead))) == ("OUT_OF_RANGE", "UNKNOWN_SEQ")
    assert [(u.seq, u.receipt, list(u.events)) for u in missed] == [
        (u.seq, u.receipt, list(u.events)) for u in heard
    ]
    assert all(update.missed for update in missed)
    assert (current.seq, current.view, current.missed) == (start + 9, heard[-1].view, False)


@each_store_and_transport
async def test_a_seats_newest_connection_wins(store):
    planned = plan()
    async with table_service(store) as system:
        tables = await sit_down(system, planned)
        older, tables[0] = tables[0], await players_of(system, planned)[0].resume(planned.table_id)
        assert await refusal(older.play(lambda view, legal: None)) == ("ABORTED", "REPLACED")
        await make_moves(tables, 4)
        assert tables[0].confirmed


@each_store_and_transport
async def test_a_stream_that_was_given_up_and_arrives_late_does_not_take_the_seat(store):
    planned = plan()
    async with table_service(store) as system:
        tables = await sit_down(system, planned)
        player = players_of(system, planned)[0]
        late = player.numbered(pb.Attach(table_id=planned.table_id))
        tables[0] = await player.resume(planned.table_id)

        def watch(attach):
            return anext(player.once(player.table.Watch, pb.WatchRequest(attach=attach)))

        assert await refusal(watch(late)) == ("ABORTED", "REPLACED")
        late.client_id = "x" * 65
        assert await refusal(watch(late)) == ("INVALID_ARGUMENT", "INVALID_FIELD")
        await make_moves(tables, 4)
        assert tables[0].confirmed


async def test_a_seed_must_be_the_one_committed_to(store):
    planned, seed = plan(bots=3), b"s" * 32
    planned.seats[0].seed_hash = hashlib.sha256(seed).digest()
    async with table_service(store) as system:
        await open_table(system, planned)
        (player,) = players_of(system, planned)
        assert (await act(player, planned, move="swap")).refusal.code == "not_started"
        for wrong in (b"", b"t" * 32):
            assert (await act(player, planned, ready=pb.Ready(seed=wrong))).refusal.code == "wrong_seed"
        table = await player.resume(planned.table_id, seed)
        assert table.latest.phase == pb.PHASE_PLAYING
        assert not (await act(player, planned, ready=pb.Ready(seed=seed))).HasField("refusal")


async def test_a_log_and_its_secret_stay_in_until_the_match_is_over(store):
    planned = plan()
    async with table_service(store) as system:
        await sit_down(system, planned)
        assert await refusal(log_of(system, planned)) == ("FAILED_PRECONDITION", "MATCH_IN_PLAY")
        auditor = system.client(Role.AUDITOR)
        asked = pb.ExportLogsRequest(period={"number": 1})
        lines = b"".join([each.chunk.lines async for each in auditor.once(auditor.table.ExportLogs, asked)])
    kinds = [json.loads(line)["type"] for line in lines.splitlines()]
    assert [kind for kind in kinds if kind not in leaves.RECORDS] == ["header", "live", "signature"]


async def test_a_phrase_reaches_the_table_and_its_spectators_and_is_not_logged(store):
    planned, heard = plan(), []
    async with table_service(store) as system:
        tables = await sit_down(system, planned)
        watcher = await system.client(Role.PLAYER, "stranger").watch(planned.table_id)
        watcher.on_emote = tables[1].on_emote = heard.append
        await tables[2].emote(pb.PHRASE_GOOD_LUCK)
        await eventually(lambda: len(heard) == 2)
        assert (await act(players_of(system, planned)[0], planned, emote=99)).refusal.code == "unknown_phrase"
        assert watcher.latest.seq == tables[2].latest.seq
    assert heard == [pb.Emote(seat=2, phrase=pb.PHRASE_GOOD_LUCK)] * 2
    assert not watcher.view.hand


async def test_eight_seats_race_for_each_dobble_card_and_one_takes_it(store):
    planned, refused = plan("dobble", 8), []

    async def race(table):
        async for turn in table.turns():
            view = turn.view.dobble
            (symbol,) = set(view.tops[table.seat].symbols) & set(view.centre.symbols)
            try:
                await table.move(f"match {symbol} {view.centre.number}")
            except MoveRefused as why:
                refused.append(why.code)

    async with table_service(store) as system:
        tables = await sit_down(system, planned)
        await asyncio.gather(*map(race, tables))
        calls = [entry["data"] for entry in await log_of(system, planned) if entry["kind"] == "move"]
    async with table_service(store) as system:
        replayed = await players_of(system, planned)[0].resume(planned.table_id)
    assert len(calls) == len({call.split()[2] for call in calls}) == 55 - 8
    assert sum(len(table.confirmed) for table in tables) == sum(tables[0].ending.scores) == 55 - 8
    assert set(refused) - {"match_over"} == {"card_taken"}
    assert replayed.ending == tables[0].ending


async def test_a_seat_that_has_left_is_told_so_whatever_it_then_tries(store):
    planned = plan()
    async with table_service(store) as system:
        await sit_down(system, planned)
        player = players_of(system, planned)[0]
        assert (await act(player, planned, leave=pb.Leave())).seq
        tries = {
            "back": pb.Back(),
            "ready": pb.Ready(seed=b"x" * 16),
            "move": "swap",
            "emote": pb.PHRASE_HELLO,
        }
        for kind, action in tries.items():
            assert (await act(player, planned, **{kind: action})).refusal.code == "left", kind
