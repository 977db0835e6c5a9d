import re

import pytest
from playwright.async_api import expect

from tapete_bots import new_bot
from tapete_rules import new_match
from tests.browser.gestures import answer_rejoining, drag, sit_down, stop_looking
from tests.browser.playing import play_scripts
from tests.browser.scripts import scripts_for
from tests.browser.site import button, check_screen

pytestmark = pytest.mark.asyncio(loop_scope="module")


def as_a_bot(game):
    """At random nobody would ever close."""

    def choose(match, seat, _chance):
        return new_bot(game, seat, seed=0).choose(match.view(seat), match.legal_moves(seat))

    return choose


async def gesture(screen, verb, what=""):
    await stop_looking(screen)
    match verb, what:
        case "draw", "stock":
            await screen.touch(re.compile("^Draw from the stock"))
        case "draw", "discard":
            await screen.touch(f"Take {screen.words.cards([screen.view.table.upcard])}")
        case "discard" | "close", card:
            await screen.touch(re.compile(f"^{screen.card_name(card)}(, which closes)?$"))
            await screen.touch(verb.title())
        case _:
            await answer_rejoining(screen, verb)


@pytest.mark.parametrize(
    ("game", "seats", "options"),
    [("chinchon", 3, {}), ("chinchon-express", 4, {}), ("remigio", 6, {"limit": 10})],
)
async def test_each_kind_of_move_is_made_on_the_board(site, game, seats, options):
    await play_scripts(site, scripts_for(game, seats, options, choose=as_a_bot(game)), gesture, stake=100)


def seed_with_a_meld():
    """Seat 0 is to play, with one meld of three."""
    for number in range(1000):
        view = new_match("chinchon", seats=2, seed=(seed := b"%d" % number)).view(0)
        if view.table.turn == 0 and [len(meld.cards) for meld in view.best_melds.melds] == [3]:
            return seed, view
    raise AssertionError


async def test_a_hand_is_arranged_by_taps_keys_and_dragging_and_stays_so(site):
    seed, view = seed_with_a_meld()
    screen, tables = await sit_down(site, "chinchon", 2, seed=seed)
    hand = screen.board.get_by_role("region", name="Your hand")

    def card(code):
        return button(hand, screen.card_name(code))

    async def holds(*groups):
        await expect(hand.get_by_role("listitem")).to_have_count(len(groups))
        for place, group in enumerate(groups):
            shown = hand.get_by_role("listitem").nth(place).get_by_role("button")
            await expect(shown).to_have_text([re.compile(f"^{screen.card_name(code)}") for code in group])

    (meld,) = view.best_melds.melds
    a, b, c, d = sorted(view.best_melds.unmelded, key=lambda code: ("oceb".index(code[-1]), int(code[:-1])))
    await holds(meld.cards, [a, b, c, d])
    await expect(hand.get_by_role("listitem").first).to_contain_text("Run" if meld.run else "Set")
    await expect(hand.get_by_role("listitem").last).to_contain_text(f"{view.best_melds.points} points")

    for touched in (card(d), card(b), button(hand, "Group"), card(c), button(hand, "Move left")):
        await touched.click()
    await holds(meld.cards, [b, d], [c, a])
    await card(c).press("ArrowLeft")
    await holds(meld.cards, [b, d], [c], [a])
    await screen.page.keyboard.press("ArrowLeft")  # the card has kept the focus
    await holds(meld.cards, [b, d, c], [a])
    await drag(card(a), card(b), across=0.1)
    await holds(meld.cards, [a, b, d, c])

    await screen.touch(re.compile("^Take"))
    await holds(meld.cards, [a, b, d, c, view.table.upcard])
    await drag(card(b), button(screen.board, re.compile("^(Take|No discards|Discard the)")))
    await holds(meld.cards, [a, d, c, view.table.upcard])
    await tables[1].move("draw stock")
    await screen.page.reload()
    await holds(meld.cards, [a, d, c, view.table.upcard])
    await check_screen(screen.page, "chinchon-2.arranged", axe=False)

    await button(hand, "Sort for me").click()
    await expect(button(hand, "Sort for me")).to_be_disabled()
