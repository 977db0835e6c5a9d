"""What every table has, whatever its game."""

import re

import pytest
from playwright.async_api import expect

from testkit.harness import eventually
from tests.browser.playing import Screen, seat_all
from tests.browser.scripts import Script
from tests.browser.site import button, check_screen

pytestmark = pytest.mark.asyncio(loop_scope="module")

SEED = b"a table"


async def at_tute(site, **options):
    """The browser has the second seat to play, and the first has led a suit that it holds, among others."""
    match = Script("tute", 4, {}, SEED).deal()
    (leader,) = match.waiting_for()
    own = (leader + 1) % 4
    hand = list(match.view(own).hand)
    led = next(card for card in match.view(leader).hand if card[-1] in {each[-1] for each in hand})
    seated = await seat_all(site, "tute", 4, seed=SEED, stake=100)
    player, table = seated[own]
    table.close()
    screen = Screen(await site.open(f"/table/{table.id}", player, **options), table.info)
    await screen.shows(1)
    await seated[leader][1].move(f"play {led}")
    return screen, [table for _, table in seated[own:] + seated[:own]], hand, led[-1]


async def test_what_can_be_played_is_lit_a_refusal_says_why_and_a_keyboard_plays(site):
    screen, tables, hand, suit = await at_tute(site)
    page, cards = screen.page, screen.board.get_by_role("region", name="Your hand")
    following = [card for card in hand if card[-1] == suit]
    await expect(cards.get_by_role("button", disabled=False)).to_have_count(len(following))
    await expect(page).to_have_title("Your turn · Tute · Tapete")

    await button(cards, screen.card_name(next(card for card in hand if card[-1] != suit))).press("Enter")
    await expect(page.get_by_role("alert").get_by_text("You must follow suit.")).to_be_visible()
    await button(cards, screen.card_name(following[0])).press("Enter")
    await eventually(lambda: tables[1].latest.legal_moves)
    await expect(
        page.get_by_role("status").get_by_text(f"You played {screen.words.cards(following[:1])}.")
    ).to_be_visible()
    await expect(cards).to_be_focused()

    await button(page, "How to play").click()
    await expect(page.get_by_role("dialog").get_by_role("listitem").first).to_be_visible()
    await page.keyboard.press("Escape")
    await button(page, "Sound").click()
    await page.reload()
    await expect(page.get_by_role("button", name="Sound", pressed=False)).to_be_visible()

    await button(page, "Leave the table").click()
    await expect(page.get_by_text("you give up what you could win")).to_be_visible()
    await check_screen(page, "table.leaving")
    await button(page.get_by_role("dialog"), "Leave the table").click()
    await expect(page).to_have_url("/games/tute")


async def test_cards_glide_and_a_trick_stays_while_the_next_moves_wait(site):
    async def count_glides(page):
        await page.clock.install()
        await page.add_init_script(
            "const animate = Element.prototype.animate; window.glides = [];"
            "Element.prototype.animate = function (...given) {"
            " glides.push(this.dataset.piece); return animate.apply(this, given); }"
        )

    screen, tables, hand, suit = await at_tute(
        site, pace="calm", motion="no-preference", prepare=count_glides
    )
    page, own = screen.page, next(card for card in hand if card[-1] == suit)
    trick = screen.board.get_by_role("list", name="Trick").get_by_role("listitem")
    await screen.touch_card(own)
    for table in tables[1:3]:
        await eventually(lambda table=table: table.latest.legal_moves)
        if table is tables[2]:
            await expect(trick).to_have_count(3)
            await page.clock.pause_at(await page.evaluate("Date.now() / 1000 + 2"))
        await table.move(next(move for move in table.latest.legal_moves if move.startswith("play")))
    await expect(trick).to_have_count(4)
    assert own in await page.evaluate("glides")

    await page.clock.run_for(1400)  # a trick is shown for a second and a half
    await expect(trick).to_have_count(4)
    await page.clock.run_for(200)
    await expect(trick).to_have_count(0)


async def test_the_browser_s_language_is_spoken(site):
    player, table = next(each for each in await seat_all(site, "tute", 4) if each[1].latest.legal_moves)
    table.close()
    page = await site.open("/", player, locale="es-MX")
    await expect(page.get_by_text("Te toca", exact=True)).to_be_visible()
    await expect(page.locator("html")).to_have_attribute("lang", "es")
    card = page.get_by_role("region", name="Tu mano").get_by_role("button").first
    await expect(card).to_have_accessible_name(re.compile("^(El|La) .+ de (oros|copas|espadas|bastos)$"))


async def test_a_phone_on_its_side_shows_trumps_and_the_hand_together(site):
    screen, *_ = await at_tute(site)
    await screen.page.set_viewport_size({"width": 740, "height": 360})
    await expect(screen.board.get_by_text("Trumps").first).to_be_in_viewport(ratio=1)
    await expect(screen.board.get_by_role("region", name="Your hand")).to_be_in_viewport(ratio=0.99)
