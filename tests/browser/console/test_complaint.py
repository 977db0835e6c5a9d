"""A player writes "I was robbed in yesterday's Tute", and gives only a name. Support settles it."""

import pytest
from playwright.async_api import expect

from tapete.v1.reports_pb2 import REPORT_REASON_CHEATING, REPORT_STATE_CLOSED
from tapete.v1.table_pb2 import PHRASE_LAUGH
from tapete_runtime.auth.tokens import Role
from testkit.harness import played, settled
from tests.browser.console.desk import change, check_on_a_phone, fact, go_to, open_console, row
from tests.browser.lobby.visiting import link, named, region
from tests.browser.site import button

pytestmark = pytest.mark.asyncio(loop_scope="module")

SUPPORTS_SECTIONS = [
    *("Overview", "Players", "Matches", "Figures", "Changes", "Reports", "Pairs"),
    *("Settings", "Games", "Jackpot pools", "Tournaments", "Announcements", "Health"),
]


@pytest.fixture(scope="module")
def site_settings():
    return {"limits": {"support_refunds_per_day": 800}}


async def a_lost_match(site):
    """Gives its id, and its losers and winners. The first loser is the one who writes."""
    players = await named(site, "Ana", "Bea", "Carlos", "Dani")
    tables = await played(players, "tute", 500)
    await settled(players)
    sides = [[], []]
    for player, table in zip(players, tables, strict=True):
        sides[table.seat in table.ending.winners].append(player)
    await sides[0][0].set_display_name("<b>Begoña</b> Núñez")
    return tables[0].id, *sides


async def test_support_finds_the_player_replays_the_match_and_refunds_it_once(site, server_clock):
    table_id, (robbed, partner), (winner, _) = await a_lost_match(site)
    await winner.chat.say(table_id, PHRASE_LAUGH)
    report = await robbed.reports.file(
        winner.player_id, REPORT_REASON_CHEATING, table_id=table_id, comment="He saw my cards"
    )
    server_clock.advance(24 * 3600)
    page = await open_console(site, Role.SUPPORT, "marta")
    await expect(fact(page, "Open reports")).to_have_text("1")

    await page.get_by_role("searchbox").fill(" begona ")
    await page.keyboard.press("Enter")
    await link(region(page, "Players found"), "<b>Begoña</b> Núñez").click()
    await expect(fact(page, "Coins to play with")).to_have_text("9,500")
    await expect(row(region(page, "Matches"), "Tute")).to_contain_text("Lost500-500")
    await expect(region(page, "Reports that they made")).to_contain_text("He saw my cards")
    await expect(region(page, "Reports of them")).to_contain_text("Nobody has reported them.")
    await expect(page.get_by_role("main").get_by_role("button")).to_have_count(0)
    await check_on_a_phone(page, "player")

    # All 40 cards are dealt, ten to each seat.
    await link(region(page, "Matches"), "Tute").click()
    hands = region(page, "Table").get_by_role("group").get_by_role("img", name="The ")
    await expect(hands).to_have_count(40)
    await button(page, "Step forward").click()
    await expect(hands).to_have_count(39)
    await check_on_a_phone(page, "match")

    seats = region(page, "Seats")
    await expect(seats).to_contain_text("You can still refund 800 coins today")
    await expect(button(seats, "Refund")).to_have_count(2)
    own_seat = seats.get_by_role("row").filter(has=link(page, "<b>Begoña</b> Núñez"))
    await change(own_seat, "Refund", why="The winners signalled")
    assert await settled([robbed, partner]) == [10_000, 9500]
    await page.reload()
    await expect(own_seat).to_contain_text("Refunded")
    await expect(seats).to_contain_text("You can still refund 300 coins today")
    await expect(seats).to_contain_text("Over your total")
    await expect(seats.get_by_role("button")).to_have_count(0)

    await link(seats, "<b>Begoña</b> Núñez").click()
    await expect(row(region(page, "Statement"), "marta: The winners signalled")).to_contain_text("+50010,000")
    await expect(row(region(page, "Changes made to them"), "marta")).to_contain_text("Refund")

    await go_to(page, "Reports")
    await link(row(page, "He saw my cards"), "Cheating").click()
    await expect(row(page, "Ha, ha!")).to_contain_text("Reported")
    await change(page, "Close report", why="Refunded")
    closed = (await site.world.operator().reports.get(report)).report
    assert (closed.state, closed.closed_by, closed.why) == (REPORT_STATE_CLOSED, "marta", "Refunded")

    await expect(page.get_by_role("navigation").get_by_role("link")).to_have_text(SUPPORTS_SECTIONS)
    main = page.get_by_role("main")
    for section, text in (
        ("Settings", "Rake"),
        ("Games", "Tute"),
        ("Jackpot pools", "Reserve"),
        ("Tournaments", "No tournament repeats."),
        ("Announcements", "Nothing is being announced."),
        ("Health", "Serving"),
    ):
        await go_to(page, section)
        await expect(main).to_contain_text(text)
        await expect(main.get_by_role("button")).to_have_count(0)
    await page.goto("/console/staff")
    await expect(page.get_by_role("heading", name="This page is not for your role")).to_be_visible()
