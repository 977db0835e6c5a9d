"""Redoing each reward and top-up from the ledger's terms.

A player inherits the limits of their deleted accounts, which no export shows. So a reward can rightly be less than
the audit works out, and a top-up later, but never more or sooner.
"""

from collections import defaultdict
from collections.abc import Mapping

from tapete_audit.checks.coins.bookkeeping import Bookkeeping, only_player, postings
from tapete_audit.checks.coins.grants import Grants
from tapete_audit.checks.match_index import MatchIndex
from tapete_audit.findings import Place
from tapete_audit.limits import CLOCK_SKEW_MS
from tapete_log.accounts import HOUSE, ISSUED, of_player
from tapete_log.export_format import IN_FLIGHT_MS, Transfer
from tapete_log.rulings import Received, top_up_due


class Rewards:
    def __init__(
        self, bookkeeping: Bookkeeping, grants: Grants, match_index: MatchIndex, entered: Mapping[str, int]
    ) -> None:
        """`entered` has each player's coins in tournaments that are not over."""
        self._bookkeeping, self._grants = bookkeeping, grants
        self._match_index, self._entered = match_index, entered
        self._received: defaultdict[str, Received] = defaultdict(Received)

    def check_reward(self, place: Place, transfer: Transfer) -> None:
        (player, coins), table, terms = only_player(transfer), transfer.table, self._grants.terms
        paid = postings((of_player(player), abs(coins)), (HOUSE, -abs(coins)))
        self._bookkeeping.expect(place, transfer, key=f"reward:{table}", paid=paid, table=table)
        winner, ended_at = self._match_index.bots_beaten.pop(table, ("", 0))
        had, at = self._received[player], self._time_of(transfer)
        due = had.reward_due(terms, at) if terms else 0
        if winner != player or at + CLOCK_SKEW_MS < ended_at:
            sentence = (
                "No log shows that this player had beaten the bots, as the only person at a public table."
            )
            self._bookkeeping.report("unearned_reward", place, transfer, sentence, winner, player)
        elif coins > due:
            sentence = "The reward is larger than the ledger's terms give, or passes their daily cap."
            self._bookkeeping.report("unearned_reward", place, transfer, sentence, due, coins)
        self._received[player] = had.with_reward(coins, at)

    def check_top_up(self, place: Place, transfer: Transfer) -> None:
        """Before it is posted."""
        (player, coins), terms, books = only_player(transfer), self._grants.terms, self._bookkeeping
        paid = postings((of_player(player), coins), (ISSUED, -coins))
        books.expect(place, transfer, key=f"top_up:{player}:{transfer.at}", paid=paid)
        own = books.balances[of_player(player)] + books.held_by[player] + self._entered[player]
        had, due = self._received[player], top_up_due(terms, own) if terms else 0
        if coins != due:
            sentence = f"The top-up is not what the ledger's terms give a player who has {own:,} coins."
            books.report("unearned_grant", place, transfer, sentence, due, coins)
        elif terms and self._time_of(transfer) < (next_at := had.next_top_up_at(terms)):
            sentence = "The top-up comes too soon after the player's last."
            books.report("unearned_grant", place, transfer, sentence, next_at, transfer.at)
        self._received[player] = had._replace(topped_up_at=self._time_of(transfer))

    def _time_of(self, transfer: Transfer) -> int:
        """Dating a transfer long before those ahead of it must not make room for more."""
        return max(transfer.at, self._grants.latest_at - IN_FLIGHT_MS)
