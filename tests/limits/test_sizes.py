"""The sizes of batches and of an operator's text, each on both sides."""

import pytest

from tapete.v1 import operations_pb2, table_pb2, wallet_pb2
from tapete.v1.operations_pb2_grpc import OperationsServiceStub
from tapete_client import TapeteError
from tapete_runtime.auth.tokens import Role
from testkit.harness import tapete
from tests.table.opened_tables import plan


def ids(count):
    return [f"id{number}" for number in range(count)]


def plans(count):
    return [plan() for _ in range(count)]


def stakes(count):
    return [wallet_pb2.Stake(hold_id=hold, player_id="ana", amount=1) for hold in ids(count)]


def retry(**fields):
    return operations_pb2.RetryParkedEventsRequest(**{"service": "wallet", "why": "mended", **fields})


async def test_each_size_is_taken_and_one_more_is_refused_by_its_fields_name(sqlite_store):
    async with tapete(sqlite_store, services=["table", "wallet"]) as system:
        lobby, operator = system.client(Role.SERVICE), system.operator()
        operations = OperationsServiceStub(operator.channel("wallet"))
        for client, method, request, field, make, most in [
            (lobby, lobby.table.Open, table_pb2.OpenRequest, "plans", plans, 100),
            (lobby, lobby.table.Abort, table_pb2.AbortRequest, "plans", plans, 100),
            (lobby, lobby.table.CheckTables, table_pb2.CheckTablesRequest, "table_ids", ids, 1000),
            (lobby, lobby.wallet.Hold, wallet_pb2.HoldRequest, "stakes", stakes, 1000),
            (lobby, lobby.wallet.Release, wallet_pb2.ReleaseRequest, "hold_ids", ids, 1000),
            (lobby, lobby.wallet.OpenAccount, wallet_pb2.OpenAccountRequest, "player_id", "p".__mul__, 64),
            (operator, operations.RetryParkedEvents, retry, "ids", ids, 1000),
            (operator, operations.RetryParkedEvents, retry, "why", "ñ".__mul__, 500),
        ]:
            await client.call(method, request(**{field: make(most)}))
            with pytest.raises(TapeteError) as refused:
                await client.call(method, request(**{field: make(most + 1)}))
            assert (refused.value.reason, refused.value.metadata) == ("INVALID_FIELD", {"field": field})
