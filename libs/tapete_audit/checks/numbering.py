"""Each player's staked matches are numbered as they start. A gap is a dropped match, and a swap can make a streak."""

from collections import defaultdict
from typing import NamedTuple

from tapete_audit.checks.coins.ledger import Ledger
from tapete_audit.checks.journal import Journal
from tapete_audit.checks.match_index import MatchIndex
from tapete_audit.findings import Findings, Place
from tapete_audit.limits import CLOCK_SKEW_MS
from tapete_log.jackpots.streaks import Streaks


class _Numbered(NamedTuple):
    number: int
    opened_at: int
    table: str
    place: Place


_NONE_YET = _Numbered(0, 0, "", Place("", 0))


class Numbering:
    def __init__(self, findings: Findings, match_index: MatchIndex, journal: Journal, ledger: Ledger) -> None:
        self._findings, self._match_index, self._journal, self._ledger = (
            findings,
            match_index,
            journal,
            ledger,
        )
        self._latest: dict[str, _Numbered] = {}

    def check(self, *, is_past_settled: bool) -> None:
        """`is_past_settled`: no match from before the audit's first period can still be on its way."""
        by_player: dict[str, list[_Numbered]] = defaultdict(list)
        for finished, result in self._match_index.results():
            for seat in result.seats if result.stake else ():
                by_player[seat.player_id].append(
                    _Numbered(seat.match_number, result.opened_ms, result.table_id, finished.place)
                )
        live = self._live_by_player()
        for player, matches in by_player.items():
            latest = self._latest.get(player)
            if latest and all(match.table != latest.table for match in matches):
                matches.append(latest)
            before = _NONE_YET
            for match in sorted(matches):
                self._check_order(player, before, match)
                if is_past_settled or before.opened_at > self._match_index.since + CLOCK_SKEW_MS:
                    self._check_gap(player, before, match, live[player] + live[""])
                before = match
            self._latest[player] = before

    def _live_by_player(self) -> dict[str, list[int]]:
        """When each player's live matches opened. Under "" are those with a hold that the ledger does not show."""
        opened: dict[str, list[int]] = defaultdict(list)
        holds = self._ledger.bookkeeping.holds
        for _, live in self._match_index.live.values():
            for player in {holds[hold].player if hold in holds else "" for hold in live.holds}:
                opened[player].append(live.opened_at)
        return opened

    def _check_order(self, player: str, before: _Numbered, match: _Numbered) -> None:
        if before is _NONE_YET:
            return
        if match.number == before.number:
            sentence = f"The table {before.table} is match {match.number} of {player} too."
        elif match.opened_at + CLOCK_SKEW_MS < before.opened_at:
            sentence = (
                f"Match {match.number} of {player} opened before their match {before.number}, {before.table}."
            )
        else:
            return
        self._findings.add("wrong_number", match.place, sentence, table=match.table)

    def _check_gap(self, player: str, before: _Numbered, match: _Numbered, live: list[int]) -> None:
        if match.number <= before.number + 1:
            return
        in_play = sum(
            before.opened_at - CLOCK_SKEW_MS <= at <= match.opened_at + CLOCK_SKEW_MS for at in live
        )
        unheard = _unheard(self._journal.streaks, player, before.number + 1, match.number, in_play + 1)
        if len(unheard) > in_play:
            sentence = (
                f"This is match {match.number} of {player}, and no export shows their match {unheard[-1]}."
            )
            self._findings.add("dropped_match", match.place, sentence, table=match.table)


def _unheard(streaks: Streaks, player: str, start: int, stop: int, most: int) -> list[int]:
    """The first numbers in the range of which the jackpot service has never heard."""
    unheard = []
    for number in range(max(start, streaks.tally(player).counted + 1), stop):
        if not streaks.has_heard_of(player, number):
            unheard.append(number)
            if len(unheard) == most:
                break
    return unheard
