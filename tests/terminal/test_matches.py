"""Matches played to the end in the real app, against the real services.

`make test-every-game` plays every game too, at full length.
"""

from contextlib import AsyncExitStack

import pytest

from tapete.v1.events_pb2 import END_KIND_FINISHED
from tapete_client import Client
from tapete_rules import GAMES
from tapete_table.match.house import HouseBots
from testkit.harness import eventually, tapete
from tests.terminal.player import QUICK, playing

SHORT = {
    "escoba": {"options": {"target": 1}},
    "mus": {"options": {"target": 3}},
    "chinchon-express": {},
    "cinquillo": {},
    "domino-express": {},
    "bingo60": {"clock_percent": 1},
    "blackjack": {"options": {"rounds": 3}},
    "memory": {"options": {"pairs": 8}},
    "dobble": {},
    "solitaire": {},
    "simon": {},
}
"""Tricks and race boards have tests of their own, below."""


def marks_by_hand(view, legal):
    return next((move for move in legal if move.startswith("mark")), None)


def resigns_soon(view, legal):
    return "resign" if view.moves > 5 else min(legal, key=lambda move: not move.startswith("move"))


def slips_at_two(view, legal):
    right = f"press {view.sequence[view.pressed]}"
    return right if len(view.sequence) < 2 else next(move for move in legal if move != right)


HABITS = {"bingo60": marks_by_hand, "solitaire": resigns_soon, "simon": slips_at_two}


@pytest.fixture(autouse=True)
def _the_player_takes_dobbles_first_card(monkeypatch):
    """Or on a slow machine the bots would take them all."""
    next_move = HouseBots.next_move

    def after_the_player(bots, log):
        is_first = log.opening.game == "dobble" and not any(entry.kind == "move" for entry in log.entries)
        return () if is_first else next_move(bots, log)

    monkeypatch.setattr(HouseBots, "next_move", after_the_player)


def passes_the_turn(match, seat):
    if "mus" in (legal := match.legal_moves(seat)):
        return "mus"
    shown = {card.kitten for card in match.view(seat).face_up}
    return next(move for move in legal if match.kittens[int(move.split()[1])] not in shown)


@pytest.fixture(autouse=True)
def _the_player_gets_a_turn_in_mus_and_memory(monkeypatch):
    """Or, about once in 300 and in 2,000, the bots would end a short match among themselves."""
    next_move = HouseBots.next_move

    def towards_the_player(bots, log):
        acts = next_move(bots, log)
        movers = (log.opening.seats[entry.seat] for entry in log.entries if entry.kind == "move")
        if log.opening.game not in ("mus", "memory") or any(seat.player for seat in movers):
            return acts
        return (act._replace(data=passes_the_turn(log.match, act.seat)) for act in acts)

    monkeypatch.setattr(HouseBots, "next_move", towards_the_player)


async def play_out(store, game, terms, choose=None):
    clocks = {**QUICK["clocks"], "bot_delay": 0.05 * (game == "dobble")}  # to leave the player some cards
    async with (
        tapete(store, **{**QUICK, "clocks": clocks}, games={game: terms}) as system,
        playing(await system.guest(), game) as player,
    ):
        await player.play(choose=choose)
        await assert_finished(player)


async def assert_finished(player):
    text = await player.result()
    assert player.table.ending.kind == END_KIND_FINISHED
    assert player.table.confirmed, "The player never moved."
    assert "Played for no coins. You have 10,000 coins." in text
    assert ("You win!" in text or "A draw" in text) == (player.table.seat in player.table.ending.winners)


@pytest.mark.parametrize("game", SHORT)
async def test_a_short_match(store, game):
    await play_out(store, game, SHORT[game], HABITS.get(game))


@pytest.mark.every_game
@pytest.mark.timeout(900)
@pytest.mark.parametrize("game", GAMES)
async def test_a_whole_match(store, game):
    await play_out(store, game, {"clock_percent": 3} if GAMES[game].room else {})


async def test_a_match_of_tricks_outlives_its_server(store):
    async with AsyncExitStack() as first:
        address = (await first.enter_async_context(tapete(store, **QUICK))).address
        async with Client(address) as client:
            await client.sign_in_guest()
            async with playing(client, "brisca") as player:
                await player.play(until=lambda: len(player.table.confirmed) >= 3)
                await first.aclose()
                await player.sees("Reconnecting…")
                async with tapete({**store, "port": int(address.rpartition(":")[2])}, **QUICK):
                    await player.sees("Your turn")
                    await player.play()
                    await assert_finished(player)
                    assert sum(move.startswith("play") for move in player.table.confirmed.values()) == 10


async def test_in_a_race_the_house_plays_for_an_away_seat_until_it_is_back(store, server_clock):
    """The race is long, so the player goes away again and leaves the rest to the house."""
    async with (
        tapete(store, **QUICK, games={"horses": {"clock_percent": 2}}) as system,
        playing(await system.guest(), "horses") as player,
    ):
        await player.sees("the house plays for you")
        server_clock.stop()
        await player.press("i")
        await eventually(lambda: not player.state.is_away)
        await player.play(until=lambda: len(player.table.confirmed) >= 10)
        server_clock.resume()
        await eventually(lambda: player.state.is_over, 400)
        await assert_finished(player)
