"""A client is charged for what its calls cost, and is slowed or refused while it is in debt."""

import asyncio
from types import SimpleNamespace

import grpc
import pyqwest
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest
from grpc_health.v1.health_pb2_grpc import HealthStub
from grpc_reflection.v1alpha.reflection_pb2 import ServerReflectionRequest
from grpc_reflection.v1alpha.reflection_pb2_grpc import ServerReflectionStub

from tapete.v1 import lobby_pb2, table_pb2, wallet_pb2
from tapete_client import TapeteError
from tapete_client.connection import read
from tapete_runtime.auth.tokens import Role
from tapete_runtime.batching import Batcher
from tapete_runtime.config.settings import Limits
from tapete_runtime.limits import budgets, metering
from tapete_runtime.limits.budget import Budget
from tapete_runtime.limits.metering import charge_running, metered
from tapete_runtime.rpc import grpc_handlers
from testkit.harness import eventually, refusal, tapete
from tests.limits.test_calls import balance_request_of
from tests.table.opened_tables import (
    act,
    make_moves,
    on_turn,
    open_table,
    plan,
    players_of,
    sit_down,
    table_service,
)
from tests.transports import each_transport
from tests.web.browser import web_url

PAST = ("RESOURCE_EXHAUSTED", "RATE_LIMITED")
BALANCE = "/tapete.v1.WalletService/GetBalance"


@pytest.fixture
async def system(sqlite_store, budget_clock):
    async with tapete(sqlite_store, services=["wallet"], limits={"trusted_proxies": 1}) as system:
        yield system


def budget_of(system, player):
    return system.server.dispatcher.budgets.players[player]


def owe(budget, seconds):
    budget.cut_savings(-seconds)


def saved(budget):
    """What is left of its burst."""
    budget.charge(10)
    left = 10 - budget.wait() * budget.share
    budget.charge(-10)
    return left


def test_a_budget_earns_its_share_and_saves_only_its_burst(budget_clock):
    budget = Budget(0.1, 1)
    budget_clock.now += 1000
    budget.charge(1.5)
    assert (budget.wait(), budget.wait(overdraft=0.2), budget.wait(overdraft=0.5)) == (5, pytest.approx(3), 0)
    budget_clock.now += 5
    assert budget.wait() == 0


def test_raising_a_rate_raises_the_budget_unless_that_is_set():
    assert Limits(actions_per_second=1000).work_percent_in_force == 100
    assert Limits(calls_per_second=100).address_work_percent_in_force == 60
    assert Limits(calls_per_second=1).work_percent_in_force == 10
    assert Limits(calls_per_second=1000, work_percent=5).work_percent_in_force == 5


@pytest.fixture
def cpu(monkeypatch):
    cpu = SimpleNamespace(used=0.0, thread_time=lambda: cpu.used)
    monkeypatch.setattr(metering, "time", cpu)
    return cpu


@pytest.mark.parametrize("steps", [3, 1000])
async def test_work_is_charged_its_own_cpu_and_not_that_of_others(cpu, steps):
    async def work(each):
        for _ in range(steps):
            cpu.used += each
            await asyncio.sleep(0)

    light, heavy = Budget(1, 1), Budget(1, 1)
    await asyncio.gather(metered(work(1), light), metered(work(7), heavy), work(100))
    assert (light.spent, heavy.spent) == (steps, 7 * steps)


async def test_the_callers_of_a_batch_share_its_cost_whoever_started_it(cpu):
    async def run(items):
        cpu.used += 6
        charge_running(3)
        return items

    batches, ana, ben = Batcher("items", run), Budget(1, 1), Budget(1, 1)
    await asyncio.gather(metered(batches.submit(1), ana), metered(batches.submit(2), ben), batches.submit(3))
    await batches.submit(4)
    assert (ana.spent, ben.spent) == (3, 3)


async def test_a_call_is_charged_for_itself_its_statement_and_its_bytes(system, cpu):
    ana = system.client(Role.PLAYER, "ana")
    await ana.call(ana.wallet.GetBalance, balance_request_of(1_000_000))
    assert 1 - saved(budget_of(system, "ana")) == pytest.approx(0.0004 + 0.0002 + 0.003, abs=1e-6)


