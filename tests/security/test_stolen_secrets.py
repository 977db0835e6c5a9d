"""Each service's secrets in turn, and what a thief cannot do with them. docs/security.md says the same in words."""

import json
import time
import uuid

import jwt
import nats
import psycopg
import pytest
import pytest_asyncio
from prometheus_client import REGISTRY

from tapete.v1 import events_pb2 as events
from tapete.v1.wallet_pb2 import GetBalanceRequest, HoldRequest
from tapete_audit import audit
from tapete_cli.options import connected
from tapete_client import Client, prove, verify
from tapete_log.signing import Signer
from tapete_rpc.channels import bearer
from tapete_runtime.auth.key_file import read_key_file, service_file
from tapete_runtime.auth.keys import Keys
from tapete_runtime.auth.tokens import Role, Tokens
from tapete_runtime.config.settings import SERVICES
from tapete_runtime.db.schema import outbox
from tapete_runtime.events.outbox import outbox_rows
from tapete_runtime.events.senders import PRODUCERS, Senders
from tapete_runtime.operations_api import OperationsApi
from tapete_runtime.rpc.dispatcher import methods_of
from tapete_runtime.serving import _OPERATIONS
from testkit.export_writer import write_part
from testkit.harness import eventually, played, refusal, settled
from tests.money import ended, event_of
from tests.operations.test_roles import OPEN_TO, is_admitted
from tests.security.split_deployment import prepared, serving_apart, settings_of

pytestmark = pytest.mark.asyncio(loop_scope="module")
each_service = pytest.mark.parametrize("thief", SERVICES)

ANY_SERVICE = "ListBars CheckStaffToken " + " ".join(
    names for roles, names in OPEN_TO.items() if {"player", "auditor", "service"} <= set(roles.split())
)
"""With what anyone who has signed in may read."""
MAY_CALL = {
    "lobby": """
        Open Abort CheckTables OpenAccount SetBars Hold Release ReadPlayLimits ChangePlayLimits RecordTournament
        GetBalance ListStatement ListDayTotals ListStreaks OpenPools FindChanges ListSettings""",
    "table": "FindLink FindMutes GetLastPeriod GetPeriod GetOutstanding ListSegments",
    "wallet": "GetLastPeriod",
    "jackpot": "GetLastPeriod GetPeriod",
}


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def system(tmp_path_factory, server_urls):
    """With one match played and exported."""
    folder = tmp_path_factory.mktemp("split")
    async with serving_apart(await prepared(folder, server_urls, f"t{uuid.uuid4().hex}")) as system:
        system.players = await system.guests(2)
        system.table, _ = await played(system.players, "brisca", 100)
        system.balances = await settled(system.players)
        system.exported = await system.export(folder / "export")
        system.public = folder / "public-keys.json"
        system.public.write_text(system.tokens.keys.public.document().model_dump_json())
        yield system


def keys_of(thief, system):
    return Keys(service_file(system.settings.keys, thief))


def secrets_in(path):
    return {
        key.secret for each in read_key_file(path).generations for key in each.keys.values() if key.secret
    }


async def test_with_the_least_secrets_a_match_is_played_paid_proved_and_audited(system):
    assert sum(system.balances) < 20_000  # by the rake
    await verify(system.players[0], system.table)
    await prove(system.players[0], system.table)
    report = audit(system.exported, [system.public])
    assert (report.matches, report.findings) == (1, [])


@each_service
async def test_no_file_has_another_services_secret(system, thief):
    own = service_file(system.settings.keys, thief)
    first, split = read_key_file(system.settings.keys).generations
    kept = {first.keys["shared"].secret} if thief == "table" else set()
    assert secrets_in(own) == {split.keys[thief].secret} | kept
    assert not any(each.token_secret for each in read_key_file(own).generations)


@each_service
async def test_it_can_make_no_token_but_its_own_and_only_the_lobby_a_players(system, thief):
    """It tries every secret that it has, and every public key as a secret, under every key's id."""
    keys, taken = keys_of(thief, system), set()
    signing = [(key.signing, "EdDSA") for key in keys.token_keys.values() if key.secret]
    signing += [(key.checking.public_bytes_raw(), "HS256") for key in keys.token_keys.values()]
    callers = [(role, "ana") for role in Role] + [(Role.SERVICE, name) for name in (*SERVICES, "operator")]
    for role, name in callers:
        claims = {"iss": "tapete", "sub": name, "role": role.value, "exp": int(time.time()) + 600}
        for secret, algorithm in (*signing, (None, "none")):
            for key in keys.token_keys:
                token = jwt.encode(claims, secret, algorithm, headers={"kid": key})
                for server in system.servers.values():
                    if server.dispatcher.identify(dict(bearer(token)), lambda: "ipv4:127.0.0.1:1").role:
                        taken.add((role, name))
    assert taken == {(Role.SERVICE, thief)} | ({(Role.PLAYER, "ana")} if thief == "lobby" else set())


