import asyncio

import pytest

from tapete.v1.lobby_pb2 import SignInGuestRequest
from tapete_lobby.storage import allowances, schema
from tapete_runtime.clock import now_ms
from tapete_runtime.rpc.access import Caller
from tapete_runtime.rpc.addresses import network_of
from tests.lobby.running_lobby import (
    GRANT,
    answer_is_lost,
    error_of,
    lobby_beside,
    never_arrives,
    on_postgresql,
    on_sqlite,
    reason_of,
    serving,
)

SECRET = "sixteen letters!"


async def test_a_secret_is_one_guest_with_one_grant_whatever_fails_on_the_way(lobby):
    for fault in (never_arrives, answer_is_lost):
        lobby.faults["OpenAccountRequest"] = fault
        assert (await error_of(lobby.guest(SECRET))).is_passing
    lobby.faults.clear()
    devices = await asyncio.gather(*(lobby.guest(SECRET) for _ in range(3)))
    (row,) = await lobby.rows(schema.players)
    assert {each.player_id for each in devices} == {row.id}
    assert SECRET not in str(row)
    assert await devices[0].coins() == (GRANT, 0)
    assert len(await devices[0].games()) == 25

    lobby.faults["OpenAccountRequest"] = never_arrives
    assert (await lobby.guest(SECRET)).player_id == row.id
    lobby.faults.clear()
    assert (await lobby.guest("\0é" * 128)).player_id != row.id
    for secret in (SECRET[1:], "x" * 257):
        assert await reason_of(lobby.guest(secret)) == "device_secret"


@on_postgresql
async def test_replicas_count_an_address_s_new_guests_together(store, monkeypatch):
    limits = {"guests_per_hour": 2, "trusted_proxies": 1}
    async with (
        serving(store, limits=limits) as lobby,
        lobby_beside(store, lobby.system, limits=limits) as other,
    ):

        def sign_in(at, number, forwarded):
            client, request = at.caller(), SignInGuestRequest(device_secret=f"{SECRET}{number}")
            return client.call(client.lobby.SignInGuest, request, headers=(("x-forwarded-for", forwarded),))

        await sign_in(lobby, 1, "192.0.2.1")
        await sign_in(other, 2, "192.0.2.1")
        error = await error_of(sign_in(lobby, 3, "198.51.100.7, 192.0.2.1"))
        assert (error.reason, error.metadata) == ("RATE_LIMITED", {"limit": "guests_per_hour", "value": "2"})
        assert 3500 < error.retry_after <= 3600
        await sign_in(lobby, 2, "192.0.2.1")
        await sign_in(lobby, 4, "192.0.2.2")
        monkeypatch.setattr(allowances, "now_ms", lambda: now_ms() + 3_600_000)
        await sign_in(other, 3, "192.0.2.1")
        assert len(await lobby.rows(schema.players)) == 4


@on_sqlite
async def test_ways_of_signing_in_that_are_off_say_so(store):
    async with serving(store, services=["lobby"], sign_in={"guests": False}) as lobby:
        assert await reason_of(lobby.guest()) == "GUESTS_NOT_ALLOWED"
        assert await reason_of(lobby.caller().sign_in_with_jwt("a.b.c")) == "JWT_SIGN_IN_OFF"


@pytest.mark.parametrize(
    ("peer", "forwarded", "proxies", "expected"),
    [
        ("ipv4:192.0.2.9:5000", "198.51.100.1", 0, "192.0.2.9"),
        ("ipv4:192.0.2.9:5000", "198.51.100.1, 198.51.100.2,198.51.100.3", 2, "198.51.100.2"),
        ("ipv4:192.0.2.9:5000", "198.51.100.1:443", 2, "198.51.100.1"),
        ("ipv4:192.0.2.9:5000", "nonsense", 1, "192.0.2.9"),
        ("ipv4:192.0.2.9:5000", "2001:db8:1:2:3:4:5:6", 1, "2001:db8:1:2::/64"),
        ("ipv6:%5B2001:db8::7%5D:5000", "", 1, "2001:db8::/64"),
        ("ipv6:[::ffff:192.0.2.9]:5000", "", 0, "192.0.2.9"),
    ],
)
def test_the_address_that_counts(peer, forwarded, proxies, expected):
    assert network_of(Caller(None, "", {"x-forwarded-for": forwarded}, lambda: peer), proxies) == expected
