"""What an operator types or saves is read as they meant it, or refused with the cause."""

import asyncio
import json

import pytest
from typer.testing import CliRunner

from tapete_cli.main import app
from tapete_client import Client
from tapete_commands.output import sentence_for
from tapete_runtime.auth.key_file import create_keys, read_key_file
from tapete_runtime.auth.keys import Keys
from tapete_runtime.auth.tokens import Role, Tokens
from tapete_runtime.config.errors import SetupError
from tapete_runtime.config.game_names import game_id
from tapete_runtime.config.settings import Tls
from tapete_runtime.config.sources import load_settings
from tapete_runtime.rpc.service_client import client_tls
from testkit.harness import tapete
from tests.lobby.running_lobby import reason_of


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Domino", "domino"),
        ("Chinchón", "chinchon"),
        ("CHINCHO\u0301N express", "chinchon-express"),
        ("\u00a0tute\r\n", "tute"),
        ("Bingo 90", "bingo90"),
        ("Kitty Memory", "memory"),
        (" a-plug-in ", "a-plug-in"),
        ("", ""),
    ],
)
def test_a_game_is_known_by_its_name_or_id_in_any_spelling(typed, meant):
    assert game_id(typed) == meant


def test_a_game_s_settings_are_one_however_it_is_spelt(tmp_path, monkeypatch):
    (tmp_path / "a.toml").write_text('[games."Chinchón"]\nrake = 1\nstakes = [5]', "utf-8")
    monkeypatch.setenv("TAPETE_GAMES__CHINCHON__RAKE", "2")
    game = load_settings(tmp_path / "a.toml").game("chinchon")
    assert (game.rake, game.stakes) == (2, [5])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("0,50,200", [0, 50, 200]),
        ("0,100,500", [0, 100, 500]),
        ("100,500,2000", [100, 500, 2000]),
        (" 500, 100, ", [500, 100]),
        ("100", [100]),
    ],
)
def test_a_list_can_have_commas_and_no_brackets(monkeypatch, typed, meant):
    for variable in ("MONEY__STAKES", "GAMES__MUS__STAKES"):
        monkeypatch.setenv(f"TAPETE_{variable}", typed)
    monkeypatch.setenv("TAPETE_NAMES__REFUSED_WORDS", "nullo, 007")
    settings = load_settings()
    assert settings.money.stakes == settings.game("mus").stakes == meant
    assert settings.names.refused_words == ["nullo", "007"]


@pytest.mark.parametrize("typed", ["1,000", "2,500", "0,100,2,500", "0,1,050", "0, 100, 1,000", "0,1.000"])
def test_a_comma_that_may_be_part_of_a_number_is_not_guessed_at(monkeypatch, typed):
    monkeypatch.setenv("TAPETE_MONEY__STAKES", typed)
    with pytest.raises(SetupError, match=r"money\.stakes.* digits alone"):
        load_settings()


async def test_the_sdk_refuses_an_http_address_at_once():
    with pytest.raises(ValueError, match="Give the gRPC port as HOST:PORT"):
        Client("http://127.0.0.1:7400")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_keys_are_read_as_windows_saves_them(tmp_path, encoding):
    create_keys(path := tmp_path / "keys.json")
    made = read_key_file(path)
    path.write_text(path.read_text(), encoding, newline="\r\n")
    assert read_key_file(path) == made


def test_a_wrong_key_file_is_refused_with_the_cause_and_no_secret(tmp_path):
    create_keys(path := tmp_path / "keys.json")
    text = path.read_text()
    secret = json.loads(text)["generations"][0]["seal_secret"]
    for wrong, cause in ((text[:-9], "not JSON"), (text.replace(secret, secret[:-1]), "seal_secret")):
        path.write_text(wrong)
        with pytest.raises(SetupError, match=cause) as raised:
            read_key_file(path)
        assert secret[:20] not in str(raised.value)

    path.write_text("-----BEGIN CERTIFICATE-----", "utf-16")
    with pytest.raises(SetupError, match="UTF-16"):
        client_tls(Tls(authority=path))


async def test_commands_read_what_is_pasted_and_an_order_is_credited_once(store):
    async with tapete(store) as system:
        ana = await system.guest()
        token = Tokens(Keys(system.settings.keys_file)).issue(Role.OPERATOR, "ben", 600)
        variables = {"TAPETE_ADDRESS": f" {system.address}", "TAPETE_TOKEN": f'"Bearer {token}"\n'}

        async def admin(*words):
            done = await asyncio.to_thread(
                CliRunner().invoke, app, ["admin", *words, "--why", "x"], env=variables
            )
            return sentence_for(done.exception) if done.exception else done.stdout

        for key in ("GPA.1234-5678-9012-34567", " GPA.1234-5678-9012-34567\n"):
            assert "10,500 coins" in await admin("credit", f" {ana.player_id}\r\n", "500", "--key", key)
        assert await system.operator().adjust(ana.player_id, 1, "x", "a+/b=:3:" + "1" * 247) == 10_501
        for key in ("a b", "ñ", "a\0", "1" * 256):
            assert await reason_of(system.operator().adjust(ana.player_id, 1, "x", key)) == "key"

        assert "chinchon is paused" in await admin("pause", "Chinchón")
        assert "is not UTF-8" in await admin("announce", "A\udcf1o")
        assert "cannot begin with http://" in await admin(
            "pause", "mus", "--address", f"http://{system.address}"
        )
