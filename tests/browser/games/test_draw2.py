import re

import pytest

from tests.browser.playing import play_scripts
from tests.browser.scripts import scripts_for

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def gesture(screen, *move):
    match move:
        case "play", card:
            await screen.touch_card(card)
        case "play", card, colour:
            await screen.touch_card(card)
            await screen.touch(screen.words.suit(colour).capitalize())
        case ("draw",):
            await screen.touch(re.compile("^Draw from the stock"))
        case ("keep",):
            await screen.touch("Keep it")
        case ("last",):
            await screen.touch("Last!")
        case "catch", _:
            await screen.touch(re.compile("^Catch "))


async def test_each_kind_of_move_is_made_at_a_table_of_eight(site):
    await play_scripts(site, scripts_for("draw2", 8), gesture, stake=100)
