import pytest
from prometheus_client import REGISTRY

from tapete.v1 import operations_pb2 as pb
from tapete.v1.operations_pb2_grpc import OperationsServiceStub
from tapete_runtime.events.outbox import outbox_rows
from tapete_wallet.service import SERVICE as WALLET
from testkit.harness import eventually
from tests.money import ended, event_of, replica_of, serving
from tests.table.opened_tables import table_service


@pytest.mark.parametrize("store", ["postgresql"], indirect=True)
async def test_an_event_that_always_fails_is_parked_alone_and_can_be_tried_again(store, server_clock):
    server_clock.stop()  # so that nothing is tried a second time
    async with (
        table_service(store) as tables,
        serving(replica_of(tables.settings), WALLET) as money,
        serving(replica_of(tables.settings), WALLET),
    ):
        runtime, operator = tables.server.runtimes["table"], tables.operator()
        operations = OperationsServiceStub(operator.channel("table"))
        before, bad, after = (ended(name, {name: 100}) for name in ("ana", "bea", "cai"))
        await money.open("ana", "bea", "cai")
        await money.hold_for(before)
        await money.hold_for(after)
        async with runtime.db.write() as connection:
            for match in before, bad, after:
                await runtime.outbox.put(connection, outbox_rows(match.table_id, event_of(match), "wallet"))

        async def parked():
            asked = pb.ListParkedEventsRequest(service="table")
            return (await operator.call(operations.ListParkedEvents, asked)).events

        async def counted():
            await runtime.outbox.measure()
            return REGISTRY.get_sample_value("tapete_outbox_parked_events", {"service": "table"})

        async def is_paid(*players):
            return all([await money.balance(player) == (10_000, 0) for player in players])

        await eventually(lambda: is_paid("ana", "cai"))
        assert not await parked()
        server_clock.resume()
        (event,) = await eventually(parked)
        assert (event.id, event.consumer, await counted()) == ("bea:wallet", "wallet", 1)
        assert "The hold bea-bea was never placed." in event.error

        await money.hold_for(bad)
        assert await money.balance("bea") == (9900, 100)
        again = pb.RetryParkedEventsRequest(service="table", ids=[event.id], why="the hold is there now")
        assert (await operator.call(operations.RetryParkedEvents, again)).retried == 1
        await eventually(lambda: is_paid("bea"))
        assert (list(await parked()), await counted()) == ([], 0)