@each_transport
async def test_a_player_in_debt_is_refused_until_it_is_paid_and_nobody_else_is(system, budget_clock):
    ana, ben = (system.client(Role.PLAYER, name, patience=0) for name in ("ana", "ben"))
    await ana.balance()
    owe(budget_of(system, "ana"), 0.3)
    with pytest.raises(TapeteError) as refused:
        await ana.balance()
    assert refused.value.metadata == {"limit": "work_percent", "value": "10"}
    assert refused.value.retry_after == pytest.approx(3.004)  # the refusal is charged too
    assert await refusal(anext(ana.balances())) == PAST
    await ben.balance()
    budget_clock.now += 4
    await ana.balance()


@each_transport
async def test_a_small_debt_only_delays_a_call(system):
    ana = system.client(Role.PLAYER, "ana", patience=0)
    await ana.balance()
    owe(budget_of(system, "ana"), 0.001)
    assert await ana.balance() == wallet_pb2.Balance()


async def test_refusals_are_held_up_to_a_bound(system, monkeypatch):
    monkeypatch.setattr(budgets, "LONGEST_HOLD", 600)
    monkeypatch.setattr(budgets, "MOST_WAITING", 3)
    ana = system.client(Role.PLAYER, "ana", patience=0)
    await ana.balance()
    owe(budget := budget_of(system, "ana"), 60)
    held = [ana.wallet.GetBalance(wallet_pb2.GetBalanceRequest(), metadata=ana.metadata) for _ in range(3)]
    await eventually(lambda: budget.waiting_calls == 3)
    assert await refusal(ana.balance()) == PAST
    assert [call.cancel() for call in held] == [True] * 3
    await eventually(lambda: budget.waiting_calls == 0)


async def test_a_web_client_in_debt_is_refused_and_its_connection_closed(system):
    token = system.tokens.issue(Role.PLAYER, "ana", 60)
    headers = {"authorization": f"Bearer {token}", "content-type": "application/json"}
    served = await pyqwest.Client().post(web_url(system, BALANCE), headers, b"{}")
    assert (served.status, served.headers.get("connection")) == (200, None)
    owe(budget_of(system, "ana"), 1)
    refused = await pyqwest.Client().post(web_url(system, BALANCE), headers, b"{}")
    assert (refused.status, refused.headers["connection"]) == (429, "close")


def calls_without_a_token(channel, address):
    metadata = (("x-forwarded-for", address),)
    listing = [ServerReflectionRequest(list_services="")]
    return {
        "health": lambda: HealthStub(channel).Check(HealthCheckRequest(), metadata=metadata),
        "reflection": lambda: ServerReflectionStub(channel).ServerReflectionInfo(
            iter(listing), metadata=metadata
        ),
        "no token": lambda: channel.unary_unary(BALANCE)(b"", metadata=metadata),
        "bad token": lambda: channel.unary_unary(BALANCE)(
            b"", metadata=(*metadata, ("authorization", "Bearer x"))
        ),
        "no method": lambda: channel.unary_unary("/tapete.v1.Nothing/Here")(b"", metadata=metadata),
    }


async def test_calls_without_a_good_token_are_charged_to_their_address(system):
    async def code_of(call):
        if isinstance(call, grpc.aio.StreamStreamCall):
            await asyncio.gather(call.read(), return_exceptions=True)
        return (await call.code()).name

    async def codes(address):
        return [await code_of(call()) for call in calls_without_a_token(channel, address).values()]

    usual = ["OK", "OK", "UNAUTHENTICATED", "UNAUTHENTICATED", "UNIMPLEMENTED"]
    async with grpc.aio.insecure_channel(system.address) as channel:
        assert await codes("192.0.2.1") == usual
        flooded = system.server.dispatcher.budgets.addresses["192.0.2.1"]
        assert flooded.spent >= 5 * metering.CALL
        owe(flooded, 1)
        assert await codes("192.0.2.1") == ["RESOURCE_EXHAUSTED"] * 5
        assert await codes("192.0.2.2") == usual


async def test_a_quiet_connection_gets_in_while_a_busy_one_keeps_their_address_in_debt(system, clock):
    own = [("grpc.use_local_subchannel_pool", 1)]
    async with (
        grpc.aio.insecure_channel(system.address, own) as busy,
        grpc.aio.insecure_channel(system.address, own) as quiet,
    ):
        flood, ask = (calls_without_a_token(each, "192.0.2.1")["health"] for each in (busy, quiet))
        for _ in range(20):
            await flood()
        owe(system.server.dispatcher.budgets.addresses["192.0.2.1"], 0.3)
        assert [(await call().code()).name for call in (flood, ask)] == ["RESOURCE_EXHAUSTED", "OK"]


