"""Whatever is opened and not used ends, and keeps nobody else out meanwhile."""

import asyncio
import contextlib
import resource
import socket
import sys

import grpc
import pyqwest
import pytest

from tapete.v1 import wallet_pb2
from tapete_client import TapeteError
from tapete_runtime.auth.tokens import Role
from tapete_runtime.rpc import ports
from tapete_runtime.web import connections as web_connections
from tapete_wallet.api import WalletApi
from testkit.harness import eventually, tapete
from testkit.processes import deployed
from testkit.servers import free_port
from tests.web.browser import Browser, web_url
from tests.web.certificates import self_signed

WALLET = "/tapete.v1.WalletService/"
HEAD = f"POST {WALLET}GetBalance HTTP/1.1\r\nhost: x\r\ncontent-type: application/json\r\n".encode()
WHOLE = HEAD + b"content-length: 2\r\n\r\n{}"
HTTP2 = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + bytes([0, 0, 0, 4, 0, 0, 0, 0, 0])  # with empty settings


@pytest.fixture
async def system(sqlite_store, impatient, monkeypatch):
    monkeypatch.setattr(ports, "HANDSHAKE_SECONDS", 0.5)
    async with tapete(sqlite_store, services=["wallet", "table"]) as system:
        yield system


def ports_of(system):
    server = system.server
    return {"web": server.web_port, "metrics": server.metrics_port, "grpc": int(server.address.split(":")[1])}


async def is_closed_after(port, sent):
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(sent)
    with contextlib.closing(writer), contextlib.suppress(ConnectionError):
        await asyncio.wait_for(reader.read(), 15)
    return True


async def test_silent_and_half_sent_connections_are_closed_on_every_port(system):
    half_sent = {
        "web": [b"", HEAD, WHOLE[:-1], WHOLE + b"PO", WHOLE + WHOLE[:-1]],
        "metrics": [b"", b"GET /metrics HT"],
        "grpc": [b"", HTTP2[:10], HTTP2],
    }
    cases = [(ports_of(system)[name], sent) for name, sends in half_sent.items() for sent in sends]
    assert all(await asyncio.gather(*(is_closed_after(*case) for case in cases)))


async def test_half_a_tls_handshake_is_closed(sqlite_store, impatient, monkeypatch, tmp_path):
    monkeypatch.setattr(ports, "HANDSHAKE_SECONDS", 0.5)
    async with tapete(sqlite_store, services=["wallet"], tls=self_signed(tmp_path)) as system:
        cases = [
            (ports_of(system)[name], sent) for name in ("web", "grpc") for sent in (b"", b"\x16\x03\x01")
        ]
        assert all(await asyncio.gather(*(is_closed_after(*case) for case in cases)))


async def test_a_byte_now_and_then_does_not_keep_a_request_open(system):
    reader, writer = await asyncio.open_connection("127.0.0.1", system.server.web_port)
    writer.write(HEAD + b"x-slow: ")
    await eventually(lambda: reader.at_eof() or writer.is_closing() or writer.write(b"x"), 15)
    writer.close()


async def test_a_used_connection_outlasts_an_unused_one_and_a_gateways_idle_time(system):
    reader, writer = await asyncio.open_connection("127.0.0.1", system.server.web_port)
    for _ in range(2):
        writer.write(WHOLE)
        assert b"401 Unauthorized" in await reader.readuntil(b"\r\n0\r\n\r\n")
        assert await is_closed_after(system.server.web_port, b"")
    writer.close()
    assert web_connections.IDLE_SECONDS > 90


async def test_a_used_grpc_connection_outlasts_an_unused_one(system):
    async with grpc.aio.insecure_channel(system.address) as channel:
        await channel.unary_unary(WALLET + "GetBalance")(b"", metadata=system.client(Role.PLAYER).metadata)
        for _ in range(2):
            assert await is_closed_after(ports_of(system)["grpc"], HTTP2)
        assert channel.get_state() is grpc.ChannelConnectivity.READY


