"""The sums for the report, gathered as the audit passes over each record."""

import heapq
import sys
from collections import Counter
from collections.abc import Mapping
from dataclasses import fields

from tapete.v1.events_pb2 import END_KIND_ABORTED, END_KIND_VOIDED, MatchEnded
from tapete_audit.report import rows
from tapete_audit.report.conduct import Conduct
from tapete_audit.report.operator_record import OperatorRecord
from tapete_audit.report.provenance import Provenance
from tapete_log import accounts
from tapete_log.export_format import Terms, Transfer
from tapete_log.jackpots.pools import PoolEntry
from tapete_log.tournaments import steps
from tapete_log.tournaments.tournament import Tournament
from tapete_rules import GAMES

MOST_PAIRS = 20

_GROUPS = {
    accounts.PLAYER_PREFIX: "players",
    accounts.POOL_PREFIX: "pools",
    accounts.TOURNAMENT_PREFIX: "tournaments",
}
_SINGLE = {accounts.HELD, accounts.RAKE, accounts.ISSUED}


class Figures:
    def __init__(self) -> None:
        self.matches = self.moves = self.transfers = self.jackpots_paid = 0
        self.games: dict[str, rows.GameTotal] = {}
        self.interruptions: dict[str, rows.Interruptions] = {}
        self.voids: dict[tuple[str, str], rows.Voids] = {}
        self.operator, self.provenance = OperatorRecord(), Provenance()
        self.grant_terms: list[rows.GrantTerms] = []
        self.grants: dict[tuple[str, int, bool], rows.Grants] = {}
        self.tournaments: dict[str, rows.Tournament] = {}
        self.pools: list[rows.PoolPoint] = []
        self.jackpots: list[rows.Jackpot] = []
        self.terms: Counter[tuple[str, int, str]] = Counter()
        self.withheld: Counter[str] = Counter()
        self._returns: dict[str, rows.Return] = {}
        self._flows: dict[str, rows.CoinFlow] = {}
        self._pairs: dict[tuple[str, str], tuple[int, int]] = {}

    def add_match(self, result: MatchEnded, conduct: Conduct, *, is_whole: bool) -> None:
        game = self.games.setdefault(result.game, rows.GameTotal(result.game))
        troubles = self.interruptions.setdefault(result.game, rows.Interruptions(result.game))
        if is_whole:
            self.provenance.add_seal(conduct.sealed_by, result.ended_ms)
        if result.kind == END_KIND_ABORTED:
            troubles.aborted += 1
            return
        self.matches += 1
        self.moves += conduct.moves
        game.matches += 1
        game.moves += conduct.moves
        if not is_whole:
            return
        stakes, prizes = sum(seat.held for seat in result.seats), sum(seat.paid for seat in result.seats)
        game.stakes += stakes
        game.prizes += prizes
        game.rake += result.rake
        game.to_pools += result.jackpot_share
        game.to_house += stakes - prizes - result.rake - result.jackpot_share
        troubles.late_moves += conduct.late
        troubles.seats_left += sum(seat.left for seat in result.seats)
        self.operator.add_match(result, conduct)
        self.withheld.update(conduct.withheld)
        if result.stake:
            self.terms[result.game, result.stake, conduct.terms] += 1
        if result.kind == END_KIND_VOIDED:
            troubles.voided += 1
            cause = conduct.voided_by, result.void_reason
            voids = self.voids.setdefault(cause, rows.Voids(*cause))
            voids.matches += 1
            voids.stakes += stakes
        else:
            self._add_pairs(result, {})
            returned = self._return_of(result.game)
            returned.matches += stakes > 0
            returned.stakes += stakes
            returned.prizes += prizes

    def add_forfeits(self, result: MatchEnded, forfeits: Mapping[str, int]) -> None:
        """For a match that has been added. Only the ledger shows that its forfeits were paid."""
        game = self.games.setdefault(result.game, rows.GameTotal(result.game))
        game.forfeits += sum(forfeits.values())
        game.to_house -= sum(forfeits.values())
        self._return_of(result.game).prizes += sum(forfeits.values())
        self._add_pairs(result, {}, sign=-1)
        self._add_pairs(result, forfeits)

    def add_terms(self, terms: Terms) -> None:
        self.operator.add_terms(terms)
        shown = {field.name for field in fields(rows.GrantTerms)}
        self.grant_terms.append(rows.GrantTerms(**terms.model_dump(include=shown)))

    def add_tournament_step(self, tournament: Tournament, step: steps.Step) -> None:
        """One that has been applied."""
        self.operator.add_tournament_step(tournament.id, step)
        terms = tournament.terms
        if isinstance(step, steps.Opened):
            self.tournaments[tournament.id] = rows.Tournament(
                tournament.id, terms.game, terms.kind, step.by, step.at, terms.entry, terms.added
            )
        row = self.tournaments[tournament.id]
        row.entrants = len(tournament.named)
        match step:
            case steps.Started():
                row.state = "running"
            case steps.Played(result=result):
                row.matches += result.finished
                row.replayed += not (result.finished or result.absent)
            case steps.Absent():
                row.no_shows += len(step.players)
            case steps.Finished():
                row.state, row.barred = "finished", len(step.barred)
                row.prizes, row.rake = sum(step.prizes.values()), step.rake
            case steps.CalledOff():
                row.state = f"called off by {step.by or 'the house'}: {step.why}"

    def add_grant(self, transfer: Transfer, amount: int, *, is_checked: bool) -> None:
        new = rows.Grants(transfer.kind, amount, "yes" if is_checked else "no", first_at=transfer.at)
        grants = self.grants.setdefault((transfer.kind, amount, is_checked), new)
        grants.count += 1
        grants.last_at = transfer.at

    def add_pool_entry(self, entry: PoolEntry) -> None:
        self.pools.append(
            rows.PoolPoint(sys.intern(entry.pool), entry.at, entry.kind, entry.amount, entry.reserve)
        )
        self.jackpots += [
            rows.Jackpot(entry.at, entry.pool, entry.table, *won) for won in entry.prizes.items()
        ]
        self._return_of(entry.pool.partition(":")[0]).jackpots += sum(entry.prizes.values())
        self.operator.add_pool_entry(entry)

    def open_with(self, balances: Mapping[str, int]) -> None:
        if not self._flows:
            _post(self._flows.setdefault("opening", rows.CoinFlow("opening")), balances)

    def add_transfer(self, transfer: Transfer) -> None:
        if transfer.kind not in self._flows:
            self._flows[transfer.kind] = rows.CoinFlow(transfer.kind)
        flow = self._flows[transfer.kind]
        flow.transfers += 1
        _post(flow, transfer.postings)
        self.transfers += 1
        self.jackpots_paid += transfer.kind == "jackpot"
        self.operator.add_transfer(transfer)

    def coin_flow(self, balances: Mapping[str, int]) -> list[rows.CoinFlow]:
        closing = rows.CoinFlow("closing", self.transfers)
        _post(closing, balances)
        return [*self._flows.values(), closing]

    def largest_pairs(self) -> list[rows.PairFlow]:
        flows = (
            rows.PairFlow(*(pair if coins > 0 else pair[::-1]), matches, abs(coins))
            for pair, (matches, coins) in self._pairs.items()
            if coins
        )
        return heapq.nlargest(MOST_PAIRS, flows, key=lambda flow: flow.coins)

    def returns(self) -> list[rows.Return]:
        staked = [row for _, row in sorted(self._returns.items()) if row.stakes]
        for row in staked:
            row.percent = round(100 * row.prizes / row.stakes, 2)
            row.percent_with_jackpots = round(100 * (row.prizes + row.jackpots) / row.stakes, 2)
        return staked

    def _return_of(self, game: str) -> rows.Return:
        return self._returns.get(game) or self._returns.setdefault(game, rows.Return(game))

    def _add_pairs(self, result: MatchEnded, forfeits: Mapping[str, int], sign: int = 1) -> None:
        """Each winner's gain is put down to the losers, in proportion to what they lost. A `sign` of -1 undoes it."""
        if result.banked or GAMES[result.game].room:
            return
        gains = {
            sys.intern(seat.player_id): seat.paid + forfeits.get(seat.player_id, 0) - seat.held
            for seat in result.seats
        }
        losses = {player: -gain for player, gain in gains.items() if gain < 0}
        for winner, gain in gains.items():
            for loser, loss in losses.items() if gain > 0 else ():
                coins = gain * loss // sum(losses.values())
                pair, coins = ((loser, winner), coins) if loser < winner else ((winner, loser), -coins)
                matches, net = self._pairs.get(pair, (0, 0))
                self._pairs[pair] = matches + sign, net + sign * coins


def _post(flow: rows.CoinFlow, postings: Mapping[str, int]) -> None:
    for account, amount in postings.items():
        group = account if account in _SINGLE else _GROUPS.get(account[: account.find(":") + 1], "house")
        setattr(flow, group, getattr(flow, group) + amount)
