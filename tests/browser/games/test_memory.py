import re

import pytest

from tests.browser.playing import play_scripts
from tests.browser.scripts import scripts_for

pytestmark = pytest.mark.asyncio(loop_scope="module")


def mostly_right(match, seat, chance):
    """It looks at the cards, or the match would be long."""
    moves, up = match.legal_moves(seat), match.view(seat).face_up
    if len(up) != 1 or chance.random() < 0.2:
        return chance.choice(moves)
    return next(move for move in moves if match.kittens[int(move.split()[1])] == up[0].kitten)


async def gesture(screen, _verb, place):
    await screen.touch(re.compile(f"^Card {int(place) + 1}(:|$)"))


async def test_cards_are_turned_up_until_the_most_pairs_allowed_are_found(site):
    await play_scripts(site, scripts_for("memory", 4, {"pairs": 20}, choose=mostly_right), gesture)
