import asyncio
import re

import pytest
from playwright.async_api import expect

from tapete.v1.lobby_admin_pb2 import PauseGameRequest
from tapete_client.tournaments import tournament_terms
from tapete_client.words import Words
from tapete_rules import GAMES
from testkit.harness import eventually
from tests.browser.lobby.visiting import at_table, choose, first_of, link, named, play_out, region
from tests.browser.site import button, check_screen

pytestmark = pytest.mark.asyncio(loop_scope="module")

GO = "(path) => { history.pushState(null, '', path); dispatchEvent(new PopStateEvent('popstate')); }"
"""To another screen, without the cost of loading the page again."""


@pytest.fixture(scope="module")
def site_settings():
    return {"money": {"reward": 50}, "clocks": {"bots_after": 0, "countdown": 600, "rating_wait": 0}}


async def test_a_first_visitor_sees_what_is_on_and_plays_in_two_taps(site):
    terms = tournament_terms("knockout", "mus", name="Friday's cup", entry=100, added=1000, most_entrants=16)
    await site.world.operator().tournaments.create("cup", terms, "A test")
    waiting = asyncio.create_task((await site.player()).join("tute", 100))
    page = await site.open()
    for game in GAMES:
        await expect(link(page, Words("en").game(game))).to_be_visible()
    await expect(page.get_by_role("listitem").filter(has=link(page, "Tute"))).to_contain_text("1 waiting")
    # A bingo pool starts with 20 stakes, and the highest stake is 2,000.
    await expect(region(page, "Jackpots").get_by_role("img", name="40,000 coins")).to_have_count(3)
    await expect(region(page, "Tournaments").get_by_role("link", name="Friday's cup")).to_be_visible()
    await check_screen(page, "home")
    waiting.cancel()

    await link(page, "Brisca").click()
    await expect(page.get_by_text("Beat them to earn 50 coins.")).to_be_visible()
    await check_screen(page, "game")
    await button(page, "Play the bots").click()
    await expect(region(page, "Your hand").get_by_role("button")).to_have_count(3)


@pytest.mark.parametrize(("locale", "title"), [("en-GB", "How to play"), ("es-ES", "Cómo se juega")])
async def test_every_game_has_its_rules(site, locale, title):
    page, words = await site.open("/games/simon", locale=locale), Words(locale[:2])
    for game in GAMES:
        await page.evaluate(GO, f"/games/{game}")
        await expect(page.get_by_role("heading", level=1)).to_have_text(words.game(game))
        await expect(region(page, title).get_by_role("listitem").nth(2)).to_be_visible()
        if locale == "es-ES" and game in ("bingo75", "draw2", "blackjack"):
            await check_screen(page, f"game-{game}-es", axe=False)


async def test_a_player_queues_and_cancels_and_then_meets_another(site):
    ana, ben = await named(site, "Ana", "Ben")
    page = await site.open("/games/brisca", ana)
    await choose(page, "Players", "2")
    await button(page, "Play for 500").click()
    await expect(page.get_by_text("Nobody else is waiting at this stake.")).to_be_visible()
    await check_screen(page, "waiting")
    assert (await ana.balance()).held == 500
    await button(page, "Cancel").click()
    await first_of(ana.balances(), lambda balance: balance.available == 10_000)

    joining = asyncio.create_task(ben.join("brisca", 0, seats=2))
    await choose(page, "Players", "2")
    await expect(region(page, "Play people").get_by_role("listitem").first).to_contain_text("1 waiting")
    await button(page, "Play for no stake").click()
    assert await at_table(page) == (await joining).id


async def test_a_player_who_asks_for_it_falls_back_on_bots(site):
    page = await site.open("/games/guinyot")
    await page.get_by_role("checkbox", name="seat me with bots").check()
    await button(page, "Play for 100").click()
    await expect(region(page, "Your hand").get_by_role("button")).to_have_count(6)
    await expect(page.get_by_text("No stake")).to_be_visible()


async def test_a_player_who_tires_of_waiting_plays_the_bots(site):
    page = await site.open("/games/guinyot")
    await button(page, "Play for 500").click()
    await button(page, "Play the bots instead").click()
    await expect(region(page, "Your hand").get_by_role("button")).to_have_count(6)


async def test_a_bingo_room_takes_the_stake_for_each_card_and_counts_down(site):
    ana, ben = await named(site, "Ana", "Ben")
    joining = asyncio.create_task(ben.join("bingo90", 100, entry=2))
    page = await site.open("/games/bingo90", ana)
    room = region(page, "Rooms").get_by_role("listitem").nth(1)
    await expect(room).to_contain_text(re.compile("1 waiting.*2 cards.*Jackpot 2,000"))
    await choose(page, "Cards", "3")
    await button(room, "Play for 300").click()
    await expect(page.get_by_role("heading", name="Starts in")).to_be_visible()
    assert (await ana.balance()).held == 300
    joining.cancel()


async def test_a_paused_game_cannot_be_joined(site):
    operator = site.world.operator()
    await operator.call(operator.lobby_admin.PauseGame, PauseGameRequest(game="horses", why="A test"))
    page = await site.open()
    await expect(page.get_by_role("listitem").filter(has=link(page, "Horses"))).to_contain_text("Paused")
    await link(page, "Horses").click()
    await expect(page.get_by_text("This game is paused")).to_be_visible()
    await expect(button(page, re.compile("^Play"))).to_have_count(0)


async def test_a_match_can_be_watched_and_its_winner_is_ranked(site):
    players = await named(site, "Ana", "<b>Ben</b>")
    tables = await asyncio.gather(*(each.join("cinquillo", 100, seats=2) for each in players))
    await eventually(lambda: anext(players[0].public_tables("cinquillo"), None))
    page = await site.open("/watch")
    await page.get_by_role("combobox", name="Game").select_option(label="Cinquillo")
    line = page.get_by_role("link", name="Cinquillo · Stake 100")
    await expect(line).to_contain_text("<b>Ben</b>")
    await expect(line).to_have_attribute("href", f"/table/{tables[0].id}")
    await check_screen(page, "watch")

    ending, _ = await asyncio.gather(*map(play_out, tables))
    winner = next(each for each, table in zip(players, tables, strict=True) if table.seat in ending.winners)

    async def is_counted():
        return await winner.streaks(seats=2) and (await winner.rank("cinquillo")).rank

    await eventually(is_counted)
    page = await site.open("/games/cinquillo", winner)
    # The pool has 2% of the two stakes.
    await expect(page.get_by_text("Jackpot up to 4", exact=True)).to_be_visible()
    await expect(page.get_by_text("Your streak at tables of 2: 1 of 5")).to_be_visible()
    await link(page, "Leaderboard").click()
    await choose(page, "Period", "All time")
    await expect(page.get_by_text("Your rank: 1 of 1")).to_be_visible()
    await expect(page.get_by_role("row", name="You").get_by_role("cell")).to_have_text(["1", "1"])
    await check_screen(page, "leaderboard")
    await choose(page, "Period", "Rating")
    await expect(page.get_by_text("Nobody is on this board yet.")).to_be_visible()
