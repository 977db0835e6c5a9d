"""An amount with a thousands separator is refused, with how to write it, wherever a person types one."""

import asyncio

import pytest
from typer.testing import CliRunner

from tapete_cli.main import app
from tapete_runtime.config.errors import SetupError
from tapete_runtime.config.sources import load_settings
from testkit.harness import tapete
from testkit.processes import command

COMMANDS = [
    "admin credit ana {} --why x",
    "admin debit ana {} --why x",
    "admin set-pool bingo90 {} --start 5 --why x",
    "admin set-pool bingo90 100 --start {} --why x",
    "admin set-pool bingo90 100 --ceiling {} --why x",
    "play brisca --stake {}",
]


@pytest.mark.parametrize("words", COMMANDS)
@pytest.mark.parametrize("typed", ["1.000", "1,000", "1 000", "1\u00a0000", "1'000", "1.000,00"])
def test_a_command_says_how_to_write_a_thousand(words, typed):
    result = CliRunner().invoke(app, [word.format(typed) for word in words.split()])
    assert result.exit_code == 2
    assert "in digits alone: 1000, not " in result.output


@pytest.mark.parametrize("typed", ["0", "1.5", "mil", "NaN", "1e999999", "1000000000001"])
def test_a_command_refuses_what_is_no_amount_of_coins(typed):
    result = CliRunner().invoke(app, ["admin", "credit", "ana", typed, "--why", "x"])
    assert result.exit_code == 2
    assert "from 1 to 1000000000000" in result.output


async def test_a_refused_credit_moves_nothing_and_its_digits_do(store):
    async with tapete(store) as system:
        ana = await system.guest()
        settings = {"address": system.address, "keys": system.settings.keys_file}
        for typed, status, coins in (("1.000", 2, 10_000), ("1000", 0, 11_000)):
            words = ("admin", "credit", ana.player_id, typed, "--why", "goodwill")
            assert (await asyncio.to_thread(command, *words, settings=settings)).returncode == status
            assert (await ana.balance()).available == coins


@pytest.fixture
def load(tmp_path, monkeypatch):
    def loaded(text, variables):
        (tmp_path / "tapete.toml").write_text(text)
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return load_settings(tmp_path / "tapete.toml")

    return loaded


@pytest.mark.parametrize(
    ("text", "variables"),
    [
        ("[money]\nstarting_grant = 1.000", {}),
        ("[money]\nstarting_grant = '1,000'", {}),
        ("[money]\nstakes = [100, 1.000]", {}),
        ("[jackpots]\ncall_start = 1.000", {}),
        ("[games.blackjack.options]\nmax_bet = 1.000", {}),
        ("", {"TAPETE_MONEY__DAILY_GRANT": "1.000"}),
        ("", {"TAPETE_MONEY__STAKES": "[100, 1.000]"}),
        ("", {"TAPETE_MONEY": '{"daily_grant": 1.000}'}),
        ("", {"TAPETE_GAMES__BLACKJACK__OPTIONS__MAX_BET": "1.000"}),
        ("", {"TAPETE_LIMITS__LIVE_TABLES": "1.000"}),
    ],
)
def test_a_setting_says_how_to_write_a_thousand(load, text, variables):
    with pytest.raises(
        SetupError, match=r"The setting \S+ is wrong: write .* digits alone: 1000, not 1[.,]000\."
    ):
        load(text, variables)


def test_numbers_that_can_mean_only_one_thing_are_read(load):
    text = "[money]\nstarting_grant = 1e6\ndaily_grant = 500.0\nstakes = [1_000]\n[clocks]\nready = 1.500"
    settings = load(
        text, {"TAPETE_CLOCKS__GRACE": "0.125", "TAPETE_GAMES__BLACKJACK__OPTIONS": '{"max_bet": 20.0}'}
    )
    money = settings.money
    assert (money.starting_grant, money.daily_grant, money.stakes) == (1_000_000, 500, [1000])
    assert (settings.clocks.ready, settings.clocks.grace) == (1.5, 0.125)
    assert settings.game("blackjack").options == {"max_bet": 20}
