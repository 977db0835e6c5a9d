"""Sitting down at the console, and making a change in it."""

import secrets

from playwright.async_api import expect

from tapete.v1.staff_pb2 import AddStaffTokenRequest
from tapete.v1.staff_pb2_grpc import StaffServiceStub
from tests.browser.site import DESK, PHONE, button, check_screen


async def link_for(site, role, name):
    """The path that `tapete admin console` prints."""
    token = site.world.tokens.issue(role, name, 7 * 86_400, token_id=secrets.token_hex(8))
    operator = site.world.operator()
    request = AddStaffTokenRequest(token=token, why="New at the desk", as_link=True)
    added = await operator.call(StaffServiceStub(operator.channel("lobby")).AddStaffToken, request)
    return f"/console/#code={added.link_code}"


async def open_console(site, role, name, **options):
    page = await site.open(await link_for(site, role, name), **options)
    await page.set_viewport_size(DESK)
    await expect(page.get_by_role("navigation")).to_be_visible()
    return page


async def go_to(page, section):
    await page.get_by_role("navigation").get_by_role("link", name=section).click()
    await expect(page.get_by_role("heading", name=section, level=1)).to_be_visible()


async def open_player(page, player):
    await go_to(page, "Players")
    await page.get_by_role("searchbox").fill(player.player_id)
    await button(page, "Search").click()
    await expect(page.get_by_role("row")).to_have_count(2)
    await page.get_by_role("row").get_by_role("link").click()


def row(scope, text):
    return scope.get_by_role("row").filter(has_text=text)


def fact(scope, name):
    """The value that is shown under a name."""
    return scope.locator(f"dt:text-is({name!r}) + dd")


async def propose(scope, label, fields, why="A good reason"):
    """Opens a change's dialog, fills it in by its labels, and sends it. Gives the dialog."""
    await button(scope, label).click()
    dialog = getattr(scope, "page", scope).get_by_role("dialog")
    for name, value in (fields | {"Why": why}).items():
        field = dialog.get_by_label(name)
        is_choice = await field.evaluate("field => field.tagName == 'SELECT'")
        await (field.select_option(label=value) if is_choice else field.fill(value))
    await button(dialog, label).click()
    return dialog


async def change(scope, label, fields=None, why="A good reason"):
    """Until the server has made it."""
    await expect(await propose(scope, label, fields or {}, why)).to_have_count(0)


async def check_on_a_phone(page, name, *, axe=True):
    await page.set_viewport_size(PHONE)
    await check_screen(page, f"console-{name}", axe=axe)
    await page.set_viewport_size(DESK)
