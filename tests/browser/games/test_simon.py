import pytest
from playwright.async_api import expect

from tapete_rules import GAMES, new_match
from tests.browser.playing import Screen, seat_all
from tests.browser.site import button, check_screen

pytestmark = pytest.mark.asyncio(loop_scope="module")

PADS = {"green": "Green triangle", "red": "Red circle", "yellow": "Yellow star", "blue": "Blue square"}
# A busy machine could miss what is on screen for a moment, so the page notes it.
NOTE_WHAT_IS_SHOWN = """(board) => {
  window.shown = new Set();
  new MutationObserver(() => {
    const lit = board.querySelector(".bright"), hub = board.querySelector(".simon-hub").textContent;
    if (lit) shown.add(`${hub} ${lit.textContent}`);
    shown.add(board.querySelector("[aria-live]").textContent);
  }).observe(board, {subtree: true, attributes: true, childList: true, characterData: true});
}"""


def deal_that_begins_with_a_colour_twice():
    """Gives its seed, and its first three colours."""
    for number in range(100):
        seed = f"simon {number}".encode()
        match = new_match("simon", seats=1, seed=seed, version=GAMES["simon"].version)
        while len((view := match.view(0)).sequence) < 3:
            match.play(0, f"press {view.sequence[view.pressed]}")
        if view.sequence[0] == view.sequence[1]:
            return seed, [PADS[colour] for colour in view.sequence]
    raise AssertionError("No deal does.")


async def test_the_sequence_is_shown_and_named_and_quick_presses_all_count(site):
    seed, (first, second, third) = deal_that_begins_with_a_colour_twice()
    ((player, table),) = await seat_all(site, "simon", 1, seed=seed)
    table.close()
    page = await site.open(f"/table/{table.id}", player)
    screen = Screen(page, table.info)
    hub = screen.board.get_by_text("Repeat")

    await screen.touch(first)
    await expect(hub).to_contain_text("0/2")
    await screen.board.evaluate(NOTE_WHAT_IS_SHOWN)
    await button(screen.board, second).evaluate("(pad) => { pad.click(); pad.click(); }")
    await expect(hub).to_contain_text("0/3")
    assert set(await page.evaluate("[...shown]")) >= {
        f"The sequence: {first}, {second}, {third}.",
        *(f"Watch{step}/3 {pad}" for step, pad in enumerate((first, second, third), 1)),
    }

    await screen.touch(first)
    await check_screen(page, "simon.middle")
    await screen.touch(next(pad for pad in PADS.values() if pad != second))
    result = page.get_by_role("region", name="Result")
    await expect(result).to_contain_text(f"{second} was number 2.")
    await expect(result.get_by_role("cell")).to_have_text("2")
    await check_screen(page, "simon.end", axe=False)
