import itertools
import random
import re

import pytest
from playwright.async_api import expect

from tapete_rules import new_match
from tests.browser.gestures import answer_rejoining, sit_down, stop_looking
from tests.browser.playing import play_scripts
from tests.browser.scripts import scripts_for
from tests.browser.site import PHONE, check_screen

pytestmark = pytest.mark.asyncio(loop_scope="module")

BOXES = "tiles => tiles.map(tile => tile.getBoundingClientRect().toJSON())"


async def gesture(screen, verb, tile="", end=""):
    await stop_looking(screen)
    if verb == "draw":
        await screen.touch(re.compile("^Draw from the boneyard"))
    elif verb == "play":
        await screen.touch(f"Tile {tile}")
        ends = {"left": screen.view.line[0].left, "right": screen.view.line[-1].right} if end else {}
        if ends and all(str(pips) in tile for pips in ends.values()):
            await screen.touch(f"{end.title()} end: {ends[end]}")
    else:
        await answer_rejoining(screen, verb)


@pytest.mark.parametrize(("game", "seats"), [("domino", 3), ("domino-express", 2)])
async def test_each_kind_of_move_is_made_on_the_board(site, game, seats):
    await play_scripts(site, scripts_for(game, seats), gesture, stake=100)


def long_deal(tiles):
    """Its seed, its moves until that many tiles are down, and the line then."""
    for number in range(1000):
        match, moves = new_match("domino-express", seats=4, seed=(seed := b"%d" % number)), []
        chance = random.Random(number)
        while not match.outcome():
            if len(line := match.view(0).line) == tiles:
                return seed, moves, line
            (seat,) = match.waiting_for()
            moves.append((seat, chance.choice(match.legal_moves(seat))))
            match.play(*moves[-1])
    raise AssertionError("No deal goes that far.")


def overlap(one, other):
    """Negative for a gap."""
    across = min(one["right"], other["right"]) - max(one["left"], other["left"])
    return min(across, min(one["bottom"], other["bottom"]) - max(one["top"], other["top"]))


async def test_a_long_line_winds_within_a_phone(site):
    seed, moves, line = long_deal(24)
    screen, _ = await sit_down(site, "domino-express", 4, seed=seed, after=moves)
    tiles = screen.board.get_by_role("list", name="Tiles on the table").get_by_role("img")
    await expect(tiles).to_have_count(len(line))
    await check_screen(screen.page, "domino-express-4.long", axe=False)

    boxes = await tiles.evaluate_all(BOXES)
    assert all(box["left"] >= 0 and box["right"] <= PHONE["width"] for box in boxes)
    assert all(min(box["width"], box["height"]) >= 18 for box in boxes)
    assert all(overlap(*pair) < 1 for pair in itertools.combinations(boxes, 2))
    assert all(overlap(*pair) > -1 for pair in itertools.pairwise(boxes))
