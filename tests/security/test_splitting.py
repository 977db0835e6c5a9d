"""From 0.1.0's one key file, and one database user, to a key and a role for each service."""

import asyncio
import json
import os
import shutil
import uuid

import psycopg
import pytest
from typer.testing import CliRunner

from tapete.v1.table_pb2 import VoidRequest
from tapete_audit import audit
from tapete_cli.admin import app
from tapete_cli.demo_players import play_as_bot
from tapete_cli.wiring import service
from tapete_client import TapeteError
from tapete_runtime.auth.key_file import create_keys, hand_out, rotate_keys, service_file, split_keys
from tapete_runtime.auth.keys import Keys
from tapete_runtime.auth.tokens import Role, Tokens
from tapete_runtime.backup.folder import restore_backup, take_backup
from tapete_runtime.backup.postgres_stores import PostgresStores
from tapete_runtime.backup.service_roles import make_roles
from tapete_runtime.config.errors import SetupError
from tapete_runtime.config.settings import SERVICES
from tapete_runtime.config.sources import load_settings
from tapete_runtime.serving import reaching_database
from tapete_runtime.store_set import prepare_stores
from testkit.harness import eventually, played, refusal, seated, settled, tapete
from tests.security.split_deployment import prepared, settings_of


@pytest.fixture
def keys(tmp_path):
    create_keys(tmp_path / "keys.json")
    return tmp_path / "keys.json"


def admin(*words):
    done = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def is_good(token, tokens):
    tokens.reload_keys()
    try:
        return bool(tokens.check(f"Bearer {token}"))
    except TapeteError:
        return False


def test_replicas_with_the_old_file_and_the_new_work_together_until_the_new_keys_begin(keys, server_clock):
    old = Tokens(Keys(keys))
    players = old.issue(Role.PLAYER, "ana", 86_400)
    split_keys(keys, after_s=900)
    lobby, wallet = (Tokens(Keys(service_file(keys, name))) for name in ("lobby", "wallet"))
    assert old.check("Bearer " + lobby.issue(Role.SERVICE, "lobby", 600)).id == "lobby"
    assert is_good(players, wallet)

    server_clock.step(901)
    with pytest.raises(TapeteError):
        old.check("Bearer " + (newer := lobby.issue(Role.PLAYER, "ana", 86_400)))
    assert (is_good(players, wallet), is_good(newer, wallet), wallet.keys.are_least) == (True, True, False)
    forged = wallet.issue(Role.OPERATOR, "thief", 86_400)

    server_clock.step(3600)
    assert [is_good(token, wallet) for token in (players, forged, newer)] == [False, False, True]
    assert wallet.keys.are_least
    with pytest.raises(SetupError, match="wallet's key file, and lacks the operator's key"):
        wallet.issue(Role.OPERATOR, "thief", 60)


def test_rotating_rewrites_the_services_files_and_splitting_again_changes_nothing(keys):
    hand_out(keys, ["wallet"])
    rotate_keys(keys, after_s=0)
    assert service_file(keys, "wallet").read_text() == keys.read_text()
    assert json.loads(keys.read_text())["format"] == json.loads(admin("keys", "public", keys))["format"] == 1

    admin("keys", "split", keys, "--after=0", "--why=safety")
    wallet, before = (
        Tokens(Keys(service_file(keys, "wallet"))),
        Tokens(Keys(keys)).issue(Role.OPERATOR, "ana", 60),
    )
    admin("keys", "split", keys, "--why=again")
    assert not wallet.keys.reload()
    assert is_good(before, wallet)
    admin("keys", "rotate", keys, "--revoke-tokens", "--why=leaked")
    assert not is_good(before, wallet)
    assert is_good(Tokens(Keys(keys)).issue(Role.OPERATOR, "ana", 60), wallet)

    published = json.loads(admin("keys", "public", keys))
    assert [each["purpose"] for each in published["keys"]] == ["any"] * 2 + [
        "tables",
        "ledger",
        "jackpots",
    ] * 2
    listed = json.loads(admin("keys", "list", keys, "--json"))
    assert [each["tokens_revoked"] for each in listed] == [True, True, True, False]
    assert all(service_file(keys, name).stat().st_mode & 0o077 == 0 for name in SERVICES)


