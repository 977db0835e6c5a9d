import pytest

from tests.browser.playing import play_scripts
from tests.browser.scripts import scripts_for

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_a_card_is_laid_from_the_hand_or_by_touching_its_place(site):
    async def gesture(screen, verb, card):
        if card.startswith("5"):
            await screen.touch(f"Lay {screen.words.cards([card])}")
        else:
            await screen.touch_card(card)

    await play_scripts(site, scripts_for("cinquillo", 2), gesture, stake=100)
