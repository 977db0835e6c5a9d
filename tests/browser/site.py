"""Opening the client as a player, and the checks that every screen must pass."""

import os
import secrets
from pathlib import Path

from playwright.async_api import expect

ROOT = Path(__file__).parents[2]
SCREENS = os.environ.get("WEB_SCREENS")
"""A folder. With it, each screen that is checked is saved there, as on a phone and as on a desk."""
PHONE, DESK = {"width": 360, "height": 640}, {"width": 1280, "height": 800}
SETTINGS = {
    # No turn runs out, however busy the machine is.
    "clocks": {"bot_delay": 0, "percent": 10_000, "ready": 600},
    "limits": {
        "work_percent": 100_000,
        "guests_per_hour": 10_000,
        "calls_per_second": 1000,
        "actions_per_second": 1000,
    },
}
PATIENCE_MS = 1000 * int(os.environ.get("WEB_PATIENCE", 60))
expect.set_options(timeout=PATIENCE_MS)

_AXE = ROOT / "node_modules/axe-core/axe.min.js"
_RUN_AXE = """async () => (await axe.run({resultTypes: ["violations"]})).violations
  .filter(({impact}) => ["serious", "critical"].includes(impact))
  .map(({id, nodes}) => `${id}: ${nodes[0].html.slice(0, 200)} ${nodes[0].failureSummary}`)"""
_MISFITS = """() => {
  const found = document.documentElement.scrollWidth > innerWidth ? ["The page scrolls sideways."] : [];
  for (const control of document.querySelectorAll(".board-pieces button:not([aria-disabled=true], :disabled)")) {
    const {left, right, top, bottom, width, height} = control.getBoundingClientRect();
    const name = control.ariaLabel ?? control.textContent;
    if (Math.min(width, height) < 23.5) found.push(`${name} is too small to tap.`);
    if (left < 0 || top < 0 || right > innerWidth || bottom > innerHeight) found.push(`${name} is cut off.`);
  }
  return found;
}"""


class Site:
    def __init__(self, world, chromium, stack, patch):
        self.world, self._chromium, self._stack, self.patch = world, chromium, stack, patch
        self.host = f"127.0.0.1:{world.server.web_port}"
        self.errors = []
        """What any page has thrown or complained of, such as a breach of its Content-Security-Policy."""

    async def player(self, **options):
        """An SDK client, with the `secret` by which a browser can be the same player."""
        client = self.world.client(**options)
        client.secret = await client.sign_in_guest(secrets.token_hex(16))
        return client

    async def open(
        self, path="/", player=None, *, locale="en-GB", pace="quick", motion="reduce", prepare=None
    ):
        """A page on a phone of its own. Without a `player` it is a first visit. `prepare` is given it while blank."""
        kept = {"tapete-web:1:pace": pace} | ({f"tapete:{self.host}:secret": player.secret} if player else {})
        storage = [{"name": name, "value": value} for name, value in kept.items()]
        context = await self._chromium.new_context(
            base_url=f"http://{self.host}",
            viewport=PHONE,
            locale=locale,
            reduced_motion=motion,
            storage_state={
                "cookies": [],
                "origins": [{"origin": f"http://{self.host}", "localStorage": storage}],
            },
        )
        self._stack.push_async_callback(context.close)
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda thrown: self.errors.append(thrown.error.stack))
        context.on("console", self._note)
        page = await context.new_page()
        if prepare:
            await prepare(page)
        await page.goto(path)
        return page

    def _note(self, message):
        if message.type == "error" and "WebSocket connection" not in message.text:
            self.errors.append(message.text)


async def check_screen(page, name, *, axe=True):
    """On a phone nothing is cut off or too small to tap, and axe finds nothing serious."""
    for device, size in (("desk", DESK), ("phone", PHONE)) if SCREENS else ():
        await page.set_viewport_size(size)
        await page.screenshot(path=Path(SCREENS, f"{name}.{device}.png"), animations="disabled")
    assert not (misfits := await page.evaluate(_MISFITS)), f"{name}: {misfits}"
    if axe:
        if not await page.evaluate("'axe' in window"):
            await page.evaluate(_AXE.read_text())
        assert not (violations := await page.evaluate(_RUN_AXE)), f"{name}: {violations}"


def button(scope, name):
    """By its whole name, or by a pattern."""
    return scope.get_by_role("button", name=name, exact=True)
