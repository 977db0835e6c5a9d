"""Who gets which seat at a private table. There is no I/O here."""

import secrets
from collections.abc import Sequence

from tapete_lobby.model.invitations import Place

_LOT = secrets.SystemRandom()


def seat_plan(present: Sequence[Place], size: int) -> dict[str, int] | None:
    """Each player's seat: the one that they chose, or else opposite their partner, or else one drawn by lot.

    None if the chosen seats part two who name each other, unless both of those have chosen.
    """
    seats = {place.player: place.seat for place in present if place.seat is not None}
    free = [seat for seat in _LOT.sample(range(size), size) if seat not in seats.values()]
    wishes = {place.player: place.partner for place in present}
    paired = [player for player, partner in wishes.items() if wishes.get(partner) == player]
    # Those who must face a chosen seat go first, so that the lot cannot take it.
    for player in sorted(paired, key=lambda each: wishes[each] not in seats):
        if player in seats:
            continue
        facing = [seats[wishes[player]]] if wishes[player] in seats else free
        seat = next((each for each in free if (each + 2) % size in facing), None)
        if seat is None:
            return None
        seats[player] = seat
        free.remove(seat)
        if wishes[player] not in seats:
            seats[wishes[player]] = (seat + 2) % size
            free.remove((seat + 2) % size)
    return seats | {player: free.pop() for player in wishes if player not in seats}
