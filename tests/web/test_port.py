import asyncio
import socket
import subprocess
import sys

import pyqwest
import pytest

from tapete.v1 import wallet_pb2
from tapete_runtime.auth.tokens import Role
from tapete_runtime.config.errors import SetupError
from testkit.harness import tapete
from testkit.servers import free_port, listens
from tests.web.browser import Browser, web_url
from tests.web.certificates import self_signed

BALANCE = "/tapete.v1.WalletService/GetBalance"


def wallet(sqlite_store, **settings):
    return tapete(sqlite_store, services=["wallet"], **settings)


async def preflight(system, origin):
    asked = {
        "origin": origin,
        "access-control-request-method": "POST",
        "access-control-request-headers": "authorization,content-type,x-grpc-web",
    }
    return (await pyqwest.Client().execute("OPTIONS", web_url(system, BALANCE), asked)).headers


async def test_only_listed_origins_may_call(sqlite_store):
    async with wallet(sqlite_store, web={"origins": ["https://app.example"]}) as system:
        allowed = await preflight(system, "https://app.example")
        assert allowed["access-control-allow-origin"] == "https://app.example"
        assert "authorization" in allowed["access-control-allow-headers"]
        assert "access-control-allow-origin" not in await preflight(system, "https://other.example")


async def test_the_port_is_the_grpc_port_plus_100_and_is_freed(sqlite_store):
    port = next(port for port in iter(free_port, None) if not listens(port + 100))
    async with wallet(sqlite_store, port=port) as system:
        assert system.server.web_port == port + 100
        assert (await preflight(system, "https://any.example"))["access-control-allow-origin"] == "*"
    assert not listens(port + 100)


async def test_a_chosen_port_that_is_taken_stops_the_start(sqlite_store):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(SetupError, match=r"web\.port"):
        async with wallet(sqlite_store, web={"port": taken.getsockname()[1]}):
            pass


async def test_a_request_that_never_ends_does_not_hold_up_a_stop(sqlite_store):
    async with wallet(sqlite_store) as system:
        reader, writer = await asyncio.open_connection("127.0.0.1", system.server.web_port)
        head = "host: x\r\ncontent-type: application/json\r\ncontent-length: 9\r\nexpect: 100-continue"
        writer.write(f"POST {BALANCE} HTTP/1.1\r\n{head}\r\n\r\n".encode())
        assert b"100 Continue" in await reader.readuntil(b"\r\n\r\n")
    assert await reader.read() == b""
    writer.close()


async def test_it_speaks_tls_when_the_grpc_port_does(sqlite_store, tmp_path):
    tls = self_signed(tmp_path)
    async with (
        wallet(sqlite_store, tls=tls) as system,
        pyqwest.HTTPTransport(tls_ca_cert=tls["certificate"].read_bytes()) as transport,
    ):
        url, token = (
            f"https://localhost:{system.server.web_port}",
            system.tokens.issue(Role.PLAYER, "ana", 60),
        )
        browser = Browser(url, token=token, http_client=pyqwest.Client(transport))
        assert (await browser.call(wallet_pb2.ListStatementRequest())).lines == []


def test_start_up_does_not_load_the_http_server():
    check = "import sys, tapete_runtime.serving; sys.exit(bool({'uvicorn', 'connectrpc'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
