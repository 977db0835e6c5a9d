import pytest
from playwright.async_api import expect

from tests.browser.playing import Screen, play_scripts, seat_all
from tests.browser.scripts import scripts_for
from tests.browser.site import button

pytestmark = pytest.mark.asyncio(loop_scope="module")

COUNTS = ("1", "2", "3", "4", "5", "6", "7", "10", "11", "12")


async def gesture(screen, verb, card, take="", *taken):
    """A capture is made in either order: a single card is touched before the one that takes it."""
    if len(taken) != 1:
        await screen.touch_card(card)
    for each in taken:
        await screen.touch(screen.card_name(each))
    if len(taken) == 1:
        await screen.touch_card(card)


async def test_cards_are_laid_down_and_captured_on_the_board(site):
    await play_scripts(site, scripts_for("escoba", 4, {"target": 1}), gesture, stake=100)


async def test_a_capture_that_cannot_make_fifteen_is_told_its_sum(site):
    seated = await seat_all(site, "escoba", 2, seed=b"escoba 5")
    player, table = seated[seated[0][1].view.turn]
    table.close()
    screen, view = Screen(await site.open(f"/table/{table.id}", player), table.info), table.view
    counts = {card: COUNTS.index(card[:-1]) + 1 for card in (*view.hand, *view.table)}
    own, other = max(view.hand, key=counts.get), max(view.table, key=counts.get)
    total = counts[own] + counts[other]
    assert total > 15

    for card in (other, own):
        await button(screen.board, screen.card_name(card)).click(force=True)

    await expect(screen.page.get_by_text(f"Those cards make {total}, not 15.")).to_be_visible()
    await expect(screen.board.get_by_role("button", pressed=True)).to_have_count(0)
