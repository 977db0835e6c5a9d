"""What a player can make the lobby store is bounded."""

import pytest

from tapete.v1 import lobby_pb2
from tapete_client import TapeteError
from tapete_client.connection import read
from tapete_lobby.accounts import sign_in
from tapete_lobby.storage.allowances import Limit
from testkit.harness import refusal, tapete
from tests.lobby.accounts.test_jwts import provider, token  # noqa: F401 (a fixture)
from tests.transports import each_transport


@each_transport
async def test_tickets_that_are_cancelled_or_not_paid_for_are_limited(sqlite_store, clock):
    settings = {"limits": {"unplayed_tickets_per_hour": 2}, "money": {"starting_grant": 0}}
    async with tapete(sqlite_store, **settings) as system:
        ana, ben = await system.guests(2)

        async def join(player, stake=0):
            request = lobby_pb2.JoinRequest(game="brisca", stake=stake)
            return (await read(player.lobby.Join(request, metadata=player.metadata))).ticket

        await ana.cancel((await join(ana)).id)
        assert (await refusal(join(ana, 100)))[1] == "INSUFFICIENT_COINS"
        with pytest.raises(TapeteError) as refused:
            await join(ana)
        assert (refused.value.metadata["limit"], refused.value.retry_after) == (
            "unplayed_tickets_per_hour",
            1800,
        )
        await join(ben)
        clock.now += 1800
        await join(ana)


async def test_one_account_cannot_be_deleted_and_made_again_without_end(sqlite_store, provider, monkeypatch):  # noqa: F811
    monkeypatch.setattr(sign_in, "ACCOUNTS_PER_DAY", Limit("accounts_per_day", 2, 86_400_000))
    async with tapete(sqlite_store, services=["lobby", "wallet"], sign_in=provider.settings) as system:
        ana = system.client(patience=0)
        for _ in range(2):
            await ana.sign_in_with_jwt(token())
            await ana.sign_in_with_jwt(token())
            await ana.delete_account()
        assert await refusal(ana.sign_in_with_jwt(token())) == ("RESOURCE_EXHAUSTED", "RATE_LIMITED")
        await ana.sign_in_with_jwt(token(sub="ben"))
