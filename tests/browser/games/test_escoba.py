import pytest

from tests.browser.playing import play_scripts
from tests.browser.scripts import scripts_for

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def gesture(screen, verb, card, take="", *taken):
    """A capture is made in either order: a single card is touched before the one that takes it."""
    if len(taken) != 1:
        await screen.touch_card(card)
    for each in taken:
        await screen.touch(screen.card_name(each))
    if len(taken) == 1:
        await screen.touch_card(card)


async def test_cards_are_laid_down_and_captured_on_the_board(site):
    await play_scripts(site, scripts_for("escoba", 4, {"target": 4}), gesture, stake=100)
