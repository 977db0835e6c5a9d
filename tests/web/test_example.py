"""examples/browser, built from the protos and played in Chromium."""

import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.async_api import async_playwright

from testkit.harness import tapete
from testkit.servers import NotInstalled
from tests.web.browser import web_url

EXAMPLE = Path(__file__).parents[2] / "examples" / "browser"
CONTENT_TYPES = {
    "connect": {"application/json", "application/connect+json"},
    "grpc-web": {"application/grpc-web+proto"},
}


@pytest.fixture
def site():
    """On another port than Tapete's, so that every call crosses origins."""
    if not (shutil.which("npm") and (EXAMPLE / "node_modules").exists()):
        raise NotInstalled("Install Node.js 20 or later, and run `npm install` in examples/browser.")
    built = subprocess.run(["npm", "run", "build"], cwd=EXAMPLE, capture_output=True, text=True)
    assert built.returncode == 0, built.stdout + built.stderr
    files = partial(SimpleHTTPRequestHandler, directory=EXAMPLE / "dist")
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
async def chromium():
    if not (program := shutil.which("chromium")):
        raise NotInstalled("chromium is not installed: apt-get install chromium.")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=program, args=["--disable-gpu", "--disable-quic"]
        )
        yield browser
        await browser.close()


async def visit(chromium, url):
    """As a new guest who presses the first button until the page is done. Gives it, and the content types it sent."""
    page, sent = await chromium.new_page(), set()
    page.on("request", lambda request: request.method == "POST" and sent.add(request.headers["content-type"]))
    await page.goto(url)
    press = "() => (document.querySelector('button')?.click(), 'done' in document.body.dataset)"
    await page.wait_for_function(press, polling=10, timeout=120_000)
    return page, sent


async def test_the_page_finishes_a_match_and_reads_an_error_by_each_protocol(sqlite_store, site, chromium):
    async with tapete(sqlite_store, clocks={"bot_delay": 0}, limits={"guests_per_hour": 2}) as system:
        urls = {name: f"{site}/?server={web_url(system)}&protocol={name}" for name in CONTENT_TYPES}
        for protocol, url in urls.items():
            page, sent = await visit(chromium, url)
            ours, theirs = map(int, (await page.text_content("#score")).split(" to "))
            assert ours + theirs == 120
            assert await page.text_content("#status") == ("You won." if ours >= 60 else "You lost.")
            assert sent == CONTENT_TYPES[protocol]
        for url in urls.values():
            page, _ = await visit(chromium, url)
            assert (await page.text_content("#status")).startswith(
                "RATE_LIMITED: That is past the limit guests"
            )
