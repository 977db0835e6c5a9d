"""Gestures that the tests of several games make."""

from tests.browser.playing import Screen, seat_all
from tests.browser.site import button


async def sit_down(site, game, seats, options=None, *, seed=None, after=(), seat=0, **page):
    """The browser takes a seat, `after` some seats' moves. Gives its screen, and every seat's table."""
    seated = await seat_all(site, game, seats, options, seed=seed)
    for mover, move in after:
        await seated[mover][1].move(move)
    player, table = seated[seat]
    table.close()
    screen = Screen(await site.open(f"/table/{table.id}", player, **page), table.info)
    return screen, [table for _, table in seated]


async def stop_looking(screen):
    """In one step, since the pause may end by itself at any moment."""
    await button(screen.board, "Continue").evaluate_all("found => found.forEach(each => each.click())")


async def answer_rejoining(screen, verb):
    await screen.touch(f"Rejoin with {screen.view.standing.offer.total}" if verb == "rejoin" else "Go out")


async def confirm(screen, name):
    await screen.touch(name)
    await button(screen.page.get_by_role("dialog", name=name), name).click()


async def drag(piece, target, *, across=0.5):
    """With the mouse, to a point that is this far across the target."""
    mouse, goal = piece.page.mouse, await target.bounding_box()
    await piece.hover(position={"x": 10, "y": 10})
    await mouse.down()
    await mouse.move(goal["x"] + goal["width"] * across, goal["y"] + goal["height"] / 2, steps=3)
    await mouse.up()
