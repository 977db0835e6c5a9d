"""A match of Brisca for two, between a browser and an opponent on the SDK."""

import asyncio

from playwright.async_api import expect

from tapete_cli.demo_players import play_as_bot
from tests.browser.lobby.visiting import choose
from tests.browser.site import button


class Duel:
    def __init__(self, page, opponent_table):
        self.page, self.table = page, opponent_table
        self.hand = page.get_by_role("region", name="Your hand")
        self.cards = self.hand.get_by_role("button")
        self.lit = self.hand.get_by_role("button", disabled=False)
        self.opponent = asyncio.create_task(play_as_bot(opponent_table))

    async def play_a_card(self):
        """Until the server has taken it."""
        name = (await self.lit.first.text_content()).rstrip("0123456789")
        await self.lit.first.click()
        await expect(button(self.hand, name)).to_have_count(0)

    async def play_out(self, played=0):
        """Each of two seats plays 20 of the 40 cards."""
        for _ in range(20 - played):
            await self.play_a_card()
        await self.opponent
        result = self.page.get_by_role("region", name="Result")
        await expect(result).to_be_visible()
        return result


async def queue_for_a_duel(site, player=None, **options):
    """The browser waits, at the public table for 100."""
    page = await site.open("/games/brisca", player, **options)
    await choose(page, "Players", "2")
    await button(page, "Play for 100").click()
    await expect(page.get_by_text("If you cancel, your stake comes back.")).to_be_visible()
    return page


async def start_duel(site, page):
    opponent = await site.player()
    await opponent.set_display_name("Bea")
    return Duel(page, await opponent.join("brisca", 100, seats=2))
