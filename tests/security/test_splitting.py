"""From 0.1.0's one key file, and one database user, to a key and a role for each service."""

import json
import uuid

import psycopg
import pytest
from typer.testing import CliRunner

from tapete_audit import audit
from tapete_cli.admin import app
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
from testkit.harness import eventually, played, settled, tapete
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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_url_is_read_from_its_file_as_an_editor_saves_it(tmp_path, encoding):
    (file := tmp_path / "url").write_text("postgresql://ana:secret@db/tapete\r\n", encoding)
    assert load_settings(database_url_file=file).database_url == "postgresql://ana:secret@db/tapete"
    with pytest.raises(SetupError, match="Both database_url and database_url_file"):
        load_settings(database_url_file=file, database_url="postgresql://db/other")
    with pytest.raises(SetupError, match="nats_url is wrong"):
        load_settings(nats_url_file=file)
    file.write_text("\n", encoding)
    with pytest.raises(SetupError, match="is empty"):
        load_settings(database_url_file=file)
