"""Two lobby replicas on PostgreSQL, where writes of different scopes really overlap."""

import asyncio
import random
from collections import Counter
from functools import partial

import pytest

from tapete.v1 import lobby_pb2 as pb
from tapete_client import TapeteError
from tapete_lobby.model.tickets import Stage, public_queue
from tapete_lobby.queues import admission
from tapete_lobby.storage import schema, scopes
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_runtime.events import hints
from testkit.harness import eventually
from tests.lobby.running_lobby import GRANT, becomes, lobby_beside, one_table, reason_of, serving

DOMINO = {"game": "domino", "stake": 100, "seats": 2}
LIMITS = {"calls_per_second": 10_000}


@pytest.fixture
async def replicas(postgres_store):
    async with (
        serving(postgres_store, limits=LIMITS) as one,
        lobby_beside(postgres_store, one.system, limits=LIMITS) as other,
    ):
        await eventually(lambda: all(each.runtime.hints.poll_s() == hints.POLL_S for each in (one, other)))
        yield one, other


def pause_once(monkeypatch, owner, name):
    """The first call of this async function waits, before it begins, for the second event. The first says so."""
    real, reached, may_go_on = getattr(owner, name), asyncio.Event(), asyncio.Event()

    async def paused(*arguments):
        if not reached.is_set():
            reached.set()
            await may_go_on.wait()
        return await real(*arguments)

    monkeypatch.setattr(owner, name, paused)
    return reached, may_go_on


async def test_racing_sign_ins_joins_and_cancels_seat_nobody_twice_and_lose_no_coin(replicas):
    one, lot, rounds = replicas[0], random.Random(1), 3
    secrets = [f"the device of player {number}" for number in range(12)]
    pairs = await asyncio.gather(*(asyncio.gather(*(each.guest(s) for each in replicas)) for s in secrets))
    assert all(here.player_id == there.player_id for here, there in pairs)
    assert len(await one.rows(schema.players)) == 12

    async def join_twice(pair, secret, name, stakes, cancels):
        """Gives the stream of the one join that is admitted."""
        joins = [each.queue(**DOMINO | {"stake": stake}) for each, stake in zip(pair, stakes, strict=True)]
        *answers, _, _ = await asyncio.gather(
            *joins, pair[0].set_display_name(name), replicas[1].guest(secret), return_exceptions=True
        )
        refusal, stream = sorted(answers, key=lambda each: not isinstance(each, TapeteError))
        assert (refusal.reason, refusal.metadata["ticket_id"]) == ("ALREADY_SEATED", stream.ticket.id)
        if cancels:
            await cancel(pair, stream)
        return stream

    async def cancel(pair, stream):
        for answer in await asyncio.gather(
            *(p.cancel(stream.ticket.id) for p in pair), return_exceptions=True
        ):
            assert isinstance(answer, pb.Ticket) or answer.reason in ("TICKET_SEATED", "TABLE_OPENING")

    seats = Counter()
    for number in range(rounds):
        streams = await asyncio.gather(
            *(
                join_twice(pair, secret, f"Round {number}", lot.sample([100, 500], 2), lot.random() < 0.3)
                for pair, secret in zip(pairs, secrets, strict=True)
            )
        )
        await asyncio.gather(*map(cancel, pairs, streams))
        tickets = await asyncio.gather(*(stream.last() for stream in streams))
        tables = Counter(ticket.table_id for ticket in tickets if ticket.table_id)
        assert set(tables.values()) == {2}
        seats.update(pair[0].player_id for pair, each in zip(pairs, tickets, strict=True) if each.table_id)
        await asyncio.gather(*map(one.void, tables))  # the next joins race the events of these ends

    for here, _ in pairs:
        await becomes(here.coins, (GRANT, 0))
    players = await one.rows(schema.players)
    assert {(row.name, row.match_number == seats[row.id]) for row in players} == {
        (f"Round {rounds - 1}", True)
    }

    async def positions():
        return sorted(row.position for row in await one.rows(schema.feed))

    await becomes(positions, list(range(1, seats.total() + 1)))  # an end and a settlement for each two seats
    for table in (schema.tickets, schema.planned_tables, schema.releases, schema.unsettled):
        await becomes(partial(one.rows, table), [])


async def test_a_write_that_another_has_overtaken_starts_again_or_yields(replicas, monkeypatch):
    one, other = replicas
    ana, ben = await one.guests(2)

    reached, may_go_on = pause_once(monkeypatch, admission, "check_eligible")
    slow = asyncio.create_task(reason_of(ana.queue("hearts")))
    await reached.wait()
    ticket = (await other.same(ana).queue("tute")).ticket
    await other.same(ana).set_display_name("Ana")
    may_go_on.set()
    assert await slow == "ALREADY_SEATED"
    assert [each.id for each in await ana.tickets()] == [ticket.id]
    assert await ana.display_names([ana.player_id]) == {ana.player_id: "Ana"}

    table_id = await ben.ask("solitaire").table()
    reached, may_go_on = pause_once(monkeypatch, UnitOfWork, "end_tables")
    await one.void(table_id)
    await reached.wait()  # the event has finished the ticket, but has not saved it
    again = (await ben.queue("hearts")).ticket
    may_go_on.set()
    await becomes(partial(one.rows, schema.planned_tables), [])
    assert [row.table_id for row in await one.rows(schema.closed_tickets)] == [table_id]
    assert [each.id for each in await ben.tickets()] == [again.id]


async def test_a_queue_waits_for_no_other_and_a_call_that_changes_nothing_for_no_lock(replicas):
    one, other = replicas
    device = "the device of a known player"
    ana, ben, cy, di = await one.guest(device), *await one.guests(3)

    async with other.runtime.db.write([scopes.of_queue(public_queue("hearts", 100))]) as connection:
        await connection.allow_long_pauses()
        held_up = asyncio.create_task(ana.queue("hearts", stake=100))
        table_id = await one.seat([ben, cy], **DOMINO)  # these come with it, and so share its batch
        assert await di.ask("solitaire").table()
        assert not held_up.done()
    ticket = (await held_up).ticket

    async with other.runtime.db.write() as connection, asyncio.timeout(30):
        await connection.allow_long_pauses()
        assert (await one.guest(device)).player_id == ana.player_id
        assert (await ana.attend(ticket.id).next()).state == pb.TICKET_STATE_WAITING
        assert [each.table_id for each in await ben.tickets()] == [table_id]
        assert await ana.games()
        assert await ana.rooms()


async def test_a_hint_tells_the_other_replica_of_a_seat_and_a_lost_one_only_delays(replicas, monkeypatch):
    one, other = replicas
    ana, ben, cy, di = await one.guests(4)
    with monkeypatch.context() as patch:
        patch.setattr(hints, "POLL_S", 3600)
        assert await one_table([await other.same(ana).queue(**DOMINO), ben.ask(**DOMINO)])

        patch.setattr(one.runtime.hints, "send", lambda topic, keys: None)
        unheard = await other.same(cy).queue(**DOMINO)
        table_id = await di.ask(**DOMINO).table()
        assert {row.stage for row in await one.rows(schema.tickets)} == {Stage.SEATED}
    monkeypatch.setattr(hints, "POLL_S", 0)
    assert await unheard.table() == table_id
