import re

import pytest

from tests.browser.playing import play_scripts
from tests.browser.scripts import scripts_for

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def gesture(screen, verb, what=""):
    match verb, what:
        case "play", card:
            await screen.touch_card(card)
        case "swap", _:
            await screen.touch(re.compile("^Swap the seven for"))
        case "declare", "tute":
            await screen.touch("Declare tute")
        case "declare", suit:
            points = 40 if suit == screen.view.trump else 20
            await screen.touch(f"Declare {points} in {screen.words.suit(suit)}")


@pytest.mark.parametrize(("game", "seats"), [("brisca", 2), ("tute", 4), ("guinyot", 4)])
async def test_each_kind_of_move_is_made_on_the_board(site, game, seats):
    await play_scripts(site, scripts_for(game, seats), gesture, stake=100)
