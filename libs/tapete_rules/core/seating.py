"""Order of play, and partnerships."""

from collections.abc import Sequence


def in_turn(first: int, seats: int) -> list[int]:
    """Every seat, in order of play from `first`."""
    return [(first + place) % seats for place in range(seats)]


def pair_of(seat: int) -> int:
    """Pair 0 is seats 0 and 2; pair 1 is seats 1 and 3."""
    return seat % 2


def partner(seat: int) -> int:
    """The seat opposite, at a table of four."""
    return (seat + 2) % 4


def seats_of(pair: int) -> tuple[int, int]:
    """The two seats of pair 0 or pair 1."""
    return pair, pair + 2


def side_of(seat: int) -> tuple[int, int]:
    """The seat and its partner, as a score line names them."""
    return seats_of(pair_of(seat))


def for_each_seat(by_pair: Sequence[int]) -> list[int]:
    """Two pairs' totals as four seats' scores."""
    return [*by_pair, *by_pair]
