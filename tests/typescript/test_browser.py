"""The TypeScript SDK in Chromium, by way of examples/browser. And Connect and gRPC-Web, from a real browser."""

import asyncio
import gzip
from functools import partial
from http.server import SimpleHTTPRequestHandler
from pathlib import Path

import pytest
from playwright.async_api import async_playwright

from testkit.servers import chromium_program

EXAMPLE = Path(__file__).parents[2] / "examples/browser/dist"
CHECKED = "The sealed log agrees with what you saw. Your seed is in it. Its moves were not replayed."
# Unlike 127.0.0.1 it is no secure context, so the page has no `crypto.subtle`.
PLAIN_HOST = "tapete.test"


@pytest.fixture
def site(server, serve_http):
    """On another port than Tapete's, so that every call crosses origins."""
    with serve_http(partial(SimpleHTTPRequestHandler, directory=EXAMPLE)) as port:
        yield f"http://{PLAIN_HOST}:{port}/?server={server.socket_address}"


@pytest.fixture
async def browser():
    """One profile, whose tabs share their connections as a person's do."""
    flags = ["--disable-gpu", "--no-proxy-server", f"--host-resolver-rules=MAP {PLAIN_HOST} 127.0.0.1"]
    async with async_playwright() as playwright:
        chromium = await playwright.chromium.launch(executable_path=chromium_program(), args=flags)
        profile = await chromium.new_context()
        profile.set_default_timeout(120_000)
        yield profile
        await chromium.close()


async def visit(browser, url):
    page = await browser.new_page()
    await page.goto(url)
    return page


async def wait_for_turn(page):
    await page.wait_for_function("() => document.querySelector('#moves button')", polling=20)


async def play_out(page):
    press = "() => (document.querySelector('#moves button')?.click(), 'done' in document.body.dataset)"
    await page.wait_for_function(press, polling=20)
    ours, theirs = map(int, (await page.text_content("#score")).split(" to "))
    assert await page.text_content("#status") == ("You won." if ours >= 60 else "You lost.")
    assert (ours + theirs, await page.text_content("#check")) == (120, CHECKED)


async def test_ten_tabs_of_one_browser_play_at_once(site, browser):
    pages = [await visit(browser, site) for _ in range(10)]
    await asyncio.gather(*map(wait_for_turn, pages))  # so all ten matches are in play before any moves
    await asyncio.gather(*map(play_out, pages))
    whose = "() => Object.keys(sessionStorage).filter((key) => key.includes(':seat:'))[0]"
    assert len({await page.evaluate(whose) for page in pages}) == 10


async def test_a_page_on_plain_http_is_reloaded_in_mid_move_and_after_the_end(site, browser):
    page = await visit(browser, site)
    assert await page.evaluate("() => typeof crypto.subtle") == "undefined"
    await wait_for_turn(page)
    first, *kept = (await page.text_content("#hand")).split(", ")

    await page.evaluate("() => { WebSocket.prototype.send = () => {}; }")  # the move never leaves this page
    await page.get_by_role("button", name=f"play {first}", exact=True).click()
    await page.reload()
    await wait_for_turn(page)
    hand = (await page.text_content("#hand")).split(", ")
    assert (first in hand, set(kept) < set(hand)) == (False, True)

    await play_out(page)
    score = await page.text_content("#score")
    await page.reload()
    await play_out(page)
    assert await page.text_content("#score") == score

    await page.get_by_role("button", name="Play again").click()
    await wait_for_turn(page)


async def test_connect_and_grpc_web_finish_a_match_and_give_an_errors_details(site, browser, server, run):
    script = run("npx", "esbuild", "--bundle", Path(__file__).with_name("connect_page.js"))
    page, sent = await visit(browser, site.replace("/?", "/missing?")), set()
    page.on("request", lambda request: request.method == "POST" and sent.add(request.headers["content-type"]))
    await page.add_script_tag(content=script)
    for protocol in ("connect", "grpc-web"):
        url = server.socket_address.replace("ws:", "http:")
        assert await page.evaluate("(given) => playBy(...given)", [protocol, url]) == {
            "points": 120,
            "details": ["google.rpc.ErrorInfo"],
        }
    assert sent == {"application/json", "application/connect+json", "application/grpc-web+proto"}


def test_a_page_that_plays_is_small_and_loads_the_checks_only_later(run):
    """A player's client has 150 KB for its first screen, and the SDK may take 60."""
    later = "--external:@tapete/sdk/checking"
    source = EXAMPLE.with_name("src") / "main.ts"
    script = run("npx", "esbuild", "--bundle", "--minify", "--format=esm", later, source)
    assert len(gzip.compress(script.encode())) < 60_000
    assert ["tapete/seal/1" in script, "getLeaderboard" in script] == [False, False]
