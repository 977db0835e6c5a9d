"""Where the operator has accounts of their own, and their page sends a player back with a JWT."""

import threading
import time
from socketserver import ThreadingMixIn

import pytest
from playwright.async_api import expect

from tapete_runtime.auth.tokens import Role
from testkit.harness import played
from tests.browser.account.finding import heading, link
from tests.browser.site import button, check_screen
from tests.lobby.accounts.test_jwts import Provider, token

pytestmark = pytest.mark.asyncio(loop_scope="module")


class SignInService(ThreadingMixIn, Provider):
    """Chromium opens connections ahead of need, which would hold up a single thread."""

    daemon_threads = True


@pytest.fixture(scope="module")
def site_settings():
    with SignInService() as provider:
        threading.Thread(target=provider.serve_forever, args=[0.1], daemon=True).start()
        page = f"http://127.0.0.1:{provider.server_port}/sign-in"  # `sends_back` answers for it
        yield {"sign_in": provider.settings, "web": {"sign_in_url": page}}
        provider.shutdown()


async def sends_back(site, page, jwt):
    back = {"location": f"http://{site.host}/#jwt={jwt}"}
    await page.route(
        site.world.settings.web.sign_in_url, lambda route: route.fulfill(status=302, headers=back)
    )


async def owner_of(site, subject):
    player = site.world.client()
    await player.sign_in_with_jwt(token(sub=subject))
    return player


async def is_player(page, player):
    await expect(page.get_by_text(f"Your player id is {player.player_id}")).to_be_visible()


async def test_a_guest_who_has_played_links_their_account_and_signs_out(site):
    ana = await site.player()
    await played([ana, await site.player()], "brisca")
    page = await site.open("/profile", ana)
    await sends_back(site, page, token(sub="ana"))
    await link(page, "Sign in").click()
    await expect(heading(page, "Is this account yours?")).to_be_visible()
    assert page.url == f"http://{site.host}/profile"
    assert not (await ana.account()).linked
    await check_screen(page, "jwt-offer")
    await button(page, "Link it to my player").click()
    await is_player(page, ana)
    assert (await owner_of(site, "ana")).player_id == ana.player_id

    await button(page, "Sign out").click()
    await page.wait_for_url("/")
    await link(page, "Profile").click()
    await expect(page.get_by_text("You are a guest.")).to_be_visible()
    await expect(page.get_by_text(ana.player_id)).to_be_hidden()
    await link(page, "Sign in").click()  # this guest has nothing to lose, and has asked
    await is_player(page, ana)


async def test_a_link_from_a_stranger_changes_nothing_unasked(site):
    ana, ben = await site.player(), await owner_of(site, "ben")
    page = await site.open(f"/profile#jwt={token(sub='stranger')}", ana)
    await button(page, "No, stay as I am").click()
    await is_player(page, ana)
    assert not (await ana.account()).linked

    await page.goto(f"/profile#jwt={token(sub='ben')}")
    await button(page, "Link it to my player").click()
    await expect(page.get_by_text("That account already has a player")).to_be_visible()
    await button(page, "Switch to that account").click()
    await is_player(page, ben)
    await page.goto(f"/profile#jwt={token(sub='stranger')}")
    await expect(page.get_by_text("It is not the account that you use here")).to_be_visible()
    await page.reload()
    await is_player(page, ben)
    await page.goto("/profile#jwt=nonsense")
    await expect(page.get_by_text("Your sign-in was not accepted.")).to_be_visible()
    await is_player(page, ben)

    await button(page, "Sign out").click()
    await page.wait_for_url("/")
    await link(page, "Profile").click()
    await is_player(page, ana)


async def test_without_guests_a_visitor_signs_in_and_stays_so_while_a_token_lasts(site):
    site.patch.setitem(vars(site.world.settings.sign_in), "guests", False)
    carmen = await owner_of(site, "carmen")
    page = await site.open("/profile")
    await expect(heading(page, "Sign in to play")).to_be_visible()
    await check_screen(page, "sign-in", axe=False)
    await sends_back(site, page, token(sub="carmen"))
    await link(page, "Sign in").click()
    await is_player(page, carmen)

    async def reload_with(**expired):
        change = """(expired) => {
          const key = "tapete-web:1:session";
          localStorage[key] = JSON.stringify({...JSON.parse(localStorage[key]), ...expired});
        }"""
        await page.evaluate(change, expired)
        await page.reload()

    await reload_with(jwt=token(sub="carmen", exp=time.time() - 3600))
    await is_player(page, carmen)
    await reload_with(token=site.world.tokens.issue(Role.PLAYER, carmen.player_id, -1))
    await expect(heading(page, "Sign in again")).to_be_visible()
    await link(page, "Sign in").click()
    await is_player(page, carmen)
