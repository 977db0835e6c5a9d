"""Links, tokens and tabs."""

import pytest
from playwright.async_api import expect

from tapete_client import TapeteError
from tapete_runtime.auth.tokens import Role
from testkit.harness import eventually
from tests.browser.console.desk import change, go_to, link_for, open_console, row
from tests.browser.site import DESK, button, check_screen

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.fixture(scope="module")
def site_settings():
    return {"web": {"name": "Casa <Pepe>"}}


def heading(page):
    return page.get_by_role("heading", level=1)


async def client_of(site, page):
    """One with the page's token."""
    client = site.world.client()
    client.token = await page.evaluate("sessionStorage['tapete-console:1:token']")
    return client


async def is_refused(client):
    try:
        await client.games()
    except TapeteError as error:
        return error.reason == "TOKEN_INVALID"
    return False


async def test_a_link_signs_in_once_and_new_tabs_follow_until_signing_out(site):
    player = await site.player()
    path, sent = await link_for(site, Role.SUPPORT, "marta"), []

    async def listen(page):
        page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))

    page = await site.open(path, player, prepare=listen)
    await expect(page).to_have_title("Overview · Casa <Pepe>")
    assert page.url == f"http://{site.host}/console/"
    await page.goto("/console/figures")
    await expect(heading(page)).to_have_text("Figures")
    kept = await page.evaluate("({...localStorage})")
    assert kept == {"tapete-web:1:pace": "quick", f"tapete:{site.host}:secret": player.secret}
    assert b"GetOwnToken" in b"".join(sent)
    assert b"SignInGuest" not in b"".join(sent)

    late = await site.open(path, locale="es-ES")
    await expect(late.get_by_text("Ese enlace ya se ha usado")).to_be_visible()
    await check_screen(late, "console-spent-link")

    tab = await page.context.new_page()
    await tab.goto("/console/pairs")
    await expect(tab.get_by_text("No pair stands out.")).to_be_visible()
    copy = await client_of(site, tab)
    await button(tab, "Menu").click()
    await button(tab, "Sign out").click()
    for each in (tab, page):
        await expect(heading(each)).to_have_text("Sign in to the console")
    await eventually(lambda: is_refused(copy))


async def test_a_pasted_token_signs_in_or_is_told_why_not(site):
    page = await site.open("/console")
    await page.set_viewport_size(DESK)
    issue = site.world.tokens.issue

    async def paste(token):
        await page.get_by_label("Or paste a token").fill(token)
        await button(page, "Sign in").click()

    for token, sentence in (
        ("nonsense", "is not one of this server's"),
        (issue(Role.OPERATOR, "ana", -60), "Your token has expired."),
        (issue(Role.BACK_END, "shop", 3600), "That token is not for the console"),
    ):
        await paste(token)
        await expect(page.get_by_role("main").get_by_role("alert")).to_contain_text(sentence)
    await paste(f' "Bearer {issue(Role.AUDITOR, "olga", 3600)}" ')
    await expect(heading(page)).to_have_text("Changes")
    await expect(page.get_by_role("navigation").get_by_role("link")).to_have_text(["Changes"])


async def test_an_operator_revokes_a_token_and_its_holder_is_signed_out(site):
    leaver = await open_console(site, Role.SUPPORT, "pablo")
    copy = await client_of(site, leaver)
    page = await open_console(site, Role.OPERATOR, "ana")
    await go_to(page, "Staff")
    await change(row(page, "pablo"), "Revoke")
    await expect(row(page, "pablo")).to_contain_text("Revoked")
    await expect(row(page, "Yours")).to_contain_text("ana")
    await eventually(lambda: is_refused(copy))
    await leaver.reload()
    await expect(leaver.get_by_text("That token has been revoked")).to_be_visible()