@each_transport
async def test_new_guests_cost_their_address_nothing_but_returning_ones_do(sqlite_store, budget_clock, cpu):
    async with tapete(sqlite_store, services=["lobby", "wallet"]) as system:
        client, request = system.client(), lobby_pb2.SignInGuestRequest(device_secret="s" * 16)
        await client.call(client.lobby.SignInGuest, request)
        address = system.server.dispatcher.budgets.addresses["127.0.0.1"]
        assert saved(address) == pytest.approx(2)
        await client.call(client.lobby.SignInGuest, request)
        assert saved(address) < 2 - metering.CALL


@each_transport
async def test_a_player_in_debt_still_takes_their_turn(sqlite_store, budget_clock):
    async with table_service(sqlite_store) as system:
        tables = await sit_down(system, planned := plan())
        for seat in planned.seats:
            owe(budget_of(system, seat.player_id), 0.2)
        await make_moves(tables, 2)
        table = await on_turn(tables)
        player = players_of(system, planned, patience=0)[table.seat]
        assert await refusal(player.call(player.table.ListKeys, table_pb2.ListKeysRequest())) == PAST
        assert (await act(player, planned, move=table.latest.legal_moves[0])).seq


@each_transport
async def test_a_player_in_debt_can_come_back_to_their_match_and_catch_up(sqlite_store, budget_clock):
    async with table_service(sqlite_store) as system:
        await make_moves(await sit_down(system, planned := plan()), 2)
        player = players_of(system, planned, patience=0)[0]
        owe(budget_of(system, planned.seats[0].player_id), 0.2)
        attach = table_pb2.Attach(table_id=planned.table_id, after_seq=0)
        stream = player.table.Watch(table_pb2.WatchRequest(attach=attach), metadata=player.metadata)
        assert (await read(stream)).update.missed
        while (update := (await read(stream)).update).missed:
            pass
        assert update.phase == table_pb2.PHASE_PLAYING


@pytest.mark.parametrize("debt", [0, 0.6])
async def test_a_streams_reader_ends_with_its_call_and_is_not_cancelled(sqlite_store, budget_clock, debt):
    """With a debt it is waiting for its request to be taken, and with none for the next one."""
    async with table_service(sqlite_store) as system:
        await open_table(system, planned := plan())
        player, others = players_of(system, planned)[0], set(grpc_handlers._readers)
        stream = player.table.Play(metadata=player.metadata)
        await stream.write(table_pb2.PlayRequest(attach=table_pb2.Attach(table_id=planned.table_id)))
        await stream.read()
        (reader,) = grpc_handlers._readers - others
        if debt:
            owe(budget_of(system, planned.seats[0].player_id), debt)
            await stream.write(table_pb2.PlayRequest(action=table_pb2.Action(id="a")))
            await eventually(lambda: getattr(reader.get_coro().cr_await, "__name__", "") == "taken")
        stream.cancel()
        await eventually(reader.done)
        assert reader.result() is None


@each_transport
async def test_a_stream_that_floods_is_not_read_until_its_debt_is_paid(sqlite_store, budget_clock):
    async with table_service(sqlite_store) as system:
        await sit_down(system, planned := plan())
        player, budget = players_of(system, planned)[0], budget_of(system, planned.seats[0].player_id)
        stream = player.table.Play(metadata=player.metadata)
        await stream.write(table_pb2.PlayRequest(attach=table_pb2.Attach(table_id=planned.table_id)))
        await stream.read()
        owe(budget, 0.6)
        for number in range(50):
            await stream.write(table_pb2.PlayRequest(action=table_pb2.Action(id=f"a{number}")))
        await eventually(lambda: budget.wait() > 6.002 or budget.paused_sockets)
        await (operator := system.operator()).call(operator.table.ListKeys, table_pb2.ListKeysRequest())
        assert budget.wait() < 6 + 25 * metering.MESSAGE_IN / 0.1
        budget_clock.now += 60
        while (await stream.read()).answer.action_id != "a49":
            pass


@each_transport
async def test_a_budget_is_forgotten_only_when_it_is_full_and_unused(system, budget_clock):
    ana, ben, eva = (system.client(Role.PLAYER, name) for name in ("ana", "ben", "eva"))
    await asyncio.gather(ana.balance(), ben.balance(), anext(watching := eva.balances()))
    owe(budget_of(system, "ben"), 5)
    known = system.server.dispatcher.budgets
    budget_clock.now += 29
    known.forget_idle()
    assert set(known.players) == {"ana", "ben", "eva"}
    budget_clock.now += 2
    known.forget_idle()
    assert set(known.players) == {"ben", "eva"}
    await watching.aclose()
