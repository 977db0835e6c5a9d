import asyncio
import re
import sys

import pytest

from tapete_cli.demo_players import play_as_bot
from tapete_runtime.auth.tokens import Role
from tapete_runtime.config.errors import SetupError
from tapete_runtime.config.sources import load_settings
from testkit.harness import seated, settled, tapete
from tests.deploy.files import ROOT, output_of

REFERENCE = ROOT / "docs/settings.md"


@pytest.fixture
def load(tmp_path, monkeypatch):
    def load(text="", **variables):
        (tmp_path / "tapete.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return load_settings(tmp_path / "tapete.toml")

    return load


def test_the_reference_is_fresh():
    made = output_of(sys.executable, ROOT / "tools/scripts/settings_reference.py")
    assert made == REFERENCE.read_text(), "Run `make docs`."


def test_the_references_example_loads_and_the_environment_wins_over_it(load):
    example = re.search(r"```toml\n(.*?)```", REFERENCE.read_text(), re.DOTALL)[1]
    settings = load(example, TAPETE_MONEY__STAKES="[5]", TAPETE_GAMES__DOMINO_EXPRESS__RAKE="100")
    assert (settings.money.stakes, settings.money.rake) == ([5], 300)
    assert (settings.game("domino-express").offered, settings.game("domino-express").rake) == (False, 100)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_settings_are_read_as_people_and_windows_write_them(load, encoding):
    text = "# Año\r\nlog_level = 'WARNING'\r\n".encode(encoding)
    settings = load(text, TAPETE_NATS_URL="nats://bus:4222\n")
    assert (settings.log_level, settings.nats_url) == ("warning", "nats://bus:4222")


@pytest.mark.parametrize(
    ("text", "variables", "said"),
    [
        ("log_levl = 'info'", {}, "log_levl is not a setting. Did you mean log_level"),
        ("[money]\nraek = 1", {}, "money.raek is not a setting. Did you mean money.rake"),
        ("[mony]\nrake = 1", {}, "mony is not a setting"),
        ("[games.mus]\nstake = [1]", {}, "games.mus.stake is not a setting. Did you mean games.mus.stakes"),
        ("[games.muss]\nrake = 1", {}, "games.muss"),
        ("[games.bingo90.options]\njackpot_cal = 40", {}, "jackpot_cal"),
        ("[money]\nrake = 5001", {}, "money.rake"),
        ("[money]\nrake = true", {}, "money.rake"),
        ("", {"TAPETE_LOG_LEVL": "info"}, "TAPETE_LOG_LEVL is not a setting. Did you mean log_level"),
        ("", {"TAPETE_MONEY__RAEK": "1"}, "money.raek is not a setting. Did you mean money.rake"),
        ("", {"TAPETE_MONEY_RAKE": "1"}, "Did you mean money.rake (TAPETE_MONEY__RAKE)"),
        ("", {"TAPETE_GAMES__MUS__OFERED": "0"}, "games.mus.ofered is not a setting"),
        ("", {"TAPETE_MONEY__STAKES": "[1,2"}, "TAPETE_MONEY__STAKES is not JSON"),
        ("", {"TAPETE_MONEY__STAKES": "1;2"}, "money.stakes"),
        ("", {"TAPETE_WALLET_ADDRESS": "https://wallet:7403"}, "cannot begin with https://"),
        ("[[sign_in.providers]]\naudience = 'x'", {}, "audience is not a setting. Did you mean audiences?"),
    ],
)
def test_a_misspelt_key_or_a_wrong_value_is_refused_by_name(load, text, variables, said):
    with pytest.raises(SetupError, match=re.escape(said)):
        load(text, **variables)


async def test_a_changed_setting_never_alters_a_match_in_play(embedded):
    """A pot of 400 pays 372, after 5% and 2%. On the new terms it would pay 192, with no time to move in."""
    async with tapete(embedded, clocks={"percent": 1000}) as system:
        ids = [player.player_id for player in await system.guests(4)]
        before, *_ = await seated([system.client(Role.PLAYER, each) for each in ids], "cinquillo", 100)

    changed = {"money": {"rake": 5000, "stakes": [7]}, "games": {"cinquillo": {"offered": False}}}
    async with tapete(embedded, clocks={"percent": 1, "grace": 0}, **changed) as system:
        players = [system.client(Role.PLAYER, each) for each in ids]
        tables = [await player.resume(before.id) for player in players]
        info = tables[0].info
        assert (info.stake, info.rake, info.options) == (100, 500, before.info.options)
        assert tables[0].latest.deadline_ms >= before.latest.deadline_ms
        await asyncio.gather(*map(play_as_bot, tables))
        assert sum(await settled(players)) == 40_000 - 28
