"""Tokens, and signing in again when one is refused."""

from tapete_runtime.auth.tokens import Role
from testkit.harness import refusal
from tests.client.faults import watch_calls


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
