"""Every game's screens, from seeded matches, at 80 x 24."""

import pytest

from tapete.games.v1 import games_pb2
from tapete_client import events_of
from tapete_rules import GAMES
from tapete_terminal.choosing import Order
from tapete_terminal.layouts import LAYOUTS
from tests.terminal.gestures import clicks, keys, make
from tests.terminal.offline import Offline

LONG_NAME = "山田太郎" * 8
CROWDED = {
    "bingo90": {"seats": 12, "entries": [4] * 12},
    "bingo75": {"seats": 2, "entries": [4, 1]},
    "blackjack": {"seats": 7, "options": {"rounds": 12, "max_bet": 10}},
    "cinquillo": {"seats": 2},
    "dobble": {"seats": 8},
    "domino": {"seats": 2},
    "draw2": {"seats": 8},
    "memory": {"options": {"pairs": 20}},
    "remigio": {"seats": 6, "options": {"limit": 30}},
    "spades": {},
}
TABLES = [pytest.param(game, {"seat": kind.usual_seats - 1}, id=game) for game, kind in GAMES.items()] + [
    pytest.param(game, {**terms, "name": LONG_NAME, "stake": 2000}, id=f"{game}-crowded")
    for game, terms in CROWDED.items()
]
TABLES += [
    pytest.param(game, {"seats": seats, "seat": 1, "name": LONG_NAME, "stake": 2000}, id=f"{game}-{seats}")
    for game in ("brisca", "ludo")
    for seats in (2, 3)
]


def test_every_view_has_a_layout():
    assert {*LAYOUTS, "plug_in"} == {field.name for field in games_pb2.View.DESCRIPTOR.fields}


@pytest.mark.parametrize(("game", "terms"), TABLES)
def test_nothing_is_cut_off_and_every_legal_move_is_reachable(game, terms):
    """Moves are tried wherever a new mix of them is legal, and the screen is drawn at each new mix of events."""
    table, tried, drawn = Offline(game, **terms), set(), set()
    for step, _ in enumerate(table.steps()):
        mix = frozenset((move.split()[0], len(move.split())) for move in table.legal)
        events = frozenset(type(event) for event in events_of(table.state.scene.update))
        is_new = bool(mix) and mix not in tried
        if is_new or events not in drawn or step % 50 == 0:
            assert table.controls.canvas.cut_off == [], table.text
        if is_new:
            reach_every_move(table)
        tried.add(mix)
        drawn.add(events)
    for key in ("escape", "?", "tab", "escape", "enter"):
        table.controls.press(key)
        assert table.controls.canvas.cut_off == [], table.text
    assert "Match over" in table.text


def reach_every_move(table):
    """All by mouse. By keyboard all too, but of a long list of passes or bets only about 25."""
    table.controls.press("escape")
    table.wait(10)  # for Simon to show its colours
    for by, moves in ((clicks, table.legal), (keys, table.legal[:: 1 + len(table.legal) // 25])):
        for move in moves:
            make(table.controls, move, by)
            assert table.orders == [Order("move", move)], table.text
            table.orders.clear()
