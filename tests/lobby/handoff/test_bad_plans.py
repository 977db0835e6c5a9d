"""A table that cannot be opened fails alone."""

import asyncio

import pytest
from structlog.testing import capture_logs

from tapete.v1 import lobby_pb2 as pb
from tapete.v1 import table_pb2
from tapete_audit import audit
from tapete_lobby.handoff import table_opener
from tapete_lobby.model.tickets import Progress
from tapete_lobby.queues.seating import Seating
from tapete_lobby.storage import schema
from tapete_table.match import registry
from testkit.harness import eventually
from tests.lobby.running_lobby import GRANT, becomes, on_sqlite, one_table

DOMINO = {"game": "domino", "stake": 100, "seats": 2}


def raise_for_domino(monkeypatch, name, is_bad):
    real = getattr(registry, name)

    def failing(plan, commitment):
        if plan.game == "domino" and is_bad(plan):
            raise RuntimeError("a fault in the rules")
        return real(plan, commitment)

    monkeypatch.setattr(registry, name, failing)


def opening_raises(monkeypatch):
    raise_for_domino(monkeypatch, "playable_opening", lambda plan: True)


def aborting_raises_too(monkeypatch):
    opening_raises(monkeypatch)
    raise_for_domino(monkeypatch, "opening_of", lambda plan: plan.ready_ms)


def unfit_to_log(monkeypatch):
    real = Seating._plan

    def negative(seating, *terms):
        plan = real(seating, *terms)
        if plan.game == "domino":
            plan.clock_percent = -1
        return plan

    monkeypatch.setattr(Seating, "_plan", negative)


@on_sqlite
@pytest.mark.parametrize("fault", [opening_raises, aborting_raises_too, unfit_to_log])
@pytest.mark.usefixtures("never_behind")
async def test_a_bad_plan_is_refunded_and_named_and_its_batch_opens(fault, lobby, monkeypatch, tmp_path):
    ana, ben, first, *others = await lobby.guests(6)
    batches, all_decided = [], asyncio.Event()

    async def in_one_batch(request, call):
        batches.append(len(request.plans))
        await all_decided.wait()
        return await call()

    lobby.faults["OpenRequest"] = in_one_batch
    monkeypatch.setattr(table_opener, "_DUE", table_opener._DUE.limit(0))  # no retries
    with monkeypatch.context() as patch, capture_logs() as lines:
        fault(patch)
        sound = [await first.queue("solitaire")]
        await eventually(lambda: batches)
        doomed = [await each.queue(**DOMINO) for each in (ana, ben)]
        sound += [await each.queue("solitaire") for each in others]
        all_decided.set()
        for stream in doomed:
            ticket = await stream.last()
            assert (ticket.state, ticket.cancel_reason) == (pb.TICKET_STATE_CANCELLED, "TABLE_REFUSED")
    assert all([await stream.table() for stream in sound])
    assert batches[:2] == [1, 4]
    (bad,) = (plan.table_id for plan in lobby.plans.values() if plan.game == "domino")
    assert {line["table_id"] for line in lines if line["log_level"] == "error" and "table_id" in line} == {
        bad
    }
    await becomes(ana.coins, (GRANT, 0))

    await lobby.void(await lobby.seat([ana, ben], **DOMINO))
    await becomes(ana.coins, (GRANT, 0))
    assert not audit([await lobby.system.export(tmp_path / "export")]).findings


@on_sqlite
async def test_one_table_that_gets_no_answer_turns_nobody_away_and_is_aborted(lobby, monkeypatch):
    ana, ben, cy = await lobby.guests(3)
    monkeypatch.setattr(table_opener, "PATIENCE_MS", 0)

    async def silent_about_domino(request, call):
        if request.plans[0].game != "domino":
            return await call()
        return table_pb2.OpenResponse(states=[table_pb2.OPEN_STATE_UNSPECIFIED] * len(request.plans))

    async def is_aborting():
        return any(row.progress == Progress.ABORTING for row in await lobby.rows(schema.planned_tables))

    lobby.faults = dict.fromkeys(("OpenRequest", "AbortRequest"), silent_about_domino)
    streams = [await each.queue(**DOMINO) for each in (ana, ben)]
    await eventually(is_aborting)
    assert await cy.ask("solitaire").table()
    monkeypatch.setattr(table_opener, "PATIENCE_MS", 3_600_000)
    lobby.faults = {}
    assert await one_table(streams)
