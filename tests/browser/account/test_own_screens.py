import json
import re
import time
from datetime import datetime

import pytest
from playwright.async_api import expect

from testkit.harness import played, refusal
from tests.browser.account.finding import confirm, heading, link, region
from tests.browser.site import DESK, button, check_screen

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.fixture(scope="module")
def site_settings():
    return {"money": {"top_up": 1000, "broke_below": 100}, "names": {"refused_words": ["admin"]}}


async def test_the_frame_leads_everywhere_and_the_wallet_gives_and_lists_coins(site):
    ana = await site.player()
    page = await site.open("/", ana)
    sections = page.get_by_role("navigation", name="Sections")
    await expect(sections.get_by_role("link")).to_have_text(["Play", "Tournaments", "Watch", "Friends"])
    await button(sections, "More").click()
    more = page.get_by_role("dialog")
    await expect(more.get_by_role("link")).to_have_text(["Leaderboards", "History", "Wallet", "Profile"])
    await check_screen(page, "more", axe=False)
    await link(more, "Wallet").click()
    await expect(heading(page, "Wallet")).to_be_focused()

    await site.world.operator().adjust(ana.player_id, -9950, "a test")
    await button(page, "Top up").click()
    await expect(link(page, "Wallet: 1,000 coins")).to_have_attribute("aria-current", "page")
    await expect(button(page, "Top up")).to_be_hidden()
    await button(page, "Collect 500 coins").click()
    await expect(region(page, "Daily coins")).to_contain_text("You can have more on")
    await expect(region(page, "Statement").get_by_role("cell")).to_have_text(
        ["+500", "1,500", "+950", "1,000", "-9,950", "50", "+10,000", "10,000"]
    )
    await check_screen(page, "wallet")

    await page.set_viewport_size(DESK)
    await expect(sections.get_by_role("link")).to_have_count(6)
    await expect(button(sections, "More")).to_be_hidden()


async def test_a_player_sets_their_name_picture_limits_and_language(site):
    ana = await site.player()
    await played([ana, await site.player()], "brisca", 100)
    page = await site.open("/profile", ana)
    for name, told in (("admin", "That name is not allowed"), ("<i>Ana</i>", "Your name is saved")):
        await page.get_by_label("Your name").fill(name)
        await button(page, "Save").click()
        await expect(page.get_by_text(told)).to_be_visible()
    await button(page, "Owl").click()
    await expect(button(page, "Owl")).to_have_attribute("aria-pressed", "true")
    shown = (await ana.profiles.get(ana.player_id)).profile
    assert (shown.display_name, shown.avatar_id) == ("<i>Ana</i>", 2)
    await expect(region(page, "Results").get_by_role("row", name="Brisca 1")).to_be_visible()

    stake, loss = (page.get_by_role("group", name=f"Most to {verb} in a day") for verb in ("stake", "lose"))
    for limit, coins, state in (
        (stake, "2000", "Your limit is 2,000, with 1,900 left."),
        (stake, "3000", "It becomes 3,000 on"),
        (loss, "500", "Your limit is 500"),
    ):
        await limit.get_by_role("spinbutton").fill(coins)
        await button(limit, "Set").click()
        await expect(limit).to_contain_text(state)
    await button(loss, "Remove").click()
    await expect(loss).to_contain_text("It ends on")
    await page.get_by_label("For how long").select_option(label="7 days")
    await confirm(region(page, "Your limits"), "Exclude me")
    await expect(page.get_by_text("You are excluded until")).to_be_visible()
    assert round(((await ana.limits.get()).excluded_until_ms / 1000 - time.time()) / 86_400) == 7
    await check_screen(page, "profile")

    await page.get_by_label("Sound").select_option("off")
    await page.get_by_label("Language").select_option(label="Español")
    await expect(heading(page, "Perfil")).to_be_visible()
    await expect(page.get_by_label("Sonido")).to_have_value("off")
    await expect(page.get_by_text("Tu exclusión dura")).to_be_visible()
    await check_screen(page, "profile.es", axe=False)


async def test_a_player_takes_their_data_deletes_their_account_and_starts_anew(site):
    ana = await site.player()
    await site.world.operator().adjust(ana.player_id, 7, "a test")
    page = await site.open("/profile", ana)
    async with page.expect_download() as download:
        await button(page, "Download my data").click()
    assert ana.player_id in str(json.loads((await (await download.value).path()).read_text())["account"])

    await button(page, "Delete my account").click()
    await check_screen(page, "delete", axe=False)
    await button(page, "Cancel").click()
    assert await ana.account()
    await confirm(region(page, "Your data"), "Delete my account")
    await page.wait_for_url("/")
    await page.reload()
    await expect(heading(page, "Your account has been deleted")).to_be_visible()
    assert (await refusal(ana.account()))[1] == "ACCOUNT_DELETED"
    await check_screen(page, "deleted", axe=False)
    await button(page, "Start as a new player").click()
    await expect(link(page, "Wallet: 10,000 coins")).to_be_visible()


async def test_one_who_is_suspended_is_told_and_can_still_set_limits(site):
    ana, operator = await site.player(), site.world.operator()
    page = await site.open("/wallet", ana)
    await expect(link(page, re.compile("^Wallet: "))).to_be_visible()
    until = datetime(datetime.now().year + 1, 3, 9, 18, 30)  # in the zone that the browser shares
    await operator.suspend_player(ana.player_id, "a test", until_ms=int(until.timestamp() * 1000))
    ends = f"The suspension ends on 9 Mar {until.year}, 18:30."
    await expect(heading(page, "Your account is suspended")).to_be_visible()
    await expect(page.get_by_text(ends)).to_be_visible()
    await expect((await site.open("/", ana)).get_by_text(ends)).to_be_visible()  # where they have no token
    await page.reload()
    await expect(page.get_by_text(ends)).to_be_visible()
    await page.get_by_role("spinbutton", name="Most to lose").fill("0")
    await page.keyboard.press("Enter")
    await expect(page.get_by_text("Your limit is 0")).to_be_visible()
    await check_screen(page, "suspended")

    await operator.reinstate_player(ana.player_id, "a test")
    await operator.delete_account(ana.player_id, "a test")
    await button(page, "Try again").click()
    await expect(heading(page, "Your account has been deleted")).to_be_visible()