@pytest.mark.parametrize(
    "path",
    [
        WALLET + "GetBalance",
        WALLET + "WatchBalance",
        "/tapete.v1.TableService/Play",
        "/grpc.health.v1.Health/Check",
        "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo",
    ],
)
async def test_a_call_whose_request_never_comes_ends(system, path):
    async with grpc.aio.insecure_channel(system.address) as channel:
        call = channel.stream_stream(path)(metadata=system.client(Role.PLAYER).metadata)
        with pytest.raises(grpc.aio.AioRpcError) as ended:
            await call.read()
    error = TapeteError.of(ended.value)
    assert (error.reason, error.is_passing) == ("REQUEST_TOO_LATE", True)


@pytest.fixture
def endless(monkeypatch):
    """WatchBalance sends as much as it can. Gives the list of its streams that have ended."""
    ended = []

    async def watch_balance(self, request, caller):
        try:
            while True:
                yield bytes(60_000)
                await asyncio.sleep(0)
        finally:
            ended.append(caller.id)

    watch_balance.roles = WalletApi.watch_balance.roles
    monkeypatch.setattr(WalletApi, "watch_balance", watch_balance)
    return ended


async def test_a_grpc_stream_that_is_not_read_ends(endless, system):
    async with grpc.aio.insecure_channel(system.address) as channel:
        call = channel.unary_stream(WALLET + "WatchBalance")(
            b"", metadata=system.client(Role.PLAYER).metadata
        )
        await eventually(lambda: endless)
        budget = system.server.dispatcher.budgets.players["test"]
        assert budget.streams == 1  # gRPC still holds its unread messages
        with pytest.raises(grpc.aio.AioRpcError) as ended:
            [each async for each in call]
    assert TapeteError.of(ended.value).reason == "TOO_SLOW"
    await eventually(lambda: budget.streams == 0)


def is_gone(connection):
    try:
        connection.send(b"x")
    except ConnectionError:
        return True
    return False


async def test_a_web_stream_that_is_not_read_ends(endless, system):
    token = system.tokens.issue(Role.PLAYER, "ana", 60)
    head = f"host: x\r\nauthorization: Bearer {token}\r\ncontent-type: application/connect+proto"
    with socket.create_connection(("127.0.0.1", system.server.web_port)) as stalled:
        request = f"POST {WALLET}WatchBalance HTTP/1.1\r\n{head}\r\ncontent-length: 5\r\n\r\n"
        stalled.sendall(request.encode() + bytes(5))
        await eventually(lambda: endless)
        await eventually(lambda: is_gone(stalled))
    assert (
        await Browser(web_url(system), token=token).call(wallet_pb2.GetBalanceRequest())
    ).balance.held == 0


async def test_1100_silent_connections_to_a_server_with_1024_files_keep_nobody_out(tmp_path):
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    limited = "import resource, runpy; resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 1024));"
    program = [sys.executable, "-c", limited + "runpy.run_module('tapete_cli', run_name='__main__')"]
    web, metrics = free_port(), free_port()
    settings = {"data": tmp_path / "data", "web": {"port": web}, "metrics_port": metrics}
    async with deployed(tmp_path, settings, 0, program) as system:
        (server,) = system.deployment.all
        for port in (web, metrics, server.port):
            with contextlib.ExitStack() as silent:
                for _ in range(1100):
                    silent.enter_context(socket.create_connection(("127.0.0.1", port)))
                async with pyqwest.HTTPTransport() as transport:
                    http, token = pyqwest.Client(transport), system.tokens.issue(Role.PLAYER, "ana", 60)
                    browser = Browser(f"http://127.0.0.1:{web}", token=token, http_client=http)
                    await asyncio.wait_for(browser.call(wallet_pb2.GetBalanceRequest()), 15)
                    assert (await http.get(f"http://127.0.0.1:{metrics}/metrics")).status == 200
                assert (await (await system.guest(patience=15)).balance()).available == 10_000
        assert "Too many open files" not in server.log.read_text()
