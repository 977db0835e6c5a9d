"""The compose file, read by compose and then run as plain processes behind the real gateway and Prometheus."""

import asyncio
import json
import re
import ssl
from contextlib import AsyncExitStack
from urllib.parse import urlencode

import grpc
import psycopg

from tapete.v1.jackpot_pb2 import ListPoolsRequest
from tapete.v1.lobby_admin_pb2 import ListLaunchChecksRequest
from tapete.v1.table_pb2 import ListKeysRequest
from tapete.v1.wallet_pb2 import WatchBalanceRequest
from tapete_audit import audit
from tapete_cli.admin.operator_command import lobby_admin
from tapete_runtime.auth.keys import Keys
from tapete_runtime.auth.tokens import Role, Tokens
from tapete_runtime.config.settings import SERVICES
from testkit.harness import GRPC, SOCKET, TRANSPORTS, Clients, eventually, refusal, settled
from tests.browser.served import check_serves_the_client
from tests.deploy.files import alerts, compose_services, dashboard_queries
from tests.deploy.stack import PORTS, compose_up
from tests.docs.pages import page
from tests.operations.load import Crowd, logs_in
from tests.web.browser import PROTOCOLS, Browser
from tests.web.certificates import self_signed

GUESTS = 12
SETTINGS = f"[clocks]\npercent = 50\n[limits]\nguests_per_hour = {GUESTS}\n"


def test_images_have_exact_versions_and_only_loopback_is_published():
    services = compose_services()
    for name, service in services.items():
        assert re.fullmatch(r"tapete:local|[a-z/]+:v?\d+\.\d+[\w.-]*", service["image"]), name
        assert all(port["host_ip"] == "127.0.0.1" for port in service.get("ports", [])), name
        assert not any("docker.sock" in volume["source"] for volume in service.get("volumes", [])), name
    assert {name for name, service in services.items() if "stores" in service.get("networks", {})} == {
        *SERVICES,
        *("postgres", "nats", "migrate", "admin"),
    }
    assert (
        "--entryPoints.players.transport.respondingTimeouts.readTimeout=0" in services["gateway"]["command"]
    )


def test_a_container_that_keeps_running_has_no_secrets_but_its_own():
    for name, service in compose_services().items():
        held = {each["source"] for each in service.get("volumes", []) if each["source"].endswith("-secrets")}
        if service.get("restart"):
            assert held <= {f"{name}-secrets"}, name


