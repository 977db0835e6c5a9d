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
        case "declare", "tute":
            await screen.touch("Declare tute")
        case "declare", suit:
            points = 40 if suit == screen.view.trump else 20
            await screen.touch(f"Declare {points} in {screen.words.suit(suit)}")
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


def helping_a_nil(match, seat, chance):
    """Seat 0 bids Nil and ducks, and the rest play high. At random, Spades lasts for 50 deals."""
    moves = match.legal_moves(seat)
    if moves[0].startswith("bid"):
        return f"bid {3 if seat else 0}"
    led = [card[-1] for card in match.view(seat).trick[:1]]
    by_rank = sorted(moves, key=lambda move: RANKS.index(move[5:-1]))
    discards = [move for move in by_rank if led and move[-1] not in (*led, "s")]
    return by_rank[-1] if seat else discards[-1] if discards else by_rank[0]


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
        ("spades", 4, helping_a_nil),
    ],
)
async def test_each_kind_of_move_is_made_on_the_board(site, game, seats, choose):
    await play_scripts(site, scripts_for(game, seats, choose=choose), gesture, stake=100)