@each_service
async def test_its_own_token_opens_only_the_calls_that_it_needs(system, thief):
    token, admitted = Tokens(keys_of(thief, system)).issue(Role.SERVICE, thief, 600), set()
    for name, server in system.servers.items():
        async with Client(server.address, token=token) as client:
            for descriptor, api in (*server.runtimes[name].apis, (_OPERATIONS, OperationsApi)):
                for method in methods_of(descriptor, api):
                    if await is_admitted(client, descriptor.full_name, method.descriptor.name):
                        admitted.add(method.descriptor.name)
    assert admitted - set(ANY_SERVICE.split()) == set(MAY_CALL[thief].split())


async def test_a_token_that_the_lobby_has_sent_is_good_for_no_other_call(system):
    sent = system.servers["lobby"].runtimes["lobby"].service_client.metadata(GetBalanceRequest())
    async with Client(system.address, token=dict(sent)["authorization"].removeprefix("Bearer ")) as client:
        assert (await client.balance(system.players[0].player_id)).available == system.balances[0]
        assert await refusal(client.call(client.wallet.Hold, HoldRequest())) == (
            "PERMISSION_DENIED",
            "WRONG_ROLE",
        )


async def test_a_token_that_a_command_has_sent_is_good_for_no_other_call(system, monkeypatch):
    jackpot, sent = system.servers["jackpot"].dispatcher, []
    identify = jackpot.identify
    monkeypatch.setattr(jackpot, "identify", lambda *call: sent.append(identify(*call)) or sent[-1])
    async with connected(system.settings, "operator") as command:
        await command.pools()
        assert (await command.balance(system.players[0].player_id)).available == system.balances[0]
    (stolen,) = (each.headers["authorization"] for each in sent if each.role is Role.OPERATOR)
    async with Client(system.address, token=stolen.removeprefix("Bearer ")) as thief:
        await thief.pools()
        adjusting = thief.adjust(system.players[0].player_id, 1000, "stolen")
        assert await refusal(adjusting) == ("PERMISSION_DENIED", "WRONG_ROLE")


async def test_a_services_tokens_and_signatures_last_ten_minutes(system):
    sent = system.servers["lobby"].runtimes["lobby"].service_client.metadata(HoldRequest())
    senders_of("table", system).sign(delivery := events.Delivery(producer="table", consumer="wallet"))
    for authorization in (dict(sent)["authorization"], f"Bearer {delivery.token}"):
        assert system.tokens.check(authorization).expires <= time.time() + 600


@each_service
async def test_it_can_sign_only_its_own_part_of_an_export_and_only_the_table_a_seal(system, thief, tmp_path):
    signer = Signer(keys_of(thief, system).token_key(thief).secret)
    for part in ("ledger", "jackpots", "tables"):
        *lines, _ = map(json.loads, (system.exported / f"{part}.jsonl").read_text().splitlines())
        for seal in (line for line in lines if line["type"] == "seal"):
            signed = ["tapete/seal/1", *(seal[name] for name in ("table", "seq", "at", "hash"))]
            seal |= {"key": signer.id, "signature": signer.sign(signed)}
        write_part(tmp_path / f"{part}.jsonl", lines, signer, system.tokens.keys.public)
    found = {(each.code, each.file.rpartition("/")[2]) for each in audit(tmp_path, [system.public]).findings}
    own = {"wallet": "ledger", "jackpot": "jackpots", "table": "tables"}.get(thief)
    expected = {
        ("bad_signature", f"{part}.jsonl") for part in ("ledger", "jackpots", "tables") if part != own
    }
    assert found == expected | (set() if thief == "table" else {("bad_seal", "tables.jsonl")})


