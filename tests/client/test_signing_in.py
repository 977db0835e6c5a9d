"""Tokens, and signing in again when one is refused."""

import asyncio

from tapete.v1.lobby_pb2 import SignInGuestRequest
from tapete_runtime.auth.tokens import Role
from testkit.harness import refusal
from tests.client.faults import watch_calls
from tests.transports import each_transport

pytestmark = each_transport


def expire(system, client):
    client.token = system.tokens.issue(Role.PLAYER, client.player_id, -1)


async def test_a_device_secret_is_the_same_player_and_no_secret_a_new_one(system):
    first, again, other = system.client(), system.client(), system.client()
    secret = await first.sign_in_guest()
    assert await again.sign_in_guest(secret) == secret != await other.sign_in_guest()
    assert first.player_id == again.player_id != other.player_id


async def test_a_call_a_stream_and_a_table_each_renew_an_expired_token(system):
    ana = await system.guest()
    table, sign_ins = await ana.join("solitaire"), watch_calls(ana.lobby, "SignInGuest")
    table.close()
    expire(system, ana)
    assert (await ana.balance()).available == 10_000
    expire(system, ana)
    assert (await anext(ana.balances())).available == 10_000
    expire(system, ana)
    assert (await ana.resume(table.id)).seat == 0
    assert len(sign_ins) == 3


async def test_a_token_that_was_handed_in_is_not_renewed(system):
    ana = system.client(Role.PLAYER, "ana")
    ana.player_id = "ana"
    expire(system, ana)
    assert await refusal(ana.balance()) == ("UNAUTHENTICATED", "TOKEN_EXPIRED")


async def test_a_refused_sign_in_is_raised_and_tried_again_by_the_next_call(system):
    ana, operator = await system.guest(), system.operator()
    await operator.suspend_player(ana.player_id, "a test")
    expire(system, ana)
    assert (await refusal(ana.balance()))[1] == "PLAYER_SUSPENDED"
    await operator.reinstate_player(ana.player_id, "a test")
    assert (await ana.balance()).available == 10_000


async def test_a_deleted_account_does_not_come_back_as_a_new_player(system):
    ana = await system.guest()
    await ana.delete_account()
    expire(system, ana)
    assert await refusal(ana.balance()) == ("UNAUTHENTICATED", "TOKEN_EXPIRED")


async def test_one_sign_in_serves_every_call_and_stream_in_flight(system):
    ana = await system.guest()
    table, sign_ins = await ana.join("solitaire"), watch_calls(ana.lobby, "SignInGuest")
    table.close()
    expire(system, ana)
    calls = [*(ana.balance() for _ in range(40)), *(anext(ana.balances()) for _ in range(3))]
    resumed, *balances = await asyncio.gather(ana.resume(table.id), *calls)
    assert (resumed.seat, [each.available for each in balances], len(sign_ins)) == (0, [10_000] * 43, 1)


async def signed_in_by(client, next_secret):
    """As with a JWT, each sign-in first asks the app who it is."""

    async def sign_in():
        request = SignInGuestRequest(device_secret=await next_secret())
        return (await client.call(client.lobby.SignInGuest, request)).session

    await client.keep_signed_in(sign_in)
    return client


async def test_a_call_that_is_cancelled_leaves_the_sign_in_to_the_others(system):
    asked = asyncio.Queue()
    asked.put_nowait("a" * 16)
    ana = await signed_in_by(system.client(), asked.get)
    expire(system, ana)
    first, second = (asyncio.create_task(ana.sign_in_again()) for _ in range(2))
    await asyncio.sleep(0)
    first.cancel()
    asked.put_nowait("a" * 16)
    assert await second
    assert (await ana.balance()).available == 10_000


async def test_a_sign_in_that_gives_someone_else_is_refused(system):
    asked = asyncio.Queue()
    for letter in "aba":
        asked.put_nowait(letter * 16)
    ana = await signed_in_by(system.client(), asked.get)
    expire(system, ana)
    before = ana.player_id, ana.token
    assert await refusal(ana.balance()) == ("UNAUTHENTICATED", "PLAYER_CHANGED")
    assert (ana.player_id, ana.token) == before
    assert (await ana.account()).player_id == before[0]


async def test_an_account_that_was_deleted_elsewhere_does_not_become_a_new_player(system):
    ana = await system.guest()
    player = ana.player_id
    await system.operator().delete_account(player, "a test")
    expire(system, ana)
    assert await refusal(ana.balance()) == ("UNAUTHENTICATED", "PLAYER_CHANGED")
    assert ana.player_id == player
