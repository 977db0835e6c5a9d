"""The limits that every service has, each on both sides."""

import grpc
import pytest
from connectrpc.errors import ConnectError

from tapete.v1 import wallet_pb2 as pb
from tapete_client import TapeteError
from tapete_runtime.auth.tokens import Role
from tapete_runtime.config.accounts import Names
from tapete_runtime.config.settings import Limits
from testkit.harness import refusal, tapete
from tests.docs.pages import rows
from tests.transports import each_transport
from tests.web.browser import Browser, web_url


@pytest.fixture
async def system(sqlite_store):
    async with tapete(sqlite_store, services=["wallet"]) as system:
        yield system


def balance_request_of(size):
    """Padded to that many bytes with a field that it does not have: 15, with a length of three bytes."""
    length = size - 4
    header = bytes([15 << 3 | 2, length & 127 | 128, length >> 7 & 127 | 128, length >> 14])
    request = pb.GetBalanceRequest.FromString(header + bytes(length))
    assert request.ByteSize() == size
    return request


@each_transport
async def test_100_calls_may_come_at_once_and_then_50_a_second(system, clock):
    ana, ben = (system.client(Role.PLAYER, name, patience=0) for name in ("ana", "ben"))
    for allowed in (100, 50):
        for _ in range(allowed):
            await ana.balance()
        with pytest.raises(TapeteError) as refused:
            await ana.balance()
        assert (refused.value.reason, refused.value.retry_after) == ("RATE_LIMITED", 0.02)
        assert refused.value.metadata == {"limit": "calls_per_second", "value": "50"}
        await ben.balance()
        clock.now += 1


@each_transport
async def test_a_player_has_16_streams_and_another_when_one_ends(system):
    ana, request = system.client(Role.PLAYER, "ana"), pb.WatchBalanceRequest()
    streams = [ana.wallet.WatchBalance(request, metadata=ana.metadata) for _ in range(16)]
    for stream in streams:
        await stream.read()
    impatient = system.client(Role.PLAYER, "ana", patience=0)
    assert await refusal(anext(impatient.balances())) == ("RESOURCE_EXHAUSTED", "RATE_LIMITED")
    streams[0].cancel()
    assert await anext(ana.balances()) == pb.Balance()


async def test_a_request_has_1_mib_over_grpc(system):
    ana = system.client(Role.PLAYER, "ana")
    await ana.call(ana.wallet.GetBalance, balance_request_of(2**20))
    with pytest.raises(TapeteError) as refused:
        await ana.call(ana.wallet.GetBalance, balance_request_of(2**20 + 1))
    assert refused.value.code is grpc.StatusCode.RESOURCE_EXHAUSTED


@pytest.mark.parametrize("protocol", ["connect-binary", "grpc-web"])
async def test_a_request_has_64_kib_from_a_browser(system, protocol):
    browser = Browser(web_url(system), protocol, system.tokens.issue(Role.PLAYER, "ana", 60))
    await browser.call(balance_request_of(2**16))
    with pytest.raises(ConnectError) as refused:
        await browser.call(balance_request_of(2**16 + 1))
    assert refused.value.code.name == "RESOURCE_EXHAUSTED"


async def test_a_page_has_50_lines_unless_asked_and_never_more_than_200(system):
    lobby, operator = system.client(Role.SERVICE), system.operator()
    await lobby.call(lobby.wallet.OpenAccount, pb.OpenAccountRequest(player_id="ana"))
    credits = [pb.Adjustment(key=f"k{number}", player_id="ana", amount=1, why="w") for number in range(200)]
    await operator.call(operator.wallet.AdjustMany, pb.AdjustManyRequest(adjustments=credits))

    async def sizes(asked):
        request = pb.ListStatementRequest(player_id="ana", page_size=asked)
        return [len(page.lines) async for page in operator.pages(operator.wallet.ListStatement, request)]

    assert await sizes(0) == [50, 50, 50, 50, 1]
    assert await sizes(199) == [199, 2]
    assert await sizes(200) == await sizes(201) == [200, 1]
    assert await refusal(sizes(-1)) == ("INVALID_ARGUMENT", "INVALID_FIELD")


def test_the_docs_give_every_setting_of_a_limit_with_its_default():
    table = rows("limits.md", "Rates and counts")
    listed = {setting: value for _, value, setting, _ in table if setting.startswith("`")}
    assert (listed.pop("`names.changes_per_day`"), Names().changes_per_day) == ("No limit", None)
    limits = Limits()
    defaults = limits.model_dump(exclude={"trusted_proxies"}) | {
        "work_percent": limits.work_percent_in_force,
        "address_work_percent": limits.address_work_percent_in_force,
    }
    assert listed == {f"`limits.{name}`": f"{value:,}" for name, value in defaults.items()}
