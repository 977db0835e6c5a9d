"""Connecting to NATS, and the stream's replicas."""

import asyncio
import signal
import ssl
import uuid
from contextlib import asynccontextmanager, suppress
from functools import partial
from urllib.parse import quote

import nats
import pytest
import trustme
from nats.aio.client import Client

from tapete.v1.events_pb2 import Delivery, DeliveryReceipt
from tapete_rpc.errors import TapeteError
from tapete_runtime.config.errors import SetupError
from tapete_runtime.config.settings import Settings, Tls
from tapete_runtime.events import nats_bus
from tapete_runtime.events.nats_bus import NatsBus
from tapete_runtime.events.nats_servers import NatsServers
from testkit.harness import eventually
from testkit.replicated import NatsCluster
from testkit.servers import Nats, free_port

PASSWORD = "p@ss/w,o:r#d?[ é"


@asynccontextmanager
async def running_bus(url, namespace="tapete", **options):
    """Gives a function that returns once a delivery has gone there, and its receipt back."""
    receipts, bus = [], NatsBus(Settings(nats_url=url).nats_url, namespace, **options)

    async def take(delivery):
        return DeliveryReceipt(producer="wallet", done=[delivery.producer])

    async def has_gone_round(name):
        with suppress(TapeteError):
            await bus.send(Delivery(producer=name, consumer="wallet"))
        return any(name in receipt.done for receipt in receipts)

    async def go_round():
        await eventually(lambda: bus.is_up)
        await eventually(partial(has_gone_round, uuid.uuid4().hex), 60)

    bus.attach("wallet", take, receipts.append, None)
    running = asyncio.create_task(bus.run())
    try:
        yield go_round
    finally:
        running.cancel()
        await asyncio.wait([running])


async def test_a_password_may_have_any_character_and_a_list_a_dead_server():
    with Nats(["--user", "ana", "--pass", PASSWORD]) as server:
        for written in (PASSWORD, quote(PASSWORD, safe="")):
            places = f"127.0.0.1:{free_port()}", server.address
            async with running_bus(", ".join(f"nats://ana:{written}@{each}" for each in places)) as go_round:
                await go_round()


@pytest.mark.parametrize(
    "url", ["nats://", "nats://ana:hunter2@", "nats://ana:hunter2@bus:x", "nats://bus:70000"]
)
def test_a_url_with_no_host_or_a_wrong_port_is_refused(url):
    with pytest.raises(SetupError, match="nats_url is wrong"):
        NatsServers(url)


@pytest.fixture
def certified(tmp_path):
    """The options of a server that speaks TLS, and the settings that trust it."""
    authority, pem = trustme.CA(), tmp_path / "nats.pem"
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    return ["--tls", "--tlscert", pem, "--tlskey", pem], Tls(authority=tmp_path / "authority.pem")


async def test_a_silent_node_is_left_without_the_30_s_of_a_farewell_in_tls(certified, monkeypatch):
    monkeypatch.setitem(nats_bus._SILENT_NODE, "ping_interval", 0.2)
    options, tls = certified
    with Nats(options) as first, Nats(options) as second:
        second.process.send_signal(signal.SIGSTOP)
        async with running_bus(f"{first.url},{second.url}", tls=tls) as go_round:
            await go_round()
            first.process.send_signal(signal.SIGSTOP)
            second.process.send_signal(signal.SIGCONT)
            await asyncio.wait_for(go_round(), 25)


async def test_the_authority_is_trusted_and_does_not_itself_demand_tls(certified, server_urls):
    (options, tls), errors = certified, []

    async def note(error):
        errors.append(error)

    with Nats(options) as server:
        for url in (f"tls://{server.address}", server.url, server_urls[1]):
            await NatsServers(url, tls).connect(client := Client(), allow_reconnect=False)
            await client.close()
        with pytest.raises(ssl.SSLCertVerificationError):
            await NatsServers(server.url).connect(Client(), allow_reconnect=False, error_cb=note)


async def test_on_a_cluster_the_stream_is_raised_to_three_replicas_and_outlasts_its_leader():
    with NatsCluster() as cluster:
        async with await nats.connect(cluster.url.split(",")) as client:
            jetstream = client.jetstream()

            async def replicas(name):
                """Of the stream and of its consumer, that are up to date."""
                found = await jetstream.stream_info(name), await jetstream.consumer_info(name, "wallet")
                return [1 + sum(peer.current for peer in each.cluster.replicas or ()) for each in found]

            async def has_three():
                return await replicas("tapete") == [3, 3]

            async with running_bus(cluster.url, replicas=1) as go_round:
                await go_round()
                assert await replicas("tapete") == [1, 1]
            async with running_bus(cluster.url, "five", replicas=5) as go_round:
                await go_round()  # on what there is
            async with running_bus(cluster.url) as go_round:
                await go_round()
                await eventually(has_three)
                leader = (await jetstream.stream_info("tapete")).cluster.leader
                cluster.nodes[int(leader[-1])].stop()
                await go_round()
