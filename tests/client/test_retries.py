"""What is tried again, for how long, and without doing anything twice."""

from types import SimpleNamespace

import pytest

from tapete_client import connection
from tapete_runtime.auth.tokens import Role
from tapete_runtime.limits import rate_limit
from testkit.harness import refusal, tapete
from tests.client.faults import link_to, lost_connection, watch_calls
from tests.transports import each_transport

pytestmark = each_transport


@pytest.mark.parametrize(("patience", "tries"), [(0, 1), (25, 4)])
async def test_a_passing_error_is_raised_once_patience_has_run_out(system, monkeypatch, patience, tries):
    """Each try takes 10 s, and patience counts from the first failure: the fourth comes 30 s after it."""
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)

    def slowly_lost(count):
        clock.now += 10
        raise lost_connection()

    monkeypatch.setattr(connection, "time", clock)
    ana = system.client(Role.PLAYER, "ana", patience=patience)
    requests = watch_calls(ana.wallet, "GetBalance", slowly_lost)
    assert ((await refusal(ana.balance()))[0], len(requests)) == ("UNAVAILABLE", tries)


async def test_a_lasting_error_is_raised_at_once(system):
    operator = system.operator()
    requests = watch_calls(operator.wallet, "GetBalance")
    assert (await refusal(operator.balance("nobody")), len(requests)) == (("NOT_FOUND", "UNKNOWN_PLAYER"), 1)


async def test_a_credit_whose_answers_are_lost_is_made_once(system):
    def two_are_lost(count):
        if count <= 2:
            raise lost_connection()

    ana, operator = await system.guest(), system.operator()
    requests = watch_calls(operator.wallet, "Adjust", two_are_lost)
    assert await operator.adjust(ana.player_id, 5, "a prize") == 10_005
    assert (len(requests), (await ana.balance()).available) == (3, 10_005)


async def test_a_rate_limit_is_waited_out_for_as_long_as_the_server_says(sqlite_store, monkeypatch):
    """The server's clock moves only by the SDK's pauses, so a pause that was too short would cost a try."""
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)

    async def pause(seconds):
        clock.now += seconds

    monkeypatch.setattr(rate_limit, "time", clock)
    async with tapete(sqlite_store, services=["wallet"], limits={"calls_per_second": 1}) as system:
        ana = system.client(Role.PLAYER, "ana")
        requests = watch_calls(ana.wallet, "GetBalance")
        with monkeypatch.context() as patch:
            patch.setattr(connection, "asyncio", SimpleNamespace(sleep=pause))
            for _ in range(3):  # two may come at once
                await ana.balance()
    assert len(requests) == 4
    assert 1 <= clock.now <= 1.5


async def test_a_stream_of_balances_outlives_its_connection(system):
    operator = system.operator()
    async with link_to(system) as link:
        ana = await system.guest()
        balances = ana.balances()
        assert (await anext(balances)).available == 10_000
        await link.cut()
        await operator.adjust(ana.player_id, 1, "a prize")
        assert (await anext(balances)).available == 10_001
        await balances.aclose()
