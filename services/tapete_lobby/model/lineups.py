"""Partners among waiting tickets, and drawing their seats."""

import secrets
from collections.abc import Sequence

from tapete_lobby.model.tickets import Ticket

Party = tuple[Ticket, ...]
"""One player, or two partners."""
Lineup = list[Ticket | None]
"""In seat order. None is a house bot."""

_LOT = secrets.SystemRandom()


def parties_of(queued: Sequence[Ticket]) -> list[Party]:
    """Two who name each other are a pair, at the place of the first."""
    unplaced = {ticket.player: ticket for ticket in queued}
    parties: list[Party] = []
    for ticket in queued:
        if unplaced.pop(ticket.player, None):
            partner = unplaced.get(ticket.partner)
            is_mutual = partner is not None and partner.partner == ticket.player
            parties.append((ticket, unplaced.pop(ticket.partner)) if is_mutual else (ticket,))
    return parties


def by_lot(parties: Sequence[Party], size: int) -> Lineup:
    """Seats follow nobody's arrival, or two strangers could time their joins to be partners."""
    paired: Lineup = [ticket for party in parties if len(party) == 2 for ticket in _LOT.sample(party, 2)]
    alone: Lineup = [party[0] for party in parties if len(party) == 1]
    alone += [None] * (size - head_count(parties))
    _LOT.shuffle(alone)
    if not paired:
        return alone
    first, partner, second, other = paired + alone
    return _LOT.choice([[first, second, partner, other], [second, first, other, partner]])


def head_count(parties: Sequence[Party]) -> int:
    return sum(map(len, parties))
