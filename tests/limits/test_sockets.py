"""What a client can waste on a socket, or on many, is charged to it and bounded."""

import asyncio
from contextlib import AsyncExitStack
from types import SimpleNamespace

import pytest
from prometheus_client import REGISTRY
from websockets.exceptions import InvalidStatus
from websockets.frames import Frame, Opcode

from tapete.v1 import lobby_pb2
from tapete.v1.socket_pb2 import CancelCall, ClientFrame
from tapete_runtime.auth.tokens import Role
from tapete_runtime.config.settings import Limits
from tapete_runtime.limits import metering
from tapete_runtime.limits.budget import OVERDRAFT
from tapete_runtime.limits.budgets import Budgets
from tapete_runtime.web import socket as sockets
from tapete_runtime.web import socket_credit
from tapete_runtime.web.socket_credit import FIRST_CREDIT, FIRST_CREDIT_IN_DEBT, MOST_CREDIT
from testkit.harness import SOCKET, eventually, tapete
from tests.limits.test_budgets import BALANCE, budget_of, owe
from tests.limits.test_unused import endless  # noqa: F401 (a fixture)
from tests.web.test_socket import close_code, opening, received, send
from tests.web.test_socket import opened as opened_at

WATCH_BALANCE = "/tapete.v1.WalletService/WatchBalance"
USELESS = ClientFrame(call=999, request=b"")


@pytest.fixture
async def system(sqlite_store, budget_clock, monkeypatch):
    monkeypatch.setattr(sockets, "_LONGEST_PAUSE", 0.05)
    limits = {"trusted_proxies": 1, "guests_per_hour": 1}
    async with tapete(sqlite_store, services=["lobby", "wallet"], limits=limits) as system:
        yield system


def opened(system, *forwarded_for, **options):
    headers = [("x-forwarded-for", line) for line in forwarded_for]
    path = "/tapete.v1.WalletService/socket"
    return opened_at(system, path, additional_headers=headers, close_timeout=0, **options)


def token_of(system):
    return system.tokens.issue(Role.PLAYER, "ana", 60)


def address(system, network="127.0.0.1"):
    return system.server.dispatcher.budgets.of_address(network)


async def in_debt(system):
    await system.client(Role.PLAYER, "ana").balance()
    owe(budget := budget_of(system, "ana"), 1)
    return budget


@pytest.mark.parametrize(
    "ending", [ClientFrame(call=1, cancel=CancelCall()), ClientFrame(call=1), opening(1, BALANCE)]
)
async def test_a_call_that_is_ended_before_it_begins_is_paid_for(system, ending):
    async with opened(system, max_queue=None) as client:
        token = token_of(system)
        await send(client, *[opening(1, BALANCE, token), ending] * 50, opening(2, BALANCE, token))
        while (await received(client)).call != 2:
            pass
    assert budget_of(system, "ana").spent >= 50 * metering.MESSAGE_IN


async def test_a_debtors_message_is_taken_no_further_until_the_debt_is_paid(system, budget_clock):
    budget = await in_debt(system)
    async with opened(system, max_queue=None) as client:
        spent, token = budget.spent, token_of(system)
        await send(client, *(opening(call, BALANCE, token) for call in range(1, 51)))
        assert (await received(client)).end.reason == "RATE_LIMITED"
        assert budget.spent - spent == pytest.approx(metering.CALL)
        budget_clock.now += 60
        assert {(await received(client)).end.code for _ in range(49)} == {0}
    assert budget.paused_sockets == 0


async def test_a_debtor_has_16_sockets_waiting_and_the_next_is_closed(system):
    budget = await in_debt(system)
    async with AsyncExitStack() as stack:
        for count in range(1, 18):
            client = await stack.enter_async_context(opened(system))
            await send(client, opening(1, BALANCE, token_of(system)))
            await eventually(lambda count=count: budget.paused_sockets == min(count, 16))
        assert await close_code(client) == 1013


@pytest.mark.parametrize(("debt", "credit"), [(0, FIRST_CREDIT), (0.1, FIRST_CREDIT_IN_DEBT)])
async def test_waste_is_charged_to_the_address_and_one_in_debt_may_waste_less(system, debt, credit):
    if debt:
        owe(address(system), debt)
    async with opened(system) as client:
        await send(client, *[USELESS] * (credit - 10), opening(1, BALANCE, token_of(system)))
        assert (await received(client)).end.code == 0
        assert address(system).spent > 0
        await send(client, *[USELESS] * 200)
        assert await close_code(client) == 1008


