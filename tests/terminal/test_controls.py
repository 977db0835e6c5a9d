"""What keys and clicks do, and what the screen then says."""

from itertools import pairwise

import pytest

from tapete.games.v1.common_pb2 import DealScore, ScoreLine
from tapete.v1 import table_pb2 as pb
from tapete.v1.events_pb2 import END_KIND_VOIDED
from tapete_terminal.choosing import Order, Pick
from tapete_terminal.drawing.cards import held
from tests.terminal.gestures import click_on, clicks
from tests.terminal.offline import Offline


def at(game, verb, **terms):
    """The first moment at which the seat may make a move that starts so."""
    table = Offline(game, **terms)
    table.until(lambda: any(move.startswith(verb) for move in table.legal))
    table.controls.press("escape")
    return table


def click(table, pick):
    table.controls.click(*next(clicks(table.controls, pick)))


def shown_again(table, change):
    update = pb.Update()
    update.CopyFrom(table.state.scene.update)
    change(update)
    table.state.take(update)
    table.controls.changed()


def test_a_pass_in_hearts_can_be_changed_until_it_is_confirmed():
    table = at("hearts", "pass")
    first, *others, fifth = table.match.view(0).hand[:5]
    for card in (first, others[0], first, others[1], others[2], fifth):
        click(table, held(card))
    assert (table.orders, "3 chosen" in table.text) == ([], True)
    click_on(table.controls, "Pass these")
    assert [set(order.text.split()) for order in table.orders] == [{"pass", *others}]


def test_a_half_made_pass_outlasts_another_seats_move():
    table = at("hearts", "pass")
    table.controls.press("enter")
    (step,) = table.match.play(1, table.match.legal_moves(1)[0])
    table.show(step.events)
    assert "1 chosen" in table.text


def test_a_card_that_cannot_close_is_not_discarded_by_a_slip():
    table = at("chinchon", "close")
    card = next(card for card in table.match.view(0).hand if f"close {card}" not in table.legal)
    shown_again(table, lambda update: update.legal_moves.append("close 9x"))  # so that there is a choice
    table.controls.press("c")
    click(table, held(card))
    assert table.orders == [Order("move", f"close {card}")]


@pytest.mark.parametrize(("game", "move", "key"), [("solitaire", "resign", "r"), ("blackjack", "leave", "c")])
def test_a_dear_move_asks_first(game, move, key):
    table = at(game, move)
    for each in (key, "escape", key):
        table.controls.press(each)
    assert table.orders == []
    table.controls.press("y")
    assert table.orders == [Order("move", move)]


def test_the_cursor_starts_on_the_last_bet():
    table = at("blackjack", "bet")
    click(table, Pick("chip", "50"))
    table.controls.press("tab")
    table.controls.press("escape")
    table.controls.press("enter")
    assert table.orders == [Order("move", "bet 50")] * 2


def test_enter_marks_a_number_as_soon_as_it_is_called():
    table = Offline("bingo90")
    assert "Automatic marking" in table.text
    while len(table.legal) == 1:
        table.show(table.match.expire()[0].events)
    table.controls.press("enter")
    assert table.orders == [Order("move", f"mark {table.match.view(0).called[-1]}")]


def test_up_and_down_move_between_rows():
    table = Offline("memory", 2)
    table.until(lambda: table.legal)
    for key in ("down", "down", "right", "up", "enter"):
        table.controls.press(key)
    assert table.orders == [Order("move", "flip 9")]  # 24 cards lie in rows of eight


def test_simon_shows_its_colours_at_their_pace_and_then_hides_them():
    table = Offline("simon")
    table.until(lambda: len(table.match.view(0).sequence) == 3)
    lit = []
    for _ in range(100):
        table.wait(0.05)
        lit.append(
            next((word.lower() for word in table.text.split() if word.isupper() and len(word) > 2), "")
        )
        if "Watch" in table.text:
            table.controls.press("r")
    starts = [tick for tick in range(5, 100) if lit[tick] and not lit[tick - 1]]
    assert [lit[tick] for tick in starts] == list(table.match.view(0).sequence)
    assert (starts[2] - starts[0]) * 50 == pytest.approx(2 * 750, abs=50)
    assert (lit[-1], table.orders) == ("", [])
    table.controls.press("r")
    assert table.orders == [Order("move", "press red")]


def test_a_deals_score_is_itemised_until_the_clock_presses():
    table = at("tute", "play")
    lines = [("cards", [0, 2], 70), ("cards", [1, 3], 50), ("marriage", [1, 3], 40), ("marriage", [1, 3], 20)]
    score = DealScore(
        deal=1,
        lines=[ScoreLine(code=code, seats=seats, points=points) for code, seats, points in lines],
        totals=[70, 110, 70, 110],
    )

    def scored(update):
        update.view.tute.last_deal.CopyFrom(score)
        update.events.add().common.deal_scored.CopyFrom(score)

    shown_again(table, scored)
    rows = [" ".join(line.split("│")[1].split()) for line in table.text.splitlines() if "│" in line]
    assert {"Us Them", "Card points 70 50", "Declarations 60", "Match total 70 110"} <= set(rows)
    table.wait(13)
    assert ("Match total" in table.text, "Your turn  0:07" in table.text) == (False, True)


def test_a_void_gives_its_reason_as_text_and_the_refund():
    table = at("brisca", "play", stake=100)
    ending = pb.Ending(kind=END_KIND_VOIDED, void_reason="[b]x\x1b[2J\n\u202ey", paid=[100] * 4)
    shown_again(table, lambda update: update.ending.CopyFrom(ending))
    assert "The reason: [b]x [2J  y" in table.text
    assert "You staked 100 and are paid 100." in table.text


@pytest.mark.parametrize("size", [19, 26, 27, 90])
def test_a_huge_hand_in_draw_2_is_all_in_sight(size):
    table = at("draw2", "play")
    shown_again(
        table, lambda update: update.view.draw2.hand.extend(["r5"] * (size - len(update.view.draw2.hand)))
    )
    canvas = table.controls.canvas
    places = {spot.box.middle for spot in canvas.spots if spot.pick.kind == "hand"}
    assert (len(places), canvas.cut_off) == (size, [])


@pytest.mark.parametrize(("game", "track", "start"), [("ludo", 68, 5), ("horses", 56, 1)])
def test_a_piece_goes_round_the_board_square_by_square(game, track, start):
    table = Offline(game, seat=2)
    lane = {"ludo": 7, "horses": 6}[game]
    path = []
    for step in range(track - start + lane + 1):
        shown_again(
            table, lambda update, step=step: getattr(update.view, game).pieces[2].steps.__setitem__(0, step)
        )
        (box,) = (spot.box for spot in table.controls.canvas.spots if spot.pick == Pick("piece", "0"))
        path.append(((box.x - 38) // 4, box.y - 9))
    assert len(set(path)) == len(path)
    assert {abs(x - u) + abs(y - v) for (x, y), (u, v) in pairwise(path)} == {1}
    assert path[-1] == (0, 1)  # just below home
