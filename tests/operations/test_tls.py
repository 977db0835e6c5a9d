"""TLS to clients and between services, with certificates made here."""

import asyncio
import json
import ssl
from contextlib import AsyncExitStack

import grpc
import pytest
import trustme
from typer.testing import CliRunner

from tapete_cli.main import app
from tapete_cli.wiring import service
from tapete_client import Addresses, TapeteError
from tapete_runtime.auth.key_file import create_keys
from tapete_runtime.config.errors import SetupError
from tapete_runtime.config.settings import SERVICES, Settings
from tapete_runtime.serving import running
from testkit.harness import Clients, played, settled, tapete
from testkit.processes import command, environment
from testkit.servers import free_port

NAME = "tapete.test"


@pytest.fixture
def tls(tmp_path):
    """The certificate has a name and no address, as where replicas' addresses are not known beforehand."""
    authority = trustme.CA()
    issued = authority.issue_cert(NAME)
    blobs = {
        "authority": authority.cert_pem,
        "certificate": issued.cert_chain_pems[0],
        "key": issued.private_key_pem,
    }
    for name, blob in blobs.items():
        blob.write_to_path(tmp_path / name)
    return {name: tmp_path / name for name in blobs} | {"server_name": NAME}


def trusting(tls):
    return {"tls": grpc.ssl_channel_credentials(tls["authority"].read_bytes()), "server_name": NAME}


@pytest.mark.parametrize("store", ["postgresql"], indirect=True)
async def test_services_and_table_replicas_call_each_other_over_tls(store, tls, tmp_path):
    create_keys(tmp_path / "keys.json")
    chosen, ports = (
        store | {"tls": tls, "keys": tmp_path / "keys.json"},
        {name: free_port() for name in SERVICES},
    )
    async with tapete(chosen):  # it migrates
        addresses = {name: f"127.0.0.1:{port}" for name, port in ports.items()}
    chosen |= {f"{name}_address": address for name, address in addresses.items()}

    async with AsyncExitStack() as stack:
        for name, port in (*ports.items(), ("table", 0)):
            settings = Settings(**chosen | {"port": port, "metrics_port": 0, "web": {"port": 0}})
            server = await stack.enter_async_context(running(settings, [service(name)], embedded=False))
        # Half the players at each replica: whichever hosts the match, the other forwards to it.
        first = Clients(Addresses(**addresses), server.tokens, stack)
        second = Clients(Addresses(**addresses | {"table": server.address}), server.tokens, stack)
        players = [*await first.guests(2, **trusting(tls)), *await second.guests(2, **trusting(tls))]
        await played(players, "cinquillo", 100)
        assert sum(await settled(players)) == 40_000 - 28  # 5% and 2% of the pot


async def test_the_ports_speak_only_tls_and_commands_check_the_certificate(embedded, tls):
    async with tapete(embedded, tls=tls) as system:
        await system.guest(**trusting(tls))
        strangers = grpc.ssl_channel_credentials(trustme.CA().cert_pem.bytes())
        for wrong in ({}, trusting(tls) | {"tls": strangers}, trusting(tls) | {"server_name": "other.test"}):
            with pytest.raises(TapeteError) as refused:
                await system.guest(patience=0, **wrong)
            assert refused.value.reason == "UNAVAILABLE"

        calling = {"address": system.address, "tls.authority": tls["authority"], "tls.server_name": NAME}
        assert (
            await asyncio.to_thread(command, "admin", "tables", settings=calling | embedded)
        ).returncode == 0

        context = ssl.create_default_context(cafile=tls["authority"])
        reader, writer = await asyncio.open_connection(
            "127.0.0.1", system.server.web_port, ssl=context, server_hostname=NAME
        )
        writer.write(
            b"POST /tapete.v1.LobbyService/ListGames HTTP/1.1\r\n"
            b"host: tapete.test\r\ncontent-type: application/json\r\ncontent-length: 2\r\n\r\n{}"
        )
        assert await reader.readline() == b"HTTP/1.1 401 Unauthorized\r\n"
        writer.close()


async def test_commands_call_the_socket_and_never_drop_tls(embedded, tls):
    def admin(line, address, **more):
        chosen = {
            "data": embedded["data"],
            "tls.authority": tls["authority"],
            "tls.server_name": NAME,
            **more,
        }
        arguments = ["admin", *line.split(), "--address", address]
        return asyncio.to_thread(CliRunner().invoke, app, arguments, env=environment(chosen))

    async with tapete(embedded, tls=tls) as system:
        secure = system.socket_address
        assert (await admin("pause brisca --why=test", secure)).exit_code == 0
        assert [each["target"] for each in json.loads((await admin("changes --json", secure)).stdout)] == [
            "brisca"
        ]
        for refused, sentence in (
            (admin("tables", secure.replace("wss:", "ws:")), "every one with wss://"),
            (admin("tables", secure, **{"tls.authority": tls["key"]}), "has no certificate"),
            (admin("health", secure), "Health is served over gRPC alone"),
        ):
            assert sentence in str((await refused).exception)


async def test_a_key_that_is_not_the_certificates_stops_the_start(embedded, tls):
    trustme.CA().issue_cert(NAME).private_key_pem.write_to_path(tls["key"])
    with pytest.raises(SetupError, match="TLS key does not fit"):
        async with tapete(embedded, tls=tls):
            pass
