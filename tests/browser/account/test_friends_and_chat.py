import asyncio

import pytest
from playwright.async_api import expect

from tapete.v1.friends_pb2 import PRESENCE_STATE_OFFLINE
from tapete.v1.reports_pb2 import REPORT_REASON_ABUSE, REPORT_REASON_CHEATING
from tapete.v1.table_pb2 import PHRASE_APPLAUSE, PHRASE_GOOD_LUCK
from tapete_client.tournaments import tournament_terms
from testkit.harness import eventually, played, seated
from tests.browser.account.finding import befriend, confirm, heading, link, named, region, row_of
from tests.browser.playing import NAMES, seat_all
from tests.browser.site import button, check_screen

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_friends_are_made_by_code_link_and_match_and_then_watched(site):
    ana, ben, carmen, dani, eva = [await named(site, name, number) for number, name in enumerate(NAMES[:5])]
    await played([ana, eva], "brisca")
    await dani.friends.request(await ana.friends.code())
    page = await site.open(f"/friends?code={await ben.friends.code()}", ana)
    requests, friends = region(page, "Requests"), region(page, "Your friends")
    await expect(page.get_by_text(await ana.friends.code())).to_be_visible()
    assert not await ben.friends.all()  # opening a link asks nobody
    await button(page, "Add friend").first.click()
    await page.wait_for_url("/friends")
    await ben.friends.accept(ana.player_id)

    for code, told in (
        ("AAAAAAAA", "No player has"),
        ((await carmen.friends.code()).lower(), "Your request is sent."),
    ):
        await page.get_by_label("Their code").fill(code)
        await button(page, "Ask").click()
        await expect(page.get_by_text(told)).to_be_visible()
    await button(region(page, "Recent opponents"), "Add friend").click()
    await button(row_of(requests, "Carmen"), "Withdraw").click()
    await expect(requests.get_by_role("link")).to_have_text(["<b>Dani</b>", "Eva"])
    table, _ = await seated([ben, carmen], "brisca")
    await expect(row_of(friends, "Bartolomé")).to_contain_text("Playing Brisca")
    await expect(link(friends, "Watch")).to_have_attribute("href", f"/table/{table.id}")
    await check_screen(page, "friends")

    await button(requests, "Accept").click()
    await confirm(row_of(friends, "Dani"), "Remove")
    await expect(row_of(friends, "Dani")).to_be_hidden()
    await page.get_by_label("Always appear offline").check()

    async def looks_offline():
        return (await ben.friends.all())[ana.player_id].presence.state == PRESENCE_STATE_OFFLINE

    await eventually(ana.friends.is_presence_hidden)
    await eventually(looks_offline)
    await link(friends, "Watch").click()
    await expect(page.get_by_text("Watching")).to_be_visible()
    await button(page, "Moves and chat").click()
    await table.emote(PHRASE_APPLAUSE)
    await expect(page.get_by_role("log")).to_contain_text("Bravo!")
    await check_screen(page, "chat.spectator", axe=False)


async def test_what_matters_now_reaches_any_screen_and_all_is_in_the_inbox(site):
    ana, ben, operator = await site.player(), await named(site, NAMES[1]), site.world.operator()
    table, _ = await played([ana, ben], "brisca")
    page = await site.open("/wallet", ana)
    await befriend(ana, ben)
    await operator.adjust(ana.player_id, 250, "a test")
    await expect(link(page, "Notifications, 2 unread")).to_be_visible()  # not the seat, of which she knows

    code, alert = asyncio.get_running_loop().create_future(), region(page, "Notification")
    hosting = asyncio.create_task(ben.host("tute", on_code=code.set_result))
    await ben.private_tables.invite(await code, ana.player_id)
    await expect(alert).to_contain_text(f"{NAMES[1]} invites you to play Tute.")
    await expect(link(alert, "Open")).to_have_attribute("href", f"/join/{await code}")
    await check_screen(page, "alert", axe=False)
    await button(alert, "Close").click()
    announced = await operator.notifications.announce("We close at <b>ten</b>.", "a test")
    await page.reload()  # what was closed stays closed
    await expect(alert).to_have_text("We close at <b>ten</b>.")
    await button(alert, "Close").click()
    await expect(alert).to_be_hidden()

    await link(page, "Notifications, 4 unread").click()
    await expect(link(page, "Notifications")).to_be_visible()
    for text, path in (
        ("invites you", f"/join/{await code}"),
        ("has accepted", "/friends"),
        ("has given you 250 coins", "/wallet"),
        ("Your seat at Brisca", f"/matches/{table.id}"),
    ):
        await expect(page.get_by_role("link", name=text)).to_have_attribute("href", path)
    await expect(page.get_by_text("New", exact=True)).to_have_count(4)
    assert all(each.read for each in await ana.notifications.all())
    await check_screen(page, "notifications")
    await operator.notifications.withdraw_announcement(announced.id, "a test")
    hosting.cancel()
    await asyncio.wait([hosting])


