"""From whom to whom a match's coins went. The audit's report and the console both show it."""

from collections.abc import Iterator, Mapping

from tapete.v1.events_pb2 import MatchEnded
from tapete_rules import GAMES


def coins_passed(match: MatchEnded, forfeits: Mapping[str, int]) -> Iterator[tuple[str, str, int]]:
    """Each loser, winner and amount. A winner's gain is put down to the losers, in proportion to what they lost.

    In a room, or against the bank, nobody can choose to whom they lose, so nothing is given.
    """
    if match.banked or (match.game in GAMES and GAMES[match.game].room):
        return
    gains = {seat.player_id: seat.paid + forfeits.get(seat.player_id, 0) - seat.held for seat in match.seats}
    losses = {player: -gain for player, gain in gains.items() if gain < 0}
    for winner, gain in gains.items():
        for loser, loss in losses.items() if gain > 0 else ():
            yield loser, winner, gain * loss // sum(losses.values())
