import pytest

from tapete_lobby.invitations.seat_plan import seat_plan
from tapete_lobby.model.invitations import Place


def plans(*players):
    """Every order of seats that the lot gives. A player is (name, chosen seat, partner)."""
    places = [
        Place(id=name, invitation="", player=name, came_at=0, seat=seat, partner=partner)
        for name, seat, partner in players
    ]
    drawn = (seat_plan(places, 4) for _ in range(300))
    return {
        plan and "".join({v: k for k, v in plan.items()}.get(seat, "-") for seat in range(4))
        for plan in drawn
    }


@pytest.mark.parametrize(
    ("players", "expected"),
    [
        ([("a", 0, ""), ("b", None, "")], {"ab--", "a-b-", "a--b"}),
        ([("a", None, "b"), ("b", None, "a")], {"a-b-", "b-a-", "-a-b", "-b-a"}),
        ([("c", None, ""), ("a", None, "b"), ("b", 1, "a")], {"cb-a", "-bca"}),
        ([("a", None, "b"), ("b", None, "a"), ("c", None, "d"), ("d", 0, "c")], {"dacb", "dbca"}),
        ([("a", 0, "b"), ("b", 1, "a")], {"ab--"}),
        ([("a", 0, "b"), ("b", None, "a"), ("c", 2, "")], {None}),
        ([("a", None, "b"), ("b", None, "a"), ("c", 0, ""), ("d", 1, "")], {None}),
    ],
)
def test_chosen_seats_come_first_then_partners_then_the_lot(players, expected):
    assert plans(*players) == expected
