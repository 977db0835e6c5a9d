"""Connect and gRPC-Web go through the same access, limits, errors and metrics as gRPC."""

import json

import pyqwest
import pytest
from connectrpc.errors import ConnectError
from google.rpc.error_details_pb2 import ErrorInfo, RetryInfo
from prometheus_client import REGISTRY

from tapete.v1 import lobby_pb2, table_pb2, wallet_pb2
from tapete_runtime.auth.tokens import Role
from testkit.harness import eventually, tapete
from tests.table.opened_tables import open_table, plan, table_service
from tests.web.browser import PROTOCOLS, Browser, web_url

SIGN_IN = "/tapete.v1.LobbyService/SignInGuest"


async def failure(work):
    """The code, the reason, and the seconds to wait."""
    with pytest.raises(ConnectError) as failed:
        await work
    details = {detail.type_name: detail.message_bytes for detail in failed.value.details}
    wait = RetryInfo.FromString(details.get("google.rpc.RetryInfo", b"")).retry_delay.ToMilliseconds() / 1000
    return failed.value.code.name, ErrorInfo.FromString(details["google.rpc.ErrorInfo"]).reason, wait


def guest(number):
    return lobby_pb2.SignInGuestRequest(device_secret=f"a device's secret {number}")


async def lone_seat(system, protocol="connect-json"):
    planned = plan(bots=3)
    await open_table(system, planned)
    token = system.tokens.issue(Role.PLAYER, planned.seats[0].player_id, 60)
    watch = table_pb2.WatchRequest(attach=table_pb2.Attach(table_id=planned.table_id))
    return Browser(web_url(system), protocol, token), watch


@pytest.mark.parametrize("protocol", PROTOCOLS)
async def test_a_seat_acts_and_hears_of_it(sqlite_store, protocol):
    async with table_service(sqlite_store) as system:
        browser, watch = await lone_seat(system, protocol)
        updates = browser.call(watch)
        assert (await anext(updates)).update.phase == table_pb2.PHASE_GATHERING
        ready = table_pb2.Action(ready=table_pb2.Ready())
        answer = (
            await browser.call(table_pb2.MoveRequest(table_id=watch.attach.table_id, action=ready))
        ).answer
        update = (await anext(updates)).update
        assert (update.seq, update.receipt) == (answer.seq, answer.receipt)
        await updates.aclose()


async def test_refusals_carry_their_reason_and_are_counted(sqlite_store):
    def counted():
        return (
            REGISTRY.get_sample_value("tapete_calls_total", {"method": "Void", "code": "PERMISSION_DENIED"})
            or 0
        )

    async with table_service(sqlite_store) as system:
        before = counted()
        for protocol in PROTOCOLS:
            player = Browser(web_url(system), protocol, system.tokens.issue(Role.PLAYER, "ana", 60))
            nobody = Browser(web_url(system), protocol)
            nowhere = table_pb2.WatchRequest(attach=table_pb2.Attach(table_id="nowhere"))
            assert await failure(nobody.call(table_pb2.ListKeysRequest())) == (
                "UNAUTHENTICATED",
                "TOKEN_MISSING",
                0,
            )
            assert await failure(player.call(table_pb2.VoidRequest())) == (
                "PERMISSION_DENIED",
                "WRONG_ROLE",
                0,
            )
            assert await failure(anext(player.call(nowhere))) == ("NOT_FOUND", "UNKNOWN_TABLE", 0)
            assert await failure(anext(player.call(table_pb2.PlayRequest()))) == (
                "UNIMPLEMENTED",
                "NEEDS_GRPC",
                0,
            )
        assert counted() - before == len(PROTOCOLS)


async def test_both_ports_share_a_players_streams_and_one_ends_when_its_browser_goes(sqlite_store):
    async with tapete(sqlite_store, services=["wallet"], limits={"streams_per_player": 1}) as system:
        client, watch = system.client(Role.PLAYER), wallet_pb2.WatchBalanceRequest()
        over_grpc = client.wallet.WatchBalance(watch, metadata=client.metadata)
        await over_grpc.read()
        for protocol in PROTOCOLS:
            refused = await failure(anext(Browser(web_url(system), protocol, client.token).call(watch)))
            assert refused == ("RESOURCE_EXHAUSTED", "RATE_LIMITED", 1)
        over_grpc.cancel()

        async def opens_and_goes():
            stream = Browser(web_url(system), token=client.token).call(watch)
            try:
                return await anext(stream) is not None
            except ConnectError:
                return False
            finally:
                await stream.aclose()

        await eventually(opens_and_goes)
        await eventually(opens_and_goes)


async def test_a_stream_is_told_to_call_again_when_the_server_stops(sqlite_store):
    async with table_service(sqlite_store) as system:
        browser, watch = await lone_seat(system)
        updates = browser.call(watch)
        await anext(updates)
    code, _, wait = await failure(anext(updates))
    assert code == "UNAVAILABLE"
    assert wait > 0


@pytest.mark.parametrize("proxies", [0, 1])
async def test_guests_are_counted_by_the_browsers_own_address(sqlite_store, proxies):
    async with tapete(sqlite_store, limits={"guests_per_hour": 1, "trusted_proxies": proxies}) as system:
        await system.guest()
        browser = Browser(web_url(system))
        assert (await failure(browser.call(guest(1))))[1] == "RATE_LIMITED"
        browser.headers["x-forwarded-for"] = "203.0.113.9"
        if proxies:
            assert (await browser.call(guest(2))).session.token
        assert (await failure(browser.call(guest(3))))[1] == "RATE_LIMITED"


async def test_bad_requests_get_an_error_and_the_port_goes_on(sqlite_store):
    async with tapete(sqlite_store) as system:

        async def post(body, kind="application/json", path=SIGN_IN):
            return await pyqwest.Client().post(web_url(system, path), {"content-type": kind}, body)

        for body in (
            b"{",
            b"\xff",
            b'{"deviceSecret": 7}',
            b"[" * 5000,
            b'{"deviceSecret": "\\ud800"}',
            b"7",
        ):
            assert (await post(body)).json()[
                "message"
            ] == "The request is not a tapete.v1.SignInGuestRequest."
        assert (await post(b"\xff", "application/proto")).json()["code"] == "invalid_argument"
        assert (await post(b"{}", "text/plain")).status == 415
        assert (await post(b"{}", path="/tapete.v1.LobbyService/Nothing")).status == 404
        assert (await post(b"", "application/grpc")).headers["grpc-status"] != "0"
        known = await post(json.dumps({"device_secret": "s" * 16, "fromTheFuture": 1}).encode())
        assert known.json()["session"]["token"]
