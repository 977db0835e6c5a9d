"""Partners among waiting tickets, filling a table with them, and drawing their seats."""

import secrets
from collections.abc import Callable, Iterable, Sequence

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


def gather(
    first: Party,
    others: Iterable[Party],
    size: int,
    is_welcome: Callable[[list[Party], Party], bool] = lambda table, party: True,
) -> list[Party]:
    """`first`, and as many of the others as fit, in their order. It can come out short.

    One player who is alone never keeps two pairs from a table.
    """
    table, empty, two_pairs = [first], size - len(first), None
    for party in others:
        if not empty:
            break
        if party is first:
            continue
        if len(party) <= empty and is_welcome(table, party):
            table.append(party)
            empty -= len(party)
        elif not two_pairs and len(party) == size - len(first) == 2 and is_welcome([first], party):
            two_pairs = [first, party]
    return two_pairs if empty and two_pairs else table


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
