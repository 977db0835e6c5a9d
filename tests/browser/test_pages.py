"""How the client is served: its size, its policy, and the operator's name, logo and colours."""

import asyncio
from urllib.error import HTTPError

import pytest
from playwright.async_api import expect

from tests.browser.served import fetch
from tests.browser.site import button, check_screen

pytestmark = pytest.mark.asyncio(loop_scope="module")

NAME = 'Casa </title>"Pepe"'
LOGO = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1" fill="tan"/></svg>'
)


@pytest.fixture(scope="module")
def site_settings(tmp_path_factory):
    (logo := tmp_path_factory.mktemp("brand") / "Logo.SVG").write_text(LOGO)
    return {"web": {"name": NAME, "logo": logo, "accent": " 00F", "felt": "#402020"}}


async def test_a_first_visit_is_light_loads_nothing_from_elsewhere_and_plays_in_two_taps(site):
    page = await site.open()
    game = page.get_by_role("link", name="Brisca").first
    await expect(game).to_be_visible()
    loaded = await page.evaluate(
        "performance.getEntries().filter(each => each.encodedBodySize).map(each => [each.name, each.encodedBodySize])"
    )
    assert sum(size for _, size in loaded) <= 150_000
    assert [url for url, _ in loaded if not url.startswith(f"http://{site.host}/") or ".game" in url] == []
    await expect(page.get_by_role("link", name=NAME)).to_be_visible()

    await game.click()
    await expect(play := button(page, "Play the bots")).to_have_css("background-color", "rgb(0, 0, 255)")
    await expect(play).to_have_css("color", "rgb(255, 255, 255)")
    await play.click()
    await expect(page.get_by_role("region", name="Your hand").get_by_role("button")).to_have_count(3)
    await expect(page.get_by_role("region", name="Table", exact=True)).to_have_css(
        "background-color", "rgb(64, 32, 32)"
    )
    await check_screen(page, "brand")


async def test_the_policy_stops_injected_markup_and_other_hosts(site):
    page = await site.open("/no/such/screen")
    await expect(page.get_by_role("heading", name="There is no such page")).to_be_visible()
    attempt = "async (code) => { try { await code; return 'allowed' } catch { return 'refused' } }"
    elsewhere = site.host.replace("127.0.0.1", "localhost")
    for code in (
        "document.body.innerHTML = '<b>hello</b>'",
        f"fetch('http://{elsewhere}/logo.svg', {{mode: 'no-cors'}})",
    ):
        assert await page.evaluate(attempt.replace("await code", f"await ({code})")) == "refused"
    await page.close()
    site.errors.clear()


async def test_files_are_cached_and_no_path_leaves_the_client(site):
    def ask(path, **headers):
        try:
            return fetch(f"http://{site.host}", path, **headers)
        except HTTPError as error:
            return error.code

    def check():
        headers, logo = ask("/brand/logo")
        assert (headers["content-type"], logo.decode()) == ("image/svg+xml", LOGO)
        assert ask("/brand/logo", if_none_match=headers["etag"]) == 304
        assert [ask(path) for path in ("/assets/gone.js", "/../pages.py", "/%2e%2e/pages.py")] == [404] * 3

    await asyncio.to_thread(check)


@pytest.mark.parametrize("path", ["/nowhere", "/table/%E0%A4%A"])
async def test_an_address_that_is_no_screen_says_so(site, path):
    page = await site.open(path)
    await expect(page.get_by_role("heading", name="There is no such page")).to_be_visible()


async def test_a_browser_that_blocks_storage_is_warned_and_still_plays(site):
    async def block(page):
        await page.add_init_script("""for (const name of ["localStorage", "sessionStorage"])
          Object.defineProperty(window, name, {get() { throw new DOMException("", "SecurityError"); }});""")

    page = await site.open("/games/brisca", prepare=block)
    await expect(page.get_by_text("This browser is not saving anything")).to_be_visible()
    await button(page, "Play the bots").click()
    await expect(page.get_by_role("region", name="Your hand").get_by_role("button")).to_have_count(3)