@each_service
async def test_its_database_role_reaches_only_its_own_rows(system, thief):
    schemas = {name: f"{system.settings.namespace}_{name}" for name in SERVICES}
    refused = [
        *(f"SELECT 1 FROM {schema}.outbox" for name, schema in schemas.items() if name != thief),
        *(f"DELETE FROM {schema}.changes" for name, schema in schemas.items() if name != thief),
        f"DROP TABLE {schemas[thief]}.outbox",
        f"CREATE TABLE {schemas[thief]}.more (id int)",
        "CREATE SCHEMA more",
        "CREATE ROLE more",
        "SELECT pg_read_file('pg_hba.conf')",
    ]
    with psycopg.connect(settings_of(thief, system.settings).database_url, autocommit=True) as connection:
        connection.execute(f"SELECT 1 FROM {schemas[thief]}.outbox")
        for statement in refused:
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                connection.execute(statement)


def counted(name, **labels):
    return REGISTRY.get_sample_value(f"tapete_events_{name}_total", labels) or 0


async def published(system, kind, service, messages):
    async with await nats.connect(system.settings.nats_url) as bus:
        for message in messages:
            await bus.publish(f"{system.settings.namespace}.{kind}.{service}", message.SerializeToString())


def senders_of(thief, system):
    return Senders(thief, Tokens(keys_of(thief, system)), system.servers[thief].runtimes[thief].upgrade)


async def test_a_true_delivery_is_taken_and_its_token_is_not_remembered(system):
    senders_of("table", system).sign(delivery := events.Delivery(producer="table", consumer="wallet"))
    (wallet := senders_of("wallet", system)).check_delivery(delivery)
    assert wallet._tokens._decoded.cache_info().currsize == 0


@pytest.mark.parametrize("thief", ["lobby", "wallet", "jackpot"])
async def test_it_cannot_announce_a_payout(system, thief):
    """Unsigned, in the table's name, with a true delivery's token, and in its own name."""
    ana = system.players[0].player_id
    await system.client(Role.SERVICE, "lobby").call(
        system.players[0].wallet.Hold,
        HoldRequest(stakes=[{"hold_id": f"{thief}-{ana}", "player_id": ana, "amount": 100}]),
    )
    before = await system.players[0].balance()
    payout = {
        "id": f"ended:{thief}:wallet",
        "event": event_of(ended(thief, {ana: 5000}, banked=True)).SerializeToString(),
    }
    unsigned, disguised, altered, own = (
        events.Delivery(producer=producer, consumer="wallet", envelopes=[payout])
        for producer in ("table", "table", "table", thief)
    )
    senders_of("table", system).sign(true := events.Delivery(producer="table", consumer="wallet"))
    altered.token = true.token
    for delivery in (disguised, own):
        senders_of(thief, system).sign(delivery)

    refused, failed = (
        counted("refused", service="wallet"),
        counted("consumed", service="wallet", result="failed"),
    )
    await published(system, "events", "wallet", [unsigned, disguised, altered, own])
    await eventually(lambda: counted("consumed", service="wallet", result="failed") == failed + 1)
    assert counted("refused", service="wallet") == refused + 3
    assert await system.players[0].balance() == before

    senders_of("table", system).sign(unsigned)
    await published(system, "events", "wallet", [unsigned])

    async def is_paid():
        return (await system.players[0].balance()).available == before.available + 5000

    await eventually(is_paid)


@pytest.mark.parametrize("thief", ["lobby", "table", "jackpot"])
async def test_it_cannot_forge_the_wallets_receipt(system, thief):
    table = system.servers["table"].runtimes["table"]
    (row,) = outbox_rows(f"ended:unpaid-{thief}", events.DomainEvent(), "wallet")

    async def stored():
        async with table.db.read() as connection:
            return await connection.rows(outbox.select().where(outbox.c.id == row["id"]))

    async with table.db.write() as connection:
        await connection.insert(outbox, [row | {"due_at": 2**62}])
    unsigned, done = (events.DeliveryReceipt(producer="table", done=[row["id"]]) for _ in range(2))
    failed = events.DeliveryReceipt(producer="table", failed={row["id"]: "Park it."})
    for receipt in (done, failed):
        senders_of(thief, system).sign(receipt)

    refused = counted("refused", service="table")
    await published(system, "receipts", "table", [unsigned, done, failed])
    await eventually(lambda: counted("refused", service="table") == refused + 3)
    assert [each.failures for each in await stored()] == [0]

    senders_of("wallet", system).sign(done)
    await published(system, "receipts", "table", [done])

    async def is_gone():
        table.outbox.wake()
        return not await stored()

    await eventually(is_gone)


async def test_every_kind_of_event_has_its_producer():
    assert set(PRODUCERS) == set(events.DomainEvent.DESCRIPTOR.fields_by_name)
