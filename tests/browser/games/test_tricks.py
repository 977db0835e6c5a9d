import copy
import re

import pytest

from tests.browser.playing import play_scripts
from tests.browser.scripts import at_random, scripts_for

pytestmark = pytest.mark.asyncio(loop_scope="module")

RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "j", "q", "k", "a")


async def gesture(screen, *move):
    match move:
        case "play", card:
            await screen.touch_card(card)
        case ("swap",):
            await screen.touch(re.compile("^Swap the seven for"))
        case "declare", suit:
            marriage = f"{40 if suit == screen.view.trump else 20} in {screen.words.suit(suit)}"
            await screen.touch(f"Declare {'tute' if suit == 'tute' else marriage}")
        case ("take",):
            await screen.touch(f"Take {screen.words.cards([screen.view.face_up])}")
        case "take", suit:
            await screen.touch(f"Take in {screen.words.suit(suit)}")
        case ("announce" | "pass" as verb,):
            await screen.touch(verb.capitalize())
        case "pass", *cards:
            for card in cards:
                await screen.touch_card(card)
            await screen.touch("Pass these cards")
        case "bid", tricks:
            await screen.touch(f"Bid {int(tricks) or 'Nil'}")


def with_foresight(match, seat, chance):
    """Each seat bids the tricks that it will win, and seat 0 tries for Nil. At random, Spades lasts 50 deals."""
    moves = match.legal_moves(seat)
    if moves[0].startswith("play"):
        return (max if seat else min)(moves, key=lambda move: (move[-1] == "s", RANKS.index(move[5:-1])))
    trial = copy.deepcopy(match)
    while len((view := trial.view(seat)).bids) < 4 or sum(view.tricks_won) < 12:
        (turn,) = trial.waiting_for()
        trial.play(turn, "bid 0" if len(view.bids) < 4 else with_foresight(trial, turn, chance))
    return f"bid {view.tricks_won[seat]}"


def as_the_house(match, seat, chance):
    return match.default_move(seat)


@pytest.mark.parametrize(
    ("game", "seats", "choose"),
    [
        ("brisca", 3, at_random),
        ("tute", 4, as_the_house),
        ("guinyot", 4, at_random),
        ("belote", 4, at_random),
        ("hearts", 4, at_random),
        ("spades", 4, with_foresight),
    ],
)
async def test_each_kind_of_move_is_made_on_the_board(site, game, seats, choose):
    await play_scripts(site, scripts_for(game, seats, choose=choose), gesture, stake=100)
