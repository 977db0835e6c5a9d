"""What the lobby's tests share."""

import asyncio
import re

from playwright.async_api import expect

from tests.browser.site import PATIENCE_MS


def link(scope, name):
    return scope.get_by_role("link", name=name, exact=True)


def region(scope, name):
    return scope.get_by_role("region", name=name, exact=True)


async def choose(scope, group, name):
    await scope.get_by_role("group", name=group).get_by_role("radio", name=name, exact=True).check()


async def named(site, *names):
    players = await asyncio.gather(*(site.player() for _ in names))
    await asyncio.gather(*(each.set_display_name(name) for each, name in zip(players, names, strict=True)))
    return players


async def befriend(one, other):
    await one.friends.request(await other.friends.code())
    await other.friends.accept(one.player_id)


async def at_table(page):
    """Until the page shows a table. Gives its id."""
    await expect(page).to_have_url(re.compile("/table/"))
    return page.url.rpartition("/")[2]


async def first_of(stream, fits):
    async with asyncio.timeout(PATIENCE_MS / 1000):
        return await anext(item async for item in stream if fits(item))


async def play_out(table):
    return await table.play(lambda view, legal_moves: legal_moves[0])
