import asyncio
import re
import time

import pytest
from playwright.async_api import expect

from tapete.v1.table_pb2 import VoidRequest
from tapete_client.tournaments import tournament_terms
from tests.browser.lobby.visiting import at_table, befriend, choose, first_of, link, named, play_out, region
from tests.browser.site import button, check_screen

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def hold(site, name, kind, game, **terms):
    terms = tournament_terms(kind, game, name=name, call_seconds=600, **terms)
    await site.world.operator().tournaments.create(name.lower(), terms, "A test")


async def compete(player, tournament, may_move):
    await player.tournaments.enter(tournament)
    while table := await player.tournaments.next_table(tournament):
        await may_move.wait()
        await play_out(table)


async def test_an_entrant_is_seated_at_each_call_and_follows_the_bracket_to_its_end(site):
    await hold(site, "Cup", "knockout", "brisca", entry=100, prizes=[7000, 3000], most_entrants=4)
    ana, *rivals = await named(site, "Ana", "Bartolomé de las Casas y Peña", "Carmen", "<b>Dani</b>")
    page = await site.open("/tournaments", ana)
    line = page.get_by_role("link", name="Cup")
    await expect(line).to_contain_text("Starts when full · 100 coins")
    await check_screen(page, "tournaments")
    await line.click()
    await button(page, "Enter for 100 coins").click()
    await expect(button(page, "Withdraw")).to_be_visible()
    await check_screen(page, "tournament-open", axe=False)

    may_move = asyncio.Event()
    playing = asyncio.gather(*(compete(rival, "cup", may_move) for rival in rivals))
    first = await at_table(page)
    operator = site.world.operator()
    await operator.call(operator.table.Void, VoidRequest(table_id=first, why="It is to be played again."))
    await link(page, "Back to the tournament").click()
    # Her opponent, who is still at the first table, must ask for the new seat too.
    await expect(page.get_by_role("heading", name="Waiting for your next match")).to_be_visible()
    onlooker = await site.open("/tournaments/cup")
    # Four entries, less 5%, are 380 coins.
    await expect(region(onlooker, "Prizes").get_by_role("img")).to_have_text(["266", "114"])
    await expect(region(onlooker, "Bracket").get_by_role("article", name="Semi-finals")).to_have_count(2)
    await expect(link(region(onlooker, "Bracket"), "Watch")).to_have_count(1)
    await check_screen(onlooker, "tournament-running")

    may_move.set()
    assert await at_table(page) != first
    await button(page, "Leave the table").click()
    await button(page.get_by_role("dialog"), "Leave the table").click()
    await playing
    await expect(onlooker.get_by_role("article", name="Final", exact=True).get_by_role("img")).to_be_visible()
    await expect(region(onlooker, "Standings").get_by_role("row").nth(1)).to_contain_text("266")
    await check_screen(onlooker, "tournament-over", axe=False)


async def test_a_player_enters_with_a_partner_and_withdraws(site):
    await hold(site, "Pairs", "knockout", "tute", entry=100, most_entrants=8)
    ana, ben = await named(site, "Ana", "Ben")
    await befriend(ana, ben)
    page = await site.open("/tournaments/pairs", ana)
    await page.get_by_role("combobox", name="Partner").select_option(label="Ben")
    await button(page, "Enter for 100 coins").click()
    await expect(page.get_by_text("You have named Ben as your partner.")).to_be_visible()
    await button(page, "Withdraw").click()
    await expect(page.get_by_text("Nobody has entered yet.")).to_be_visible()
    await first_of(ana.balances(), lambda balance: balance.available == 10_000)

    await site.world.operator().tournaments.cancel("pairs", "A test")
    await expect(page.get_by_text("Every entry has been refunded.")).to_be_visible()
    await page.goto("/tournaments")
    await choose(page, "Show", "Past")
    await expect(page.get_by_role("link", name="Pairs")).to_contain_text("Called off")


async def test_a_player_rests_from_an_arena_and_plays_on(site):
    await hold(site, "Arena", "arena", "brisca", starts_ms=int(time.time() * 1000), seconds=3600)
    ana, ben = await named(site, "Ana", "Ben")
    page = await site.open("/tournaments/arena", ana)
    await button(page, "Enter for free").click()
    await expect(button(page, "Stop playing")).to_be_visible()
    await expect(region(page, "Standings")).to_contain_text("Ana")
    await check_screen(page, "arena-waiting")
    await button(page, "Stop playing").click()
    await expect(button(page, "Play on")).to_be_visible()
    await page.reload()
    await expect(page.get_by_text("You are resting.")).to_be_visible()
    assert not await ana.tickets()

    await ben.tournaments.enter("arena")
    await button(page, "Play on").click()
    table = await ben.tournaments.next_table("arena")
    assert await at_table(page) == table.id
    onlooker = await site.open("/tournaments/arena", locale="es-ES")
    watch = region(onlooker, "Mesas en juego").get_by_role("link", name=re.compile("Ana"))
    await expect(watch).to_be_visible()
    await check_screen(onlooker, "arena-es", axe=False)
    await watch.click()
    await expect(onlooker.get_by_text("De espectador")).to_be_visible()