async def test_sockets_that_are_opened_and_closed_never_keep_a_neighbour_from_signing_in(system):
    owe(address(system), OVERDRAFT / 2 - 0.002)
    for _ in range(5):
        async with opened(system):
            pass
    await eventually(lambda: REGISTRY.get_sample_value("tapete_sockets") == 0)
    assert 0 < address(system).wait(OVERDRAFT / 2) <= 0.015  # one charge of 1.5 ms past the bound, at most
    assert (await system.guest(transport=SOCKET, patience=0)).player_id


@pytest.mark.parametrize(
    ("debt", "seconds", "left"), [(0, 0.5, 399), (0, 10, 439), (0, 1000, 1999), (100, 10, 34)]
)
def test_time_earns_4_credit_a_second_and_in_debt_a_half(budget_clock, monkeypatch, debt, seconds, left):
    monkeypatch.setattr(socket_credit, "time", SimpleNamespace(monotonic=lambda: budget_clock.now))
    budgets = Budgets(Limits())
    if debt:
        owe(budgets.of_address("192.0.2.1"), debt)
    credit = socket_credit.Credit(budgets, "192.0.2.1")
    budget_clock.now += seconds
    credit.count_read()
    assert credit.left == pytest.approx(left)


async def test_a_handshake_too_long_to_read_is_refused_late(system, monkeypatch):
    refuse_late, held = sockets.Socket._refuse_late, []

    def watched(socket):
        refuse_late(socket)
        held.append((socket.transport.is_reading(), socket.transport.is_closing()))

    monkeypatch.setattr(sockets.Socket, "_refuse_late", watched)
    with pytest.raises(InvalidStatus, match="431"):
        await opened(system, "1" * 20_000)
    assert held == [(False, False)]


async def test_a_message_holds_2000_frames(system):
    async with opened(system) as client:
        await send(client, *[USELESS] * 2001)
        assert await close_code(client) == 1009


async def test_a_clients_own_line_of_x_forwarded_for_does_not_escape_the_limit_on_guests(system):
    async def sign_in(number, *lines):
        request = lobby_pb2.SignInGuestRequest(device_secret=str(number) * 16).SerializeToString()
        async with opened(system, *lines) as client:
            await send(client, opening(1, "/tapete.v1.LobbyService/SignInGuest", request=request))
            return (await received(client)).end.reason

    assert await sign_in(1, "198.51.100.1", "192.0.2.1") == ""
    assert await sign_in(2, "198.51.100.2", "192.0.2.1") == "RATE_LIMITED"
    assert await sign_in(3, "198.51.100.1, 192.0.2.2") == ""


@pytest.mark.parametrize("half", [Frame(Opcode.BINARY, bytes(1000)), Frame(Opcode.BINARY, b"x", fin=False)])
async def test_a_half_sent_message_ends_its_socket_though_a_call_is_open(impatient, system, half):
    async with opened(system) as client:
        await send(client, opening(1, WATCH_BALANCE, token_of(system)))
        await received(client)
        client.transport.write(half.serialize(mask=True)[:500])
        assert await asyncio.wait_for(close_code(client), 15) == 1006


async def test_a_socket_that_is_not_read_ends_with_its_streams(endless, impatient, system):  # noqa: F811
    async with opened(system) as client:
        client.transport.pause_reading()
        await send(client, opening(1, WATCH_BALANCE, token_of(system)))
        await eventually(lambda: endless)
        await eventually(lambda: budget_of(system, "ana").streams == 0)
        await eventually(lambda: REGISTRY.get_sample_value("tapete_sockets") == 0)


async def test_a_token_that_is_too_long_is_refused_unread(system):
    """This one is well signed, so only its length can be why."""
    async with opened(system) as client:
        await send(client, opening(1, BALANCE, system.tokens.issue(Role.PLAYER, "a" * 2000, 60)))
        end = (await received(client)).end
    assert (end.reason, "too long" in end.sentence) == ("TOKEN_INVALID", True)


async def test_a_message_of_too_many_frames_is_paid_for_by_its_address(system):
    async with opened(system) as client:
        await send(client, *[ClientFrame()] * (MOST_CREDIT + 1))
        assert await close_code(client) == 1009
    assert address(system).spent >= 0.05  # 2,000 frames at 25 microseconds


async def test_what_a_player_wastes_comes_out_of_their_own_budget_too(system):
    async with opened(system) as client:
        await send(client, opening(1, BALANCE, token_of(system)))
        await received(client)
        spent = budget_of(system, "ana").spent
        await send(client, *[USELESS] * (2 * FIRST_CREDIT))
        assert await close_code(client) == 1008
    assert budget_of(system, "ana").spent - spent >= 0.01  # a credit of 400 at 25 microseconds
