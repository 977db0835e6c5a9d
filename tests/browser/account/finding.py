"""Finding the parts of the player's own screens, and making people to fill them."""

from tests.browser.site import button


def link(scope, name):
    return scope.get_by_role("link", name=name, exact=True)


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def heading(page, name):
    return page.get_by_role("heading", level=1, name=name, exact=True)


def row_of(scope, text):
    return scope.get_by_role("listitem").filter(has_text=text)


async def confirm(scope, name):
    """Touches a button that asks first, and agrees."""
    await button(scope, name).click()
    await button(scope.get_by_role("dialog"), name).click()


async def named(site, name, avatar=0):
    player = await site.player()
    await player.set_display_name(name)
    await player.profiles.set_avatar(avatar)
    return player


async def befriend(one, other):
    await one.friends.request(await other.friends.code())
    await other.friends.accept(one.player_id)