async def test_a_services_file_is_refused_for_anything_else(keys, sqlite_store):
    _, table, *_ = split_keys(keys, after_s=0)
    for change in (rotate_keys, split_keys):
        with pytest.raises(SetupError, match="This needs the operator's"):
            change(table, after_s=0)
    with pytest.raises(SetupError, match="lacks the wallet's key"):
        async with tapete(sqlite_store, keys=table, services=["wallet"]):
            pass


def test_a_running_service_keeps_its_keys_when_it_is_handed_anothers_file(keys):
    lobby, table, *_ = split_keys(keys, after_s=0)
    held = Keys(table, ["table"])
    sealing = held.signer("table").id
    shutil.copy(lobby, table)
    with pytest.raises(SetupError, match="lobby's key file, and lacks the table's key"):
        held.reload()
    assert held.signer("table").id == sealing


@pytest.mark.parametrize("change", [rotate_keys, split_keys])
def test_an_old_copy_or_another_deployments_file_rewrites_nothing(keys, change):
    old = shutil.copy(keys, keys.with_name("old.json"))
    create_keys(staging := keys.with_name("staging.json"))
    before = {path: path.read_text() for path in (old, staging, *split_keys(keys, after_s=0))}
    for wrong in (old, staging):
        with pytest.raises(SetupError, match=r"has a key that .* lacks"):
            change(wrong, after_s=0)
    assert {path: path.read_text() for path in before} == before


def test_rotating_goes_through_a_link_and_leaves_a_file_to_its_owner(keys):
    lobby, *_ = split_keys(keys, after_s=0)
    owner = (10001, 10002) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    os.chown(lobby, *owner)
    lobby.chmod(0o644)
    (link := keys.with_name("link.json")).symlink_to(keys)
    rotate_keys(link, after_s=0)
    assert [len(Keys(path).file.generations) for path in (keys, lobby)] == [3, 3]
    assert (lobby.stat().st_uid, lobby.stat().st_gid, lobby.stat().st_mode & 0o777) == (*owner, 0o640)


async def test_a_decided_match_that_could_not_be_sealed_is_paid_and_not_voided(sqlite_store, monkeypatch):
    async with tapete(sqlite_store) as system:
        players = await system.guests(2)
        tables = await seated(players, "brisca", 100)
        with monkeypatch.context() as patch:
            patch.delattr("tapete_table.match.runner.seal")
            playing = [asyncio.create_task(play_as_bot(each)) for each in tables]
            await asyncio.wait(playing, return_when=asyncio.FIRST_EXCEPTION)
            for each in playing:
                each.cancel()
            await asyncio.gather(*playing, return_exceptions=True)
    async with tapete(sqlite_store) as system:
        operator, request = system.client(Role.OPERATOR), VoidRequest(table_id=tables[0].id, why="stuck")
        assert (await refusal(operator.call(operator.table.Void, request)))[1] == "MATCH_OVER"
        balances = await settled([system.client(Role.PLAYER, each.player_id) for each in players])
    assert sorted(balances) in (
        [9900, 10_090],
        [9995, 9995],
    )  # 5% comes off the pot, and a tie shares the rest