async def test_the_deployment_plays_is_watched_and_restarts_under_load(tmp_path):
    """One test, because starting it all is what takes the time."""
    async with AsyncExitStack() as ending:
        stack = ending.enter_context(compose_up(tmp_path, SETTINGS))
        keys = Keys(stack.volume("tapete-secrets") / "keys.json")
        gateway = stack.resolve("gateway", PORTS["gateway"])
        system = Clients(gateway, Tokens(keys), ending, f"ws://{gateway}")
        players = [await system.guest(patience=120, transport=each) for each in TRANSPORTS * (GUESTS // 2)]

        await browsers_call_the_same_port(system, players[0])
        check_serves_the_client(f"ws://{gateway}")
        guests_are_counted_by_their_own_address(stack)
        assert (await refusal(system.guest(patience=0, transport=SOCKET)))[1] == "RATE_LIMITED"
        async with Crowd(players, pause=0.05) as crowd:
            await crowd.made_moves(GUESTS)
            await eventually(lambda: calls_reach_each_table_replica(stack, players[0]))
            first, second = stack.replicas("table")
            for batch in ([first, stack["wallet"]], [second, stack["lobby"], stack["jackpot"]]):
                await asyncio.gather(*(asyncio.to_thread(container.restart) for container in batch))
                await crowd.made_moves(GUESTS)
            while not matches_handed_over(stack):  # by chance, each match was on the other replica
                await asyncio.to_thread(first.restart)
        await settled(players)

        no_move_or_turn_was_lost(crowd, await system.export(tmp_path / "export"), keys)
        await eventually(lambda: services_that_logged(stack, crowd.tables[0].id) == set(SERVICES))
        await every_query_has_its_metrics(stack, players)
        for name in ("table", "gateway", "prometheus", "nats"):
            stack[name].check_health()
        operators_reach_each_service_through_the_gateway(stack, system)
        stack["secrets"].run()
        stack["migrate"].run()
        assert not keys.reload()
        await nats_needs_its_password(stack)
        await each_service_has_its_own_key_and_role(stack, system)
        await the_gateway_speaks_tls_as_the_docs_say(stack, system, players[0], tmp_path)


async def nats_needs_its_password(stack):
    reader, writer = await asyncio.open_connection(stack["nats"].address, PORTS["nats"])
    writer.write(b"CONNECT {}\r\nPING\r\n")
    assert b"Authorization Violation" in await reader.read()
    writer.close()


async def each_service_has_its_own_key_and_role(stack, system):
    for service in SERVICES:
        own = stack.volume(f"{service}-secrets")
        assert Keys(own / "keys.json").file.holder == service
        with psycopg.connect((own / "database-url").read_text()) as connection:
            assert connection.info.user == f"tapete_{service}"
    operator = system.operator()
    checks = (await operator.call(lobby_admin(operator).ListLaunchChecks, ListLaunchChecksRequest())).checks
    assert [each.ok for each in checks if each.code == "keys_are_shared"] == [True]


async def browsers_call_the_same_port(system, player):
    for protocol in PROTOCOLS:
        browser = Browser(f"http://{system.address}", protocol, player.token)
        assert len((await browser.call(ListPoolsRequest(game="bingo90"))).pools) == 3
        assert (await anext(browser.call(WatchBalanceRequest()))).balance.available == 10_000


def guests_are_counted_by_their_own_address(stack):
    """The SDK's guests have used up the hour's allowance of 127.0.0.1."""

    def sign_in(source):
        body, kind = (
            json.dumps({"deviceSecret": f"a device at {source}"}),
            {"content-type": "application/json"},
        )
        return stack["gateway"].ask("POST", "/tapete.v1.LobbyService/SignInGuest", body, kind, source)[0]

    assert (sign_in("127.0.0.1"), sign_in("127.0.0.2")) == (429, 200)


async def calls_reach_each_table_replica(stack, player):
    """ListKeys is never passed on, so only the gateway can have spread it."""
    await player.call(player.table.ListKeys, ListKeysRequest())
    await asyncio.sleep(0.1)
    return len(_query(stack, 'tapete_calls_total{method="ListKeys"} > 0')) == 2


def no_move_or_turn_was_lost(crowd, export, keys):
    logs = logs_in(export)
    for table in crowd.tables:
        log = logs[table.id]
        assert {seq: log[seq]["data"] for seq in table.confirmed} == table.confirmed
        assert {entry["kind"] for entry in log.values()} == {"open", "ready", "start", "move", "end"}
    assert audit(export, keys.public).findings == []


def matches_handed_over(stack):
    return sum(line.get("matches", 0) for _, line in _log_lines(stack) if line["event"] == "took shards")


def services_that_logged(stack, table):
    return {service for service, line in _log_lines(stack) if line.get("table_id") == table}


def _log_lines(stack):
    for container in stack.replicas(*SERVICES):
        for line in container.log.read_text().splitlines():
            yield container.name, json.loads(line)


async def every_query_has_its_metrics(stack, players):
    """Some series begin again with a replica's first match, so play goes on until every panel has a line."""
    panels = [query.replace("$__rate_interval", "1m") for query in dashboard_queries()]
    named = {name for alert in alerts() for name in re.findall(r"\btapete_\w+", alert["expr"])}
    missing = [
        *panels,
        *(name for name in named if not re.search("_witness_|_webhook_", name)),
    ]  # none is set
    async with Crowd(players[:4], pause=0) as crowd:
        for _ in range(60):
            await crowd.made_moves(20)
            if not (missing := [query for query in missing if not _query(stack, query)]):
                break
            await asyncio.sleep(0.3)
    assert missing == []
    (group,) = json.loads(stack["prometheus"].ask("GET", "/api/v1/rules")[1])["data"]["groups"]
    assert {rule["name"]: (rule["health"], rule["state"] == "firing") for rule in group["rules"]} == {
        alert["alert"]: ("ok", False) for alert in alerts()
    }


def operators_reach_each_service_through_the_gateway(stack, system):
    assert stack["gateway"].ask("GET", "/log/checkpoint")[1].startswith(b"tapete/")
    no_token = stack["gateway"].ask(
        "POST", "/tapete.v1.PublicLogService/GetProof", b"{}", {"content-type": "application/json"}
    )
    assert no_token[0] == 401
    gateway = f"--address={system.address}"
    stack["admin"].run("set-pool", "bingo90", "100", "--start=5000", "--why=a feast day", gateway)
    change, split = json.loads(stack["admin"].run("changes", "--json", gateway))
    assert split["action"] == "rotate keys"
    assert (change["service"], change["who"], change["why"]) == ("jackpot", "ana", "a feast day")


async def the_gateway_speaks_tls_as_the_docs_say(stack, system, player, folder):
    gateway, tls, docs = stack["gateway"], self_signed(folder), page("deploying.md")
    added = re.search(r"```yaml\n(tls:.*?)```", docs, re.DOTALL)[1]
    with (stack.files / "compose/routes.yml").open("a") as routes:
        routes.write(
            added.replace("/deploy/cert.pem", str(tls["certificate"])).replace(
                "/deploy/key.pem", str(tls["key"])
            )
        )
    stack.services["gateway"]["command"].append(re.search(r"`(--entryPoints\S+tls=true)`", docs)[1])
    gateway.kill()
    gateway.launch()
    system.socket_address = f"wss://{system.address}"
    trust = {
        SOCKET: ssl.create_default_context(cafile=tls["certificate"]),
        GRPC: grpc.ssl_channel_credentials(tls["certificate"].read_bytes()),
    }
    for transport, trusting in trust.items():
        client = system.client(
            Role.PLAYER, player.player_id, transport, tls=trusting, server_name="localhost"
        )
        assert await client.balance() == await anext(client.balances())


def _query(stack, query):
    status, body = stack["prometheus"].ask("GET", f"/api/v1/query?{urlencode({'query': query})}")
    assert status == 200, body
    return json.loads(body)["data"]["result"]
