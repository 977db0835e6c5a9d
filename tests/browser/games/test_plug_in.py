import pytest
import pytest_asyncio
from playwright.async_api import expect

from testkit.harness import tapete
from tests.browser.gestures import sit_down, stop_looking
from tests.browser.playing import play_scripts
from tests.browser.scripts import scripts_for
from tests.browser.site import SETTINGS, check_screen
from tests.plug_ins.conftest import install  # noqa: F401

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(loop_scope="module")
async def world(install, sqlite_store):  # noqa: F811
    """A server for each test, since plug-ins are installed for one."""
    install(games={"odd-moves": "tests.plug_ins.odd_moves:ODD_MOVES"})
    async with tapete(sqlite_store, **SETTINGS) as running:
        yield running


async def test_the_example_is_played_on_the_plain_table(site):
    async def gesture(screen, verb):
        await stop_looking(screen)
        await screen.touch(verb.title())

    await play_scripts(site, scripts_for("siete-y-media", 4, {"deals": 2}), gesture, stake=100)


async def test_every_kind_of_argument_is_given_by_touch(site):
    touches = {
        "wait": ["Wait"],
        "raise 20": ["Raise", "More: 15", "More: 20", "Raise 20"],
        "play 2c": ["Throw", "Cancel", "The 2 of clubs"],
        "play 7c": ["The 7 of clubs", "Play"],
        "play 7c take kh as": ["The 7 of clubs", "Take", "The ace of spades", "The king of hearts", "Play"],
        "throw 2c 10c": ["Throw", "The 10 of clubs", "The 2 of clubs", "Throw"],
        "ask 1 for h": ["Ask", "Bartolomé de las Casas y Peña", "Hearts"],
    }
    screen, tables = await sit_down(site, "odd-moves", 2)
    seq = await screen.shows(tables[0].latest.seq)
    for move, (*first, last) in touches.items():
        for name in first:
            await screen.touch(name)
        if len(first) > 2:
            await check_screen(screen.page, f"odd-moves.{move.split()[0]}-{len(first)}", axe="take" in move)
        await screen.touch(last)
        seq = await screen.shows(seq + 1)
    await expect(screen.page.get_by_role("region", name="Result")).to_contain_text("You won!")
    replay = site.world.operator().replay(tables[0].id, open_hands=True)
    assert [step.move.move async for step in replay if step.move.move] == list(touches)