async def test_matches_from_both_sides_of_a_split_under_a_running_server_audit_clean(sqlite_store, tmp_path):
    async with tapete(sqlite_store) as system:
        players = await system.guests(2)
        before, _ = await played(players, "brisca", 100)
        await system.export(tmp_path / "exports/1")
        split_keys(system.settings.keys_file, after_s=0)
        await eventually(lambda: not system.tokens.keys.shares_a_secret)
        after, _ = await played(players, "brisca", 100)
        await settled(players)
        await system.export(tmp_path / "exports/2")
    admin("keys", "public", system.settings.keys_file, "--out", tmp_path / "public.json")
    report = audit(tmp_path / "exports", [tmp_path / "public.json"])
    assert before.ending.seal.key_id != after.ending.seal.key_id
    assert (report.matches, report.findings) == (2, [])


async def test_roles_keep_their_passwords_and_their_rights_through_a_restore(
    tmp_path, server_urls, real_migrations
):
    settings = await prepared(tmp_path, server_urls, f"t{uuid.uuid4().hex}")
    url = settings_of("wallet", settings).database_url
    with PostgresStores(settings).connected() as connection:
        make_roles(connection, settings, tmp_path, new_passwords=False)
        assert settings_of("wallet", settings).database_url == url
        with pytest.raises(SetupError, match="With --new-passwords"):
            make_roles(connection, settings, tmp_path / "elsewhere", new_passwords=False)
        make_roles(connection, settings, tmp_path, new_passwords=True)
        assert settings_of("wallet", settings).database_url != url

    take_backup(settings, tmp_path / "backup")
    restore_backup(settings, tmp_path / "backup", "ana", "a drill", replace=True)
    with PostgresStores(settings).connected() as connection:
        connection.execute(f"CREATE TABLE {settings.namespace}_wallet.of_a_later_release (id serial)")
    with psycopg.connect(settings_of("wallet", settings).database_url) as connection:
        connection.execute(f"DELETE FROM {settings.namespace}_wallet.outbox")
        connection.execute(f"INSERT INTO {settings.namespace}_wallet.of_a_later_release DEFAULT VALUES")


async def test_a_mistake_with_a_roles_file_is_named_and_changes_no_password(tmp_path, server_urls):
    settings = await prepared(tmp_path, server_urls, f"t{uuid.uuid4().hex}")
    wallets, lobbys = (settings_of(name, settings) for name in ("wallet", "lobby"))
    with pytest.raises(SetupError, match=r"permission denied for schema .* needs its own database_url"):
        async with reaching_database():
            await prepare_stores(lobbys, [service("wallet")], may_migrate=False)

    file = tmp_path / "wallet/database-url"
    with PostgresStores(settings).connected() as connection:
        file.write_text(lobbys.database_url)
        with pytest.raises(SetupError, match=r"is for the role \w+_lobby, and not \w+_wallet"):
            make_roles(connection, settings, tmp_path, new_passwords=True)
        file.write_text("")
        with pytest.raises(SetupError, match=r"its URL is not in .*wallet/database-url"):
            make_roles(connection, settings, tmp_path, new_passwords=False)
        file.write_text(wallets.database_url + "\r\n", "utf-16")
        make_roles(connection, settings, tmp_path, new_passwords=False)
    assert [settings_of(name, settings) for name in ("wallet", "lobby")] == [wallets, lobbys]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_url_is_read_from_its_file_as_an_editor_saves_it(tmp_path, encoding):
    (file := tmp_path / "url").write_text("postgresql://ana:secret@db/tapete\r\n", encoding)
    assert load_settings(database_url_file=file).database_url == "postgresql://ana:secret@db/tapete"
    with pytest.raises(SetupError, match="Both database_url and database_url_file"):
        load_settings(database_url_file=file, database_url="postgresql://db/other")
    with pytest.raises(SetupError, match="nats_url is wrong"):
        load_settings(nats_url_file=file)
    file.write_text("nats://ana:secret@one\r\nnats://ana:secret@two\r\n", encoding)
    with pytest.raises(SetupError, match="must have one line"):
        load_settings(nats_url_file=file)
    file.write_text("\n", encoding)
    with pytest.raises(SetupError, match="is empty"):
        load_settings(database_url_file=file)
