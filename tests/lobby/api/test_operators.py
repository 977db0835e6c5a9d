from prometheus_client import REGISTRY

from tapete.v1 import lobby_pb2 as pb
from tapete.v1 import operations_pb2, table_pb2
from tapete.v1.operations_pb2_grpc import OperationsServiceStub
from tapete_lobby import metrics
from tapete_lobby.model.tickets import KEPT_MS
from tapete_lobby.storage import expiry, schema
from tapete_runtime.clock import now_ms
from testkit.harness import eventually
from tests.lobby.running_lobby import GRANT, becomes, error_of, never_arrives, on_sqlite, reason_of

DOMINO = {"game": "domino", "stake": 100, "seats": 2}


async def changes(lobby):
    listing = OperationsServiceStub(lobby.operator.channel("lobby")).ListChanges
    found = await lobby.operator.call(listing, operations_pb2.ListChangesRequest(service="lobby"))
    return [(each.who, each.action, each.target, each.why) for each in reversed(found.changes)]


async def test_suspending_and_pausing_refund_those_who_wait_and_leave_matches_alone(lobby):
    secret, operator = "the secret of ana's telephone", lobby.operator
    ana, (ben, cy, di) = await lobby.guest(secret), await lobby.guests(3)
    table_id = await lobby.seat([cy, di], **DOMINO)

    waiting = await ana.queue(**DOMINO)
    assert await reason_of(operator.suspend_player(ana.player_id, "")) == "why"
    assert await reason_of(operator.suspend_player("nobody", "Collusion.")) == "UNKNOWN_PLAYER"
    for _ in range(2):
        await operator.suspend_player(ana.player_id, "Collusion.")
    assert (await waiting.last()).cancel_reason == "PLAYER_SUSPENDED"
    await becomes(ana.coins, (GRANT, 0))
    for call in (ana.queue(), lobby.guest(secret), ana.delete_account()):
        assert await reason_of(call) == "PLAYER_SUSPENDED"
    assert (await operator.inspect_player(ana.player_id)).account.suspended
    await operator.reinstate_player(ana.player_id, "Cleared.")

    waiting, elsewhere = await ana.queue(**DOMINO), await ben.queue("hearts", stake=100)
    assert [await operator.pause_game("domino", "A fault.") for _ in range(2)] == [1, 0]
    assert (await waiting.last()).cancel_reason == "GAME_PAUSED"
    await becomes(ana.coins, (GRANT, 0))
    assert await reason_of(ana.queue(**DOMINO)) == await reason_of(ana.host("domino")) == "GAME_PAUSED"
    assert [offer.id for offer in await ana.games() if offer.paused] == ["domino"]
    assert list(await ben.tickets()) == [elsewhere.ticket]
    seen = await operator.inspect_player(cy.player_id)
    assert (seen.match_number, [ticket.table_id for ticket in seen.tickets]) == (1, [table_id])
    assert [table.table_id async for table in ana.public_tables("domino")] == [table_id]
    assert [table async for table in ana.public_tables("hearts")] == []

    for _ in range(2):
        await operator.resume_game("domino", "Mended.")
    assert (await ana.queue(**DOMINO)).ticket.state == pb.TICKET_STATE_WAITING
    assert await changes(lobby) == [
        ("olga", "suspend player", ana.player_id, "Collusion."),
        ("olga", "reinstate player", ana.player_id, "Cleared."),
        ("olga", "pause game", "domino", "A fault."),
        ("olga", "resume game", "domino", "Mended."),
    ]


async def test_after_a_restore_only_tickets_at_live_tables_remain(lobby):
    players = await lobby.guests(9)
    live, ended, lost, unopened = (players[start : start + 2] for start in range(0, 8, 2))
    lobby.stop_events()
    live_table = await lobby.seat(live, **DOMINO)
    await lobby.void(await lobby.seat(ended, **DOMINO))

    async def opened_in_a_log_that_was_lost(request, call):
        return table_pb2.OpenResponse(states=[table_pb2.OPEN_STATE_OPENED])

    lobby.faults["OpenRequest"] = opened_in_a_log_that_was_lost
    await lobby.seat(lost, **DOMINO)
    streams = [await players[8].queue("hearts", stake=100)]
    lobby.faults = {"OpenRequest": never_arrives}
    streams += [await each.queue(**DOMINO) for each in unopened]
    await eventually(lambda: len(lobby.plans) == 4)

    await metrics.measure(lobby.runtime.db)
    gauges = ("tapete_waiting_tickets", "tapete_seated_tickets", "tapete_opening_tables")
    assert list(map(REGISTRY.get_sample_value, gauges)) == [3, 6, 1]
    assert REGISTRY.get_sample_value("tapete_queue_wait_seconds_count", {"game": "domino"}) >= 8

    closed = await lobby.operator.close_restored_tickets("Restored from Monday.")
    assert (closed.refunded_tickets, closed.finished_tickets) == (5, 2)
    assert [(await each.last()).cancel_reason for each in streams] == ["RESTORED"] * 3
    for player in (*lost, *unopened, players[8]):
        await becomes(player.coins, (GRANT, 0))
    assert [await each.coins() for each in (*live, *ended)] == [
        (GRANT - 100, 100)
    ] * 4  # the table's to close
    assert [row.table_id for row in await lobby.rows(schema.tickets)] == [live_table] * 2
    assert (await changes(lobby))[0][1] == "close restored tickets"


@on_sqlite
async def test_a_restore_that_cannot_abort_a_table_says_to_ask_again(lobby):
    ana = await lobby.guest()
    lobby.faults = {"OpenRequest": never_arrives, "AbortRequest": never_arrives}
    stream = await ana.queue("blackjack", stake=100, seats=1)
    assert (await error_of(lobby.operator.close_restored_tickets("Restored."))).is_passing
    assert await ana.coins() == (GRANT - 100, 100)
    del lobby.faults["AbortRequest"]
    assert (await stream.last()).cancel_reason == "RESTORED"
    await becomes(ana.coins, (GRANT, 0))


async def test_a_closed_ticket_is_forgotten_after_a_day_and_its_request_then_makes_a_new_hold(
    lobby, monkeypatch
):
    ana = await lobby.guest()
    first = (await ana.queue(stake=100, request_id="r")).ticket
    await ana.cancel(first.id)
    (sweeper,) = [job for job in lobby.runtime.jobs if job.name == "delete_expired"]
    for later, is_same in ((KEPT_MS - 60_000, True), (KEPT_MS, False)):
        with monkeypatch.context() as patch:
            patch.setattr(expiry, "now_ms", lambda later=later: now_ms() + later)
            await sweeper.run_once()
        assert ((await ana.queue(stake=100, request_id="r")).ticket.id == first.id) is is_same
    assert await ana.coins() == (GRANT - 100, 100)
    assert await lobby.rows(schema.allowances) == []
