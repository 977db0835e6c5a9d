"""Holding each refund to what its player lost in the match."""

import sys
from collections.abc import Mapping

from tapete.v1.events_pb2 import MatchEnded
from tapete_audit.checks.coins.bookkeeping import Bookkeeping, only_player, postings
from tapete_audit.checks.match_index import MatchIndex
from tapete_audit.findings import Place
from tapete_audit.report.figures import Figures
from tapete_log.accounts import HOUSE, of_player
from tapete_log.export_format import Transfer
from tapete_log.rulings import refund_key


class Refunds:
    def __init__(self, bookkeeping: Bookkeeping, match_index: MatchIndex, figures: Figures) -> None:
        self._bookkeeping, self._match_index, self._figures = bookkeeping, match_index, figures
        self._losses: dict[str, dict[str, int]] = {}
        """By table and player, for every match that the audit has seen paid. A refund can come at any time."""

    def add_paid(self, result: MatchEnded, forfeits: Mapping[str, int]) -> None:
        self._losses[result.table_id] = {
            sys.intern(seat.player_id): lost
            for seat in result.seats
            if (lost := seat.held - seat.paid - forfeits.get(seat.player_id, 0)) > 0
        }

    def check(self, place: Place, transfer: Transfer) -> None:
        """The amount goes unchecked if the match may have been paid before the first period under audit."""
        (player, coins), table, books = only_player(transfer), transfer.table, self._bookkeeping
        paid = postings((of_player(player), abs(coins)), (HOUSE, -abs(coins)))
        books.expect(place, transfer, key=refund_key(table, player), paid=paid, table=table)
        if not transfer.by:
            books.report("wrong_transfer", place, transfer, "The refund does not say who made it.")
        is_checked = table in self._losses or self._match_index.is_within_audit(table)
        self._figures.add_grant(transfer, coins, is_checked=is_checked)
        if is_checked and coins != (lost := self._losses.get(table, {}).get(player, 0)):
            sentence = "The refund is not what the player lost in a match that has been paid."
            books.report("unearned_refund", place, transfer, sentence, lost, coins)
