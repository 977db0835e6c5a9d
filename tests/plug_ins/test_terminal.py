"""Plug-ins in the terminal, with their own layout and with the generic one."""

import asyncio

import pytest

from tapete_cli.demo_players import play_as_bot
from testkit.harness import tapete
from tests.terminal.conftest import _unhurried_pilot  # noqa: F401
from tests.terminal.offline import Offline
from tests.terminal.player import QUICK, playing
from tests.terminal.test_every_game import LONG_NAME, reach_every_move


@pytest.mark.parametrize(
    ("game", "news"), [("siete-y-media", "You stood."), ("plain", "Seat stood: seat You.")]
)
@pytest.mark.parametrize("seats", [2, 6])
def test_nothing_is_cut_off_and_every_move_is_reachable(install, game, news, seats):
    install("plain")
    table, screens = Offline(game, seats, name=LONG_NAME, options={"deals": 3}), ""
    for _ in table.steps():
        assert table.controls.canvas.cut_off == [], table.text
        screens += table.text
        if table.legal:
            reach_every_move(table)
    assert news in screens
    assert "Match over" in table.text


async def test_the_example_is_played_for_coins(install, sqlite_store):
    """A pot of 200, less a rake of 10."""

    async def rival(client):
        await play_as_bot(await client.join("siete-y-media", 100, seats=2))

    async with tapete(sqlite_store, **QUICK, games={"siete-y-media": {"options": {"deals": 2}}}) as system:
        other = asyncio.create_task(rival(await system.guest()))
        async with playing(await system.guest(), "siete-y-media", stake=100, seats=2, bots=False) as player:
            await player.play()
            await other
            winners = player.table.ending.winners
            prize = 190 // len(winners) if player.table.seat in winners else 0
            await player.press("escape")
            await player.sees(f"You staked 100 and are paid {prize}. You have {9_900 + prize:,} coins.")
