import re

import pytest

from tests.browser.gestures import confirm, stop_looking
from tests.browser.playing import play_scripts
from tests.browser.scripts import scripts_for

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def gesture(screen, verb, amount=""):
    await stop_looking(screen)
    match verb:
        case "bet":
            await screen.touch("Clear")
            left = int(amount)
            for chip in (100, 50, 10, 2):
                count, left = divmod(left, chip)
                for _ in range(count):
                    await screen.touch(f"Add {chip}")
            await screen.touch(f"Bet {amount}")
        case "leave":
            await confirm(screen, "Cash out")
        case "insure":
            await screen.touch(re.compile("^Insure for"))
        case "decline":
            await screen.touch("No insurance")
        case _:
            await screen.touch(verb.title())


def splitting(match, seat, chance):
    """A bet is a few chips, and every pair is split."""
    legal = match.legal_moves(seat)
    liked = [move for move in ("split", "bet 10", "bet 60") if move in legal]
    return chance.choice(liked or legal)


async def test_each_kind_of_move_is_made_on_the_board(site):
    scripts = scripts_for("blackjack", 1, {"rounds": 6}, choose=splitting, last=["leave"])
    await play_scripts(site, scripts, gesture)


async def test_a_full_table_fits_a_phone(site):
    rare = ["leave", "insure", "decline", "double", "hit"]
    scripts = scripts_for("blackjack", 7, {"rounds": 1}, choose=splitting, last=["leave"], without=rare)
    await play_scripts(site, scripts[:1], gesture)
