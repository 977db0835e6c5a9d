import re

import pytest
from playwright.async_api import expect

from testkit.harness import eventually
from tests.browser.playing import Screen, play_scripts, seat_all
from tests.browser.scripts import scripts_for
from tests.browser.site import button, check_screen

pytestmark = pytest.mark.asyncio(loop_scope="module")


def leader_first(match, seat, _chance):
    """The house's own way, which gets home soonest."""
    return match.default_move(seat)


def own_piece(number):
    return re.compile(f"^Your piece {int(number) + 1}:")


async def gesture(screen, verb, piece=None, count=None):
    if verb == "roll":
        await screen.touch(re.compile("^Roll the di"))
    elif verb == "enter":
        await screen.touch(re.compile("^Your .*: in the (yard|stable)"))
    elif count is None:
        await screen.touch(f"Move horse {int(piece) + 1}")  # in the tray, where a piece is larger
    else:
        await screen.touch(own_piece(piece))
        if sum(choice.piece == int(piece) for choice in screen.view.choices) > 1:
            await screen.touch(f"Move by {count}")


def opening(game, seats):
    """Until the browser's seat has made each kind of move."""
    script = scripts_for(game, seats, choose=leader_first)[0]
    del script.steps[max(script.firsts.values()) + 1 :]
    return script


async def test_ludo_is_played_by_two_and_by_pairs(site):
    scripts = [*scripts_for("ludo", 2, choose=leader_first), opening("ludo", 4)]
    await play_scripts(site, scripts, gesture, stake=100)


async def test_horses_is_played(site):
    await play_scripts(site, scripts_for("horses", 4, choose=leader_first), gesture, stake=100)


async def test_a_piece_goes_to_the_square_that_is_touched_and_one_that_cannot_go_says_why(site):
    script = scripts_for("ludo", 3, choose=leader_first)[0]
    seated, match = await seat_all(site, "ludo", 3, seed=script.seed), script.deal()
    for seat, move in script.steps:
        if len(match.view(seat).choices) > 1:
            break
        await eventually(lambda seat=seat, move=move: move in seated[seat][1].latest.legal_moves)
        await seated[seat][1].move(move)
        match.play(seat, move)
    player, table = seated[seat]
    table.close()
    page = await site.open(f"/table/{table.id}", player, motion="no-preference")
    screen, choice = Screen(page, table.info), match.view(seat).choices[-1]
    goal = button(
        screen.board, re.compile(f"^Take piece {choice.piece + 1} to: square {choice.to.square}\\b")
    )
    await expect(goal).to_be_visible()
    await page.locator(".race-die").evaluate_all(  # they are small while they tumble in
        "dice => Promise.all(dice.flatMap(die => die.getAnimations({subtree: true})).map(each => each.finished))"
    )
    await check_screen(page, "ludo-3.choosing", axe=False)

    await button(screen.board, "Your piece 4: in the yard").click(force=True)
    await expect(page.get_by_text("It takes a 5")).to_be_visible()
    await goal.click()
    await expect(button(screen.board, own_piece(choice.piece))).to_contain_text(f"square {choice.to.square}")
