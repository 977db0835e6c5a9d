import re

import pytest
from playwright.async_api import expect

from tapete_bots import new_bot
from tapete_rules import new_match
from tests.browser.gestures import confirm, drag, sit_down
from tests.browser.playing import play_scripts
from tests.browser.scripts import scripts_for
from tests.browser.site import button, check_screen

pytestmark = pytest.mark.asyncio(loop_scope="module")


def card(screen, code):
    return button(screen.board, re.compile(f"^(Waste|Column .): {screen.words.cards([code])}$"))


def pile(screen, name, code):
    """Its free card, or its empty place."""
    title = f"Foundation of {screen.words.suit(code[-1])}" if name == "f" else f"Column {name[1]}"
    return button(screen.board, re.compile(f"^{title}:")).last


async def gesture(screen, verb, source="", target=""):
    if verb == "draw":
        await screen.touch(re.compile("^Draw|^Turn the waste over"))
    elif verb == "resign":
        await confirm(screen, "Give up")
    else:
        choices = screen.view.choices
        (code,) = (each.cards[0] for each in choices if (each.source, each.target) == (source, target))
        await card(screen, code).click()
        if sum(each.cards[0] == code for each in choices) > 1:
            await pile(screen, target, code).click()


def for_a_while(match, seat, _chance):
    view = match.view(seat)
    legal = match.legal_moves(seat)
    return "resign" if view.moves >= 40 else new_bot("solitaire", seat, seed=0).choose(view, legal)


async def test_each_kind_of_move_is_made_on_the_board(site):
    scripts = scripts_for("solitaire", 1, choose=for_a_while, without=["resign"])
    assert scripts[0].steps[-1] == (0, "resign")  # a script's last move is always made on the board
    await play_scripts(site, scripts, gesture)


async def test_a_card_is_dragged_and_a_wrong_place_says_why(site):
    deals = (
        (seed := b"%d" % number, new_match("solitaire", seats=1, seed=seed).view(0)) for number in range(99)
    )
    seed, view = next(
        (seed, view) for seed, view in deals if [each.target for each in view.choices] == ["t7"]
    )
    (choice,) = view.choices
    (code,) = choice.cards
    screen, _ = await sit_down(site, "solitaire", 1, seed=seed)

    await drag(card(screen, code), pile(screen, "f", code))
    await expect(screen.page.get_by_role("alert")).to_contain_text("foundation")
    await drag(card(screen, code), pile(screen, "t7", code))
    await expect(pile(screen, "t7", code)).to_have_accessible_name(f"Column 7: {screen.words.cards([code])}")


def open_game():
    """A seed, and the moves after which no card is hidden."""
    for number in range(1000):
        match, moves = new_match("solitaire", seats=1, seed=(seed := b"%d" % number)), []
        bot = new_bot("solitaire", 0, seed=0)
        while not match.outcome() and len(moves) < 150:
            view = match.view(0)
            if not (view.stock or view.waste or any(column.face_down for column in view.columns)):
                return seed, moves
            moves.append(bot.choose(view, match.legal_moves(0)))
            match.play(0, moves[-1])
    raise AssertionError("No deal goes that far.")


async def test_a_game_with_nothing_hidden_is_finished_at_a_touch(site):
    seed, moves = open_game()
    screen, _ = await sit_down(site, "solitaire", 1, seed=seed, after=[(0, move) for move in moves])
    await expect(button(screen.board, "Finish")).to_be_visible()
    await check_screen(screen.page, "solitaire-1.open", axe=False)
    await screen.touch("Finish")
    await expect(screen.page.get_by_role("region", name="Result")).to_contain_text("All 52 cards are home")
