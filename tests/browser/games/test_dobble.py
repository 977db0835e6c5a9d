import pytest

from tests.browser.playing import play_scripts
from tests.browser.scripts import scripts_for

pytestmark = pytest.mark.asyncio(loop_scope="module")


def mostly_right(match, seat, chance):
    view = match.view(seat)
    (shared,) = set(view.tops[seat].symbols) & set(view.centre.symbols)
    return (
        f"match {shared} {view.centre.number}"
        if chance.random() < 0.6
        else chance.choice(match.legal_moves(seat))
    )


async def test_the_symbol_that_takes_a_card_is_the_only_one_named_on_both(site):
    (script,) = scripts_for("dobble", 8, choose=mostly_right)

    async def gesture(screen, _verb, symbol, _card):
        own = screen.board.get_by_role("region", name="Your card").get_by_role("button")
        centre = screen.board.get_by_role("region", name="Centre card").get_by_role("img")
        names = await own.all_text_contents()
        (shared,) = set(names) & set(await centre.evaluate_all("all => all.map(each => each.ariaLabel)"))
        name = names[list(screen.view.tops[script.seat].symbols).index(int(symbol))]
        assert (name == shared) == (int(symbol) in screen.view.centre.symbols)
        await screen.touch(name)

    await play_scripts(site, [script], gesture, stake=100)
