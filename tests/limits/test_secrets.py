"""No spectator, opponent or blocked player gets a hidden card, a seat or another's wallet, by any call."""

import asyncio

import pytest

from tapete.v1 import table_pb2 as pb
from tapete_client import MoveRefused
from tapete_rules.pieces.cards import SPANISH
from testkit.harness import refusal, seated, tapete
from tests.limits.prying import pry_everywhere
from tests.table.opened_tables import (
    act,
    make_moves,
    on_turn,
    plan,
    players_of,
    sit_down,
    table_service,
    void,
)
from tests.transports import each_transport

FORTUNE = 7_654_321
LIMITS = {"calls_per_second": 10_000, "streams_per_player": 100, "work_burst_ms": 600_000}


@each_transport
async def test_no_call_tells_a_stranger_an_opponent_or_a_blocked_player_what_is_anothers(sqlite_store):
    async with tapete(sqlite_store, limits=LIMITS, clocks={"percent": 1000}) as system:
        *players, stranger, blocked = await system.guests(6)
        await system.operator().adjust(players[0].player_id, FORTUNE, "a win elsewhere")
        await players[0].block(blocked.player_id)
        tables = await seated(players, "brisca", 100)
        face_up = tables[0].view.face_up
        await make_moves(tables, 5)  # into the second trick, so that cards have been drawn too
        await on_turn(tables)
        victim, table = players[0], tables[0]
        opponent = next(
            player for player, own in zip(players, tables, strict=True) if (own.seat - table.seat) % 2
        )
        (ticket,), seq = await victim.tickets(), table.latest.seq
        cards = set(table.view.hand) - {face_up}  # which it may have swapped for, in the open
        coins = {str(FORTUNE), str(10_000 + FORTUNE - 100)}
        named = {
            "table_id": table.id,
            "ticket_id": ticket.id,
            "game": "brisca",
            "after_seq": 0,
            "why": "spite",
        }
        named |= {"player_id": victim.player_id, "amount": -1, "key": "k", "service": "wallet"}

        told = [await pry_everywhere(system, pryer, **named) for pryer in (stranger, blocked, opponent)]

        assert await victim.tickets() == [ticket]
        assert (table.is_connected, table.latest.seq) == (True, seq)
        assert cards | coins | {ticket.id} <= await pry_everywhere(system, victim, **named)
        ending = await void(system, pb.TablePlan(table_id=table.id))
    for words in told:
        assert table.info.commitment.hex() in words
        assert not words & {*cards, *coins, ticket.id, table.seed.hex(), ending.secret.hex()}
        assert "SERVER_FAULT" not in words


async def test_a_refusal_does_not_tell_a_card_in_anothers_hand_from_one_in_the_stock(sqlite_store):
    async with table_service(sqlite_store) as system:
        tables = await sit_down(system, plan())
        table = await on_turn(tables)
        for seat in (table, tables[(table.seat + 1) % 4]):
            answers = set()
            for card in set(SPANISH) - set(seat.view.hand):
                with pytest.raises(MoveRefused) as refused:
                    await seat.move(f"play {card}")
                answers.add(repr(vars(refused.value)).replace(card, "CARD"))
            assert len(answers) == 1


@each_transport
async def test_a_spectator_cannot_act_and_cannot_watch_a_private_table(sqlite_store):
    public, private = plan(), plan(private=True)
    async with table_service(sqlite_store) as system:
        tables, _ = await asyncio.gather(sit_down(system, public), sit_down(system, private))
        outsider, table = players_of(system, private)[0], await on_turn(tables)
        move, not_seated = table.latest.legal_moves[0], ("PERMISSION_DENIED", "NOT_SEATED")
        watching = await outsider.watch(public.table_id)
        assert not watching.latest.legal_moves
        assert await refusal(watching.move(move)) == not_seated
        for action in (
            {"move": move},
            {"leave": {}},
            {"back": {}},
            {"ready": {}},
            {"emote": pb.PHRASE_HELLO},
        ):
            assert await refusal(act(outsider, public, **action)) == not_seated
        assert (await table.move(move)).seq == watching.latest.seq + 1
        onlooker = players_of(system, public)[0]
        assert await refusal(onlooker.watch(private.table_id)) == ("PERMISSION_DENIED", "PRIVATE_TABLE")
