"""A real server in the test's own process, and Chromium. Each file of tests has one of each."""

from contextlib import AsyncExitStack

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright

from tapete_runtime.web.pages import BUILT
from testkit.harness import tapete
from testkit.servers import NotInstalled, chromium_program
from tests.browser.site import SETTINGS, Site


@pytest.fixture(scope="module")
def site_settings():
    """A file overrides this to change sections of `SETTINGS`."""
    return {}


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def chromium():
    if not (BUILT / "index.html").exists():
        raise NotInstalled("Install Node.js 20.19 or later, and run `make typescript`.")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=chromium_program(), args=["--disable-gpu", "--no-proxy-server"]
        )
        yield browser
        await browser.close()


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def world(site_settings, tmp_path_factory):
    settings = {
        name: SETTINGS.get(name, {}) | site_settings.get(name, {}) for name in SETTINGS | site_settings
    }
    store = {"data": tmp_path_factory.mktemp("web"), "port": 0, "log_level": "warning"}
    async with tapete(store, **settings) as running:
        yield running


@pytest_asyncio.fixture(loop_scope="module")
async def site(world, chromium, monkeypatch):
    async with AsyncExitStack() as stack:
        site = Site(world, chromium, stack, monkeypatch)
        yield site
    assert site.errors == []
