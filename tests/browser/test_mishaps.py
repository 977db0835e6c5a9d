"""Whatever happens to the page or the server, the player gets back to their seat and is told what is going on."""

from contextlib import AsyncExitStack

import pytest
from playwright.async_api import expect

from testkit.harness import eventually, tapete
from testkit.servers import free_port
from tests.browser.duel import Duel, queue_for_a_duel, start_duel
from tests.browser.site import SETTINGS, Site, button, check_screen

pytestmark = pytest.mark.asyncio(loop_scope="module")

LOST = "Connection lost. Getting you back to the table…"


class Network:
    """What lies between a page and the server."""

    def __init__(self):
        self.is_down, self._sockets = False, []

    async def serve(self, page):
        await page.route_web_socket("**", self._connect)
        await page.clock.install()

    async def go_down(self):
        self.is_down = True
        while self._sockets:
            await self._sockets.pop().close()

    def go_silent(self):
        """As for a phone that has slept: the connections are dead, and neither end has been told."""
        for socket in self._sockets:
            socket.on_message(lambda _: None)
        self._sockets = []

    async def _connect(self, socket):
        if self.is_down:
            await socket.close()
        else:
            self._sockets += [socket, socket.connect_to_server()]


async def test_a_reload_keeps_the_place_in_the_queue_the_seat_and_the_result(site):
    player = await site.player()
    page = await queue_for_a_duel(site, player)
    (ticket,) = await eventually(player.tickets)
    await page.reload()
    await expect(button(page, "Cancel")).to_be_visible()
    duel = await start_duel(site, page)
    assert [each.id for each in await player.tickets()] == [ticket.id]

    await duel.play_a_card()
    await page.goto("/")
    await expect(page).to_have_url(f"/table/{duel.table.id}")
    await duel.play_out(played=1)

    await page.reload()
    await button(page.get_by_role("region", name="Result"), "Was it fair?").click()
    await expect(page.get_by_text("A random number from this device went into the shuffle")).to_be_visible()


async def test_a_lost_network_and_a_sleep_are_told_and_recovered_from(site):
    network = Network()
    duel = await start_duel(site, page := await queue_for_a_duel(site, prepare=network.serve))
    await duel.play_a_card()

    await network.go_down()
    await expect(page.get_by_text(LOST)).to_be_visible()
    await check_screen(page, "table.offline")
    await page.clock.fast_forward("05:00")  # far longer than the SDK goes on trying by itself
    network.is_down = False
    await expect(page.get_by_text(LOST)).to_be_hidden()
    await duel.play_a_card()

    await expect(duel.lit.first).to_be_visible()
    network.go_silent()
    name = (await duel.lit.first.text_content()).rstrip("0123456789")
    await duel.lit.first.click()
    await page.clock.fast_forward("05:00")
    await expect(button(duel.hand, name)).to_have_count(0)  # the move that was made into the void
    await duel.play_a_card()
    duel.opponent.cancel()


async def test_a_second_tab_takes_the_seat_and_the_first_can_take_it_back(site):
    duel = await start_duel(site, first := await queue_for_a_duel(site))
    await duel.play_a_card()
    second = await first.context.new_page()
    await second.goto("/")
    await expect(first.get_by_text("You are now playing this seat somewhere else.")).to_be_visible()
    duel.opponent.cancel()
    await (other := Duel(second, duel.table)).play_a_card()

    await first.bring_to_front()
    await button(first, "Play here").click()
    await expect(button(second, "Play here")).to_be_visible()
    await duel.play_a_card()
    other.opponent.cancel()


async def test_a_match_goes_on_after_the_server_restarts(chromium, tmp_path, monkeypatch):
    store = {"data": tmp_path, "port": free_port(), "web": {"port": free_port()}, "log_level": "error"}
    async with AsyncExitStack() as pages:
        async with tapete(store, **SETTINGS) as world:
            site = Site(world, chromium, pages, monkeypatch)
            page, opponent = await queue_for_a_duel(site), await site.player()
            duel = Duel(page, await opponent.join("brisca", 100, seats=2))
            await duel.play_a_card()
            duel.opponent.cancel()
        await expect(page.get_by_text(LOST)).to_be_visible()

        async with tapete(store, **SETTINGS) as world:
            again = world.client()
            await again.sign_in_guest(opponent.secret)
            duel = Duel(page, await again.resume(duel.table.id))
            for _ in range(2):
                await duel.play_a_card()
            await expect(page.get_by_text(LOST)).to_be_hidden()
            duel.opponent.cancel()
    assert site.errors == []
