"""Grants go to a credential once, on the terms that the ledger holds, and deleting an account lifts no suspension."""

import json

import pytest

from tapete_client import TapeteError
from testkit.harness import refusal
from tests.economy.players import GRANT, assert_audits_clean, casino
from tests.lobby.accounts.test_jwts import provider, token  # noqa: F401

DAILY = 500
BARRED, SUSPENDED = ("PERMISSION_DENIED", "PLAYER_BARRED"), ("PERMISSION_DENIED", "PLAYER_SUSPENDED")


@pytest.fixture
async def system(store, provider, server_clock):  # noqa: F811
    server_clock.advance(86_400 + 60 - server_clock.time_ns() / 1e9 % 86_400)  # a day has just begun
    async with casino(store, sign_in=provider.settings) as system:
        yield system


async def by_device(system, name):
    await (client := system.client()).sign_in_guest(f"the device of {name}, a guest")
    return client


async def by_jwt(system, name):
    await (client := system.client()).sign_in_with_jwt(token(sub=name))
    return client


async def coins(player):
    """The balance, and what a claim of the day's grant then gives."""
    return (await player.balance()).available, (await player.claim_daily_grant()).granted


async def test_a_credential_gets_each_grant_once(system, server_clock, tmp_path):
    for sign_in in (by_device, by_jwt):
        first = await sign_in(system, "ana")
        assert await coins(first) == (GRANT, DAILY)
        for _ in range(2):
            await first.delete_account()
            again = await sign_in(system, "ana")
            assert again.player_id != first.player_id
            assert await coins(again) == (0, 0)
            first = again

        unclaimed = await sign_in(system, "ben")
        await unclaimed.delete_account()
        assert await refusal(unclaimed.claim_daily_grant()) == BARRED  # its token is still good
        assert await coins(await sign_in(system, "ben")) == (0, DAILY)

    linked = await by_device(system, "cai")
    await linked.link_account(token(sub="cai"))
    assert await coins(linked) == (GRANT, DAILY)
    await linked.delete_account()
    assert await coins(await by_device(system, "cai")) == (0, 0)
    newcomer = await by_device(system, "dan")
    await newcomer.link_account(token(sub="cai"))
    assert await coins(newcomer) == (GRANT, 0)  # the new secret's starting grant, and no second daily one
    await newcomer.delete_account()
    heir = await by_jwt(system, "cai")
    assert await coins(heir) == (0, 0)

    server_clock.advance(86_400)
    assert await coins(heir) == (0, DAILY)
    await assert_audits_clean(system, tmp_path / "export")


async def test_a_suspension_holds_whether_it_comes_before_or_after_the_deletion(system):
    operator = system.operator()
    for sign_in in (by_device, by_jwt):
        first = await sign_in(system, "ana")
        await operator.suspend_player(first.player_id, "cheating")
        assert await refusal(first.delete_account()) == SUSPENDED
        await operator.delete_account(first.player_id, "they asked to be forgotten")
        if sign_in is by_jwt:
            guest = await system.guest()
            assert await refusal(guest.link_account(token(sub="ana"))) == SUSPENDED
            assert await coins(guest) == (GRANT, DAILY)
        with pytest.raises(TapeteError, match="suspended") as refused:
            await sign_in(system, "ana")
        await operator.reinstate_player(refused.value.metadata["player_id"], "an appeal")
        assert await coins(await sign_in(system, "ana")) == (0, DAILY)

        gone = await sign_in(system, "ben")
        await gone.delete_account()
        back = await sign_in(system, "ben")
        await operator.suspend_player(gone.player_id, "cheating, found out later")
        assert await refusal(back.join("brisca", bots=True)) == SUSPENDED
        assert await refusal(back.claim_daily_grant()) == BARRED


async def test_the_ledger_has_new_terms_only_when_the_settings_change(store, tmp_path):
    for starting, daily in ((GRANT, DAILY), (GRANT, DAILY), (700, 30)):
        async with casino(store, money={"starting_grant": starting, "daily_grant": daily}) as system:
            assert await coins(await system.guest()) == (starting, daily)
            if daily != DAILY:
                await assert_audits_clean(system, tmp_path / "export")
    records = map(json.loads, (tmp_path / "export/ledger.jsonl").read_text().splitlines())
    told = [
        (each["starting_grant"], each["daily_grant"]) if each["type"] == "terms" else each["kind"]
        for each in records
        if each["type"] == "terms" or "grant" in each.get("kind", "")
    ]
    grants = ["grant", "daily_grant"]
    assert told == [(GRANT, DAILY), *grants, *grants, (700, 30), *grants]