async def test_a_rematch_and_a_tournament_call_lead_to_their_screens(site):
    ana, ben, operator = await site.player(), await site.player(), site.world.operator()
    table, _ = await played([ana, ben], "brisca")
    page = await site.open("/friends", ana)
    alert, asking = region(page, "Notification"), asyncio.create_task(ben.rematch(table.id))
    await expect(link(alert, "Open")).to_have_attribute("href", f"/rematch/{table.id}")
    asking.cancel()
    await asyncio.wait([asking])
    await button(alert, "Close").click()

    terms = tournament_terms("knockout", "brisca", seats=2, most_entrants=2)
    await operator.tournaments.create("cup", terms, "a test")
    await asyncio.gather(ana.tournaments.enter("cup"), ben.tournaments.enter("cup"))
    await expect(alert).to_contain_text("It is time to play")
    await link(alert, "Open").click()
    await page.wait_for_url("/tournaments/cup")
    await expect(alert).to_be_hidden()


async def test_another_player_is_looked_at_reported_muted_and_blocked(site):
    ana, ben = await site.player(), await named(site, NAMES[1], 5)
    table, _ = await played([ana, ben], "brisca")
    page = await site.open(f"/players/{ben.player_id}", ana)
    await expect(heading(page, NAMES[1])).to_be_visible()
    await button(page, "Add friend").click()
    await expect(button(page, "Withdraw")).to_be_visible()
    await expect(page.get_by_role("row", name="Brisca 1")).to_be_visible()
    await check_screen(page, "player")
    await report(page, page, "Cheating")
    (filed,) = [each async for each in site.world.operator().reports.all(player_id=ben.player_id)]
    assert (filed.reason, filed.table_id, filed.comment) == (REPORT_REASON_CHEATING, table.id, "All the time")

    await button(page, "Mute").click()
    await expect(button(page, "Unmute")).to_be_visible()
    await confirm(page, "Block")
    await expect(page.get_by_text("You have blocked this player.")).to_be_visible()
    await link(page, "Profile").click()
    kept_away = region(page, "Blocked and muted players")
    await button(kept_away, "Unblock").click()
    await button(kept_away, "Unmute").click()
    await expect(kept_away).to_contain_text("You have not blocked or muted anyone.")


async def report(page, scope, reason):
    await button(scope, "Report").click()
    dialog = page.get_by_role("dialog", name="Report a player")
    await dialog.get_by_role("radio", name=reason).check()
    await dialog.get_by_label("What happened?").fill("All the\ntime")
    await check_screen(page, "report", axe=False)
    await button(dialog, "Send the report").click()
    await expect(dialog).to_contain_text("The operator has your report.")
    await button(dialog, "Close").last.click()


async def test_a_private_table_talks_in_phrases_text_and_emotes_until_muted(site):
    (ana, own), (ben, table), (carmen, _), _ = await seat_all(site, "tute", 4)
    own.close()
    await ben.chat.say(table.id, PHRASE_GOOD_LUCK)
    page = await site.open(f"/table/{table.id}", ana)
    await expect(button(page, "Moves and chat, 1 unread")).to_be_visible()
    bubble = page.get_by_role("group", name=NAMES[1]).get_by_text("<b>Hola</b> a todos")
    await asyncio.gather(
        bubble.wait_for(), ben.chat.say(table.id, "<b>Hola</b> a todos, y que gane el mejor de los cuatro")
    )
    await check_screen(page, "chat.bubble", axe=False)

    await button(page, "Moves and chat, 2 unread").click()
    log = page.get_by_role("log")
    await button(page, "Thanks!").click()
    await expect(log).to_contain_text("You Thanks!")
    await page.get_by_role("textbox", name="Message").fill("Gracias, Ben")
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("textbox", name="Message")).to_be_empty()
    await button(page, "Laugh").click()
    await expect(log).to_contain_text("You Ha, ha!")
    await check_screen(page, "chat")

    await button(page, "Players").click()
    bens = row_of(page.get_by_role("dialog"), NAMES[1])
    await report(page, bens, "Abuse")
    await button(bens, "Mute").click()
    await expect(bens).to_contain_text("Muted")
    await check_screen(page, "chat.players", axe=False)
    await page.keyboard.press("Escape")
    await carmen.chat.say(table.id, "Adiós")
    await expect(log.get_by_role("paragraph")).to_have_text(
        ["You Thanks!", "You Gracias, Ben", "You Ha, ha!", "Carmen Adiós"]
    )
    (filed,) = [each async for each in site.world.operator().reports.all(player_id=ben.player_id)]
    assert (filed.reason, filed.table_id) == (REPORT_REASON_ABUSE, table.id)


async def test_a_public_table_has_only_the_set_phrases(site):
    ana = await site.player()
    own, _ = await seated([ana, await site.player()], "brisca")
    own.close()
    page = await site.open(f"/table/{own.id}", ana, locale="es-ES")
    await button(page, "Jugadas y chat").click()
    await button(page, "¡Hola!").click()
    await expect(page.get_by_role("log")).to_have_text("Tú ¡Hola!")
    await expect(page.get_by_role("textbox")).to_have_count(0)
    await check_screen(page, "chat.es", axe=False)


async def test_a_player_who_is_suspended_in_mid_match_stays_at_the_table(site):
    (ana, own), _ = await seat_all(site, "brisca", 2)
    own.close()
    page = await site.open(f"/table/{own.id}", ana)
    await button(page, "Moves and chat").click()
    await site.world.operator().suspend_player(ana.player_id, "a test")
    await expect(page.get_by_role("log")).to_contain_text("The operator has suspended this account.")
    await page.reload()
    await expect(region(page, "Your hand")).to_be_visible()
    await link(page, "Lobby").click()
    await expect(heading(page, "Your account is suspended")).to_be_visible()
    await expect(link(page, "Back to your table")).to_be_visible()
