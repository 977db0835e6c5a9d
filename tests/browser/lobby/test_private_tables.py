import asyncio
import re

import pytest
from playwright.async_api import expect

from tapete_client import TicketClosed
from tests.browser.lobby.visiting import at_table, befriend, choose, first_of, link, named, play_out, region
from tests.browser.playing import seat_all
from tests.browser.site import button, check_screen

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def shared_code(page):
    url = await page.get_by_role("textbox", name="Link to this table").input_value()
    return url.rpartition("/join/")[2]


async def test_a_host_invites_and_seats_a_partner_and_starts_with_bots(site):
    ana, ben, carmen = await named(site, "Ana", "Bartolomé de las Casas y Peña", "Carmen")
    await befriend(ana, ben)
    host = await site.open("/games/tute", ana)
    await link(host, "Set up a private table").click()
    await host.get_by_role("checkbox", name="must beat").check()
    await check_screen(host, "setup")
    await button(host, "Create the table").click()
    code = await shared_code(host)
    await button(host, re.compile("^Invite Bartolomé")).click()
    told = await first_of(ben.notifications.watch(), lambda told: told.HasField("invited_to_table"))
    assert told.invited_to_table.invitation_code == code

    stranger = asyncio.create_task(carmen.accept(code))
    guest = await site.open(f"/join/{code}", ben)
    await expect(guest.get_by_role("list", name="House rules")).to_contain_text("must beat")
    await check_screen(guest, "join")
    await button(guest, "Sit down").click()
    await button(guest, "Take seat 3").click()
    await button(host, "Take seat 1").click()
    await expect(region(host, "Seats")).to_contain_text(re.compile("Give up seat 1.*Bartolomé"))
    await expect(host.get_by_role("heading", name="At the table: 3 of 4")).to_be_visible()
    await check_screen(host, "waiting-room")
    await button(host, "Remove Carmen").click()
    with pytest.raises(TicketClosed, match=r"(?i)removed"):
        await stranger

    await button(host, "Fill with bots and start").click()
    table_id = await at_table(host)
    assert await at_table(guest) == table_id
    seats = (await ana.resume(table_id)).info.seats
    assert [seat.player_id for seat in seats] == [ana.player_id, "", ben.player_id, ""]


async def test_a_guest_types_the_code_and_agrees_to_a_smaller_table_for_coins(site):
    host, guest = await site.open("/games/escoba/private"), await site.open("/join/NOSUCH")
    await choose(host, "Players", "3")
    await host.get_by_role("spinbutton", name="Stake").fill("250")
    await host.get_by_role("spinbutton", name="The score that wins.").fill("21")
    await check_screen(host, "setup-staked", axe=False)
    await button(host, "Create the table").click()

    await expect(guest.get_by_role("main").get_by_role("alert")).to_contain_text("code")
    await check_screen(guest, "join-unknown")
    await guest.get_by_role("textbox", name="Code").fill(f" {(await shared_code(host)).lower()}")
    await button(guest, "Find the table").click()
    await expect(guest.get_by_role("list", name="House rules")).to_have_text("The score that wins. 21")
    await button(guest, "Sit down for 250 coins").click()
    await guest.get_by_role("checkbox", name="as few as 2 players").click()
    await expect(host.get_by_text("Agrees to 2 or more")).to_be_visible()
    await check_screen(guest, "waiting-room-guest", axe=False)
    await button(host, "Start with 2 players").click()
    assert await at_table(host) == await at_table(guest)


async def test_a_host_who_steps_away_keeps_the_table_until_they_close_it(site):
    ana = await site.player()
    page = await site.open("/games/mus/private", ana)
    await button(page, "Create the table").click()
    code = await shared_code(page)
    await button(page, "Come back later").click()
    await expect(region(page, "Your place is being kept")).to_contain_text(code)
    await check_screen(page, "own-tables", axe=False)
    await link(page, "Go back to it").click()
    await button(page, "Sit down").click()
    await button(page, "Close the table").click()
    await expect(page.get_by_text("The host has closed the table")).to_be_visible()
    assert not await ana.private_tables.all()


async def test_a_player_accepts_a_rematch(site):
    (ana, table), (ben, other) = await seat_all(site, "domino-express", 2, stake=100)
    await asyncio.gather(play_out(table), play_out(other))
    asking = asyncio.create_task(ana.rematch(table.id, 100))
    await first_of(ben.notifications.watch(), lambda told: told.HasField("rematch_offered"))
    page = await site.open(f"/rematch/{table.id}", ben)
    await expect(page.get_by_text("Ana is waiting for you.")).to_be_visible()
    await button(page, "Sit down for 100 coins").click()
    assert await at_table(page) == (await asking).id
