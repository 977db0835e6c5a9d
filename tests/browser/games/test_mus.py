import pytest

from tests.browser.playing import play_scripts
from tests.browser.scripts import scripts_for
from tests.browser.site import button

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def gesture(screen, *move):
    # The showdown covers the board until it has been read. It may also go by itself at any moment.
    await button(screen.board, "Continue").evaluate_all("found => found.forEach((each) => each.click())")
    match move:
        case "discard", *cards:
            for card in cards:
                await screen.touch_card(card)
            await screen.touch(f"Change {len(cards)}")
        case "bet" | "raise" as verb, amount:
            await screen.choose_amount(int(amount), rf"^{verb.capitalize()} \d")
        case ("ordago",):
            await screen.touch("Ordago")
            await screen.touch("Stake the match")
        case ("pass",):
            await screen.touch("Refuse" if screen.view.rounds[-1].HasField("bettor") else "Pass")
        case (verb,):
            await screen.touch({"mus": "Mus", "cut": "No mus", "see": "See"}[verb])


def modestly(match, seat, chance):
    """Small bets, so that deals are counted and the stones pile up."""
    modest = ("mus", "cut", "discard", "pass", "see")
    moves = match.legal_moves(seat)
    return chance.choice([move for move in moves if move.startswith(modest) or move in ("bet 2", "raise 3")])


async def test_each_call_is_made_on_the_board(site):
    scripts = scripts_for("mus", 4, choose=modestly, last=("ordago",))
    await play_scripts(site, scripts, gesture, stake=100)
