import asyncio
import re

import pytest
from playwright.async_api import expect

from tapete_rules import GAMES, new_match
from tapete_table.match.runner import MatchRunner
from tests.browser.playing import Screen, seat_all
from tests.browser.site import button, check_screen

pytestmark = pytest.mark.asyncio(loop_scope="module")

SEED, SEATS, STAKE = b"eyes down", 3, 100


@pytest.fixture(scope="module")
def site_settings():
    return {"clocks": {"percent": 1}}


class Caller:
    """Holds the house back, so that it calls only as many balls as the test has asked for."""

    def __init__(self, patch):
        self.balls, time_out = 0, MatchRunner._time_out

        def when_asked(runner):
            if runner.log.match and len(runner.log.match.called) >= self.balls:
                asyncio.get_running_loop().call_later(0.01, runner._time_out)
            else:
                time_out(runner)

        patch.setattr(MatchRunner, "_time_out", when_asked)


def dealt(game, cards):
    version = GAMES[game].version
    return new_match(game, seats=SEATS, seed=SEED, version=version, entries=[cards] * SEATS)


@pytest.mark.parametrize(("game", "cards"), [("bingo90", 4), ("bingo75", 3), ("bingo60", 1)])
async def test_numbers_are_marked_by_hand_and_by_the_house_until_a_card_is_full(site, game, cards):
    caller, match = Caller(site.patch), dealt(game, cards)
    (player, table), *_ = await seat_all(site, game, SEATS, seed=SEED, stake=STAKE, entry=cards)
    table.close()
    page = await site.open(f"/table/{table.id}", player)
    board = Screen(page, table.info).board
    auto = board.get_by_role("switch", name="Mark for me")

    async def call_until(is_enough):
        while not is_enough():
            match.expire()
        called = match.view(0).called
        caller.balls = len(called) + bool(match.outcome())
        await expect(board.get_by_role("list", name="Last balls").get_by_role("listitem").first).to_have_text(
            re.compile(f"^[BINGO]?{called[-1]}$")
        )

    async def switch(to):
        await auto.click()
        await expect(auto).to_be_checked(checked=to == "on")
        match.play(0, f"auto {to}")

    def due():
        return [move.split()[1] for move in match.legal_moves(0) if move.startswith("mark")]

    await expect(board.get_by_role("region", name=re.compile(r"^Card \d"))).to_have_count(cards)
    await expect(board.get_by_role("list", name="Prizes").get_by_role("listitem")).to_contain_text(
        [f"{prize.coins:,} coins" for prize in table.info.prizes]
    )
    uncalled = max(match.view(0).cards[0].numbers)
    await button(board, str(uncalled)).first.click(force=True)
    await expect(page.get_by_text(f"{uncalled} has not been called")).to_be_visible()

    await call_until(lambda: len(due()) == 3)
    by_hand, *missed = due()
    await button(board, by_hand).first.click()
    await expect(button(board, f"{by_hand}, marked").first).to_be_visible()
    await check_screen(page, f"{game}.middle", axe=game == "bingo75")

    await switch("on")
    await expect(button(board, f"{missed[-1]}, marked").first).to_be_visible()
    await switch("off")
    await switch("on")

    await call_until(lambda: match.view(0).awards[0].seats)
    await expect(board.get_by_text("Line for you!")).to_be_visible()
    await check_screen(page, f"{game}.line", axe=False)
    if cards > 2:
        await board.get_by_role("switch", name="All numbers").click()
    called = ", ".join(map(str, sorted(match.view(0).called)))
    await expect(board.get_by_role("img", name=f"Called: {called}")).to_be_visible()

    await call_until(match.outcome)
    result = page.get_by_role("region", name="Result")
    await expect(result.get_by_role("heading")).to_have_text("You won!")
    await expect(
        result.get_by_role("row", name=f"Bingo You ball {match.view(0).awards[2].call}")
    ).to_be_visible()
    await check_screen(page, f"{game}.end", axe=False)
