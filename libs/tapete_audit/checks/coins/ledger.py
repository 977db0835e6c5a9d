"""Reading `ledger.jsonl`, and holding each payment to the log or the journal entry that causes it."""

from collections.abc import Callable, Mapping
from operator import attrgetter

from tapete.v1.events_pb2 import END_KIND_ABORTED, MatchEnded, SeatResult
from tapete_audit.checks.carry_over import carried_in, check_marked
from tapete_audit.checks.coins.bookkeeping import Bookkeeping, postings
from tapete_audit.checks.coins.grants import Grants
from tapete_audit.checks.coins.refunds import Refunds
from tapete_audit.checks.coins.rewards import Rewards
from tapete_audit.checks.journal import Journal
from tapete_audit.checks.match_index import Finished, MatchIndex
from tapete_audit.checks.tournaments import Tournaments
from tapete_audit.checks.upgrade import Upgrade
from tapete_audit.findings import Findings, Place
from tapete_audit.limits import CLOCK_SKEW_MS
from tapete_audit.reading.exports import PartFile, Placed
from tapete_audit.report.figures import Figures
from tapete_log.accounts import HELD, HOUSE, RAKE, of_player, of_pool
from tapete_log.export_format import Balance, OpenHold, Terms, TournamentStep, Transfer
from tapete_log.record import Record
from tapete_log.rulings import forfeits_due

_KINDS: Mapping[str, type[Record]] = {
    "balance": Balance,
    "hold": OpenHold,
    "terms": Terms,
    "tournament": TournamentStep,
    "transfer": Transfer,
}


class Ledger:
    def __init__(
        self,
        findings: Findings,
        match_index: MatchIndex,
        journal: Journal,
        upgrade: Upgrade,
        figures: Figures,
    ) -> None:
        self._findings, self._match_index, self._journal, self._figures = (
            findings,
            match_index,
            journal,
            figures,
        )
        self.bookkeeping = Bookkeeping(findings)
        self._upgrade = upgrade
        self._grants = Grants(findings, self.bookkeeping, upgrade, figures)
        self.tournaments = Tournaments(findings, match_index, self.bookkeeping, figures)
        rewards = Rewards(self.bookkeeping, self._grants, match_index, self.tournaments.entered)
        self._refunds = Refunds(self.bookkeeping, match_index, figures)
        self._older_holds: set[str] = set()
        """Those that were open at the ledger's first terms, or may have been."""
        self._forfeits: dict[str, tuple[Place, dict[str, int]]] = {}
        """By table: what its settlement has left to be passed on."""
        self.cashouts: dict[str, tuple[Place, Transfer]] = {}
        """By key: those of tables that are not settled yet."""
        self.last_position_paid = 0
        """The journal had got this far before the ledger was cut, whatever the clocks say."""
        self._checks: dict[str, Callable[[Place, Transfer], None]] = {
            "grant": self._grants.check,
            "daily_grant": self._grants.check,
            "forfeit": self._forfeit,
            "hold": self.bookkeeping.check_hold,
            "release": self._release,
            "cashout": self._cash_out,
            "settlement": self._settle,
            "jackpot": self._pay_pool,
            "funding": self._pay_pool,
            "reward": rewards.check_reward,
            "refund": self._refunds.check,
            "top_up": rewards.check_top_up,
            **dict.fromkeys(("entry", "entry_refund", "tournament_prize"), self.tournaments.check_transfer),
        }

    def read(self, part: PartFile, *, knows_opening: bool) -> None:
        carried, own = part.records(_KINDS, self._findings)
        self._open(part, carried, knows_opening)
        self._figures.open_with(self.bookkeeping.balances)
        for place, record in own:
            if isinstance(record, Terms):
                if self._grants.terms is None:
                    self._older_holds = set(self.bookkeeping.holds)
                self._grants.take_terms(place, record)
            elif isinstance(record, TournamentStep):
                self.tournaments.take(place, record)
            else:
                self._take(place, record)
            self._grants.latest_at = max(self._grants.latest_at, record.at)
        check_marked(part, self._findings, is_marked=self._grants.terms is not None)
        self.tournaments.close(part)
        while self._forfeits:  # a forfeit is committed with its settlement, so it is never in flight
            table, (place, due) = self._forfeits.popitem()
            sentence = "The house kept a prize whose winners had left."
            self._findings.add("never_paid", place, sentence, table=table, expected=due)
        for place, cashout in self.cashouts.values():
            if match := self._match_index.finished.get(cashout.table):
                self._check_cashout(place, cashout, match)
            elif (
                cashout.table not in self._match_index.live
                and cashout.table not in self._match_index.last_hashes
            ):
                self.bookkeeping.report(
                    "no_such_match", place, cashout, "The export has no such match, live or finished."
                )

    def _take(self, place: Place, transfer: Transfer) -> None:
        if self.bookkeeping.is_repeat(transfer):
            self.bookkeeping.report(
                "paid_twice", place, transfer, "A transfer with this key has been made before."
            )
        else:
            self._checks.get(transfer.kind, self.bookkeeping.check_issue)(place, transfer)
        self.bookkeeping.post(place, transfer)
        self._figures.add_transfer(transfer)

    def check_stakes(self, match: Finished, result: MatchEnded) -> list[SeatResult]:
        """Holds each open hold to its seat, and gives the seats whose hold is neither open nor cashed out."""
        missing = []
        for seat in result.seats:
            if hold := self.bookkeeping.holds.get(seat.hold_id):
                self._check_stake(match, result, seat, hold)
            elif f"cashout:{seat.hold_id}" not in self.cashouts:
                missing.append(seat)
        return missing

    def _open(self, part: PartFile, carried: list[Placed], knows_opening: bool) -> None:
        self.bookkeeping.open(part, carried, knows_opening=knows_opening)
        self._grants.open(part, carried, knows_opening=knows_opening)
        self.tournaments.open(part, carried, knows_opening=knows_opening)
        if not knows_opening:
            self._older_holds = set(self.bookkeeping.holds)
        ours = {key: cashout for key, (_, cashout) in self.cashouts.items()} if knows_opening else None
        theirs = carried_in(part, carried, Transfer, attrgetter("key"), ours, self._findings)
        for place, record in carried:
            if isinstance(record, Transfer) and record.kind != "cashout":
                self.bookkeeping.report(
                    "wrong_position", place, record, "The transfer is not of this period."
                )
            elif isinstance(record, Transfer) and record.key in theirs:
                self.cashouts.setdefault(record.key, (place, record))

    def _release(self, place: Place, transfer: Transfer) -> None:
        self.bookkeeping.check_release(place, transfer)
        if table := self._match_index.backed.get(transfer.key.removeprefix("release:")):
            self.bookkeeping.report(
                "hold_reused", place, transfer, f"It releases a hold that is staked at {table}."
            )

    def _cash_out(self, place: Place, transfer: Transfer) -> None:
        hold = self.bookkeeping.holds.get(transfer.key.removeprefix("cashout:"))
        if hold is None:
            self.bookkeeping.report("missing_hold", place, transfer, "It cashes out a hold that is not open.")
            return
        chips = max(0, transfer.postings.get(of_player(hold.player), 0))
        paid = postings((HELD, -hold.amount), (of_player(hold.player), chips), (HOUSE, hold.amount - chips))
        table = self._match_index.backed.get(
            hold.hold, transfer.table if self._is_unreadable(transfer.table) else ""
        )
        self.bookkeeping.expect(
            place, transfer, key=f"cashout:{hold.hold}", paid=paid, holds=[hold.hold], table=table
        )
        if match := self._match_index.finished.get(table):
            result = match.result
            for seat in (seat for seat in result.seats if seat.hold_id == hold.hold and match.is_whole):
                self._check_stake(match, result, seat, hold)
        self.cashouts[transfer.key] = place, transfer

    def _is_unreadable(self, table: str) -> bool:
        return table in self._match_index.finished and not self._match_index.finished[table].is_whole

    def _check_cashout(self, place: Place, cashout: Transfer, match: Finished) -> None:
        if not match.is_whole:
            return
        result = match.result
        seat = next((seat for seat in result.seats if cashout.key == f"cashout:{seat.hold_id}"), None)
        if seat is None or not result.banked:
            self.bookkeeping.report(
                "wrong_transfer", place, cashout, "The match has no seat that could cash this out."
            )
            return
        paid = postings(
            (HELD, -seat.held), (of_player(seat.player_id), seat.paid), (HOUSE, seat.held - seat.paid)
        )
        self.bookkeeping.expect(
            place, cashout, key=cashout.key, paid=paid, holds=[seat.hold_id], table=result.table_id
        )

    def _settle(self, place: Place, transfer: Transfer) -> None:
        match = self._match_index.finished.get(transfer.table)
        if match is None:
            self.bookkeeping.report(
                "no_such_match", place, transfer, "It pays a match that has no staked, finished log."
            )
            return
        if match.settled_at is not None:
            self.bookkeeping.report("paid_twice", place, transfer, "The match has been paid before.")
            return
        match.settled_at, result = transfer.at, match.result
        seats = [] if result.kind == END_KIND_ABORTED else list(result.seats)
        if match.is_whole:
            self._check_settlement(place, transfer, match, result, seats)
            self._expect_forfeits(place, result)
            if seats:
                self._refunds.add_paid(result, forfeits_due(result, self._grants.terms))
        for seat in seats:
            if cashed := self.cashouts.pop(f"cashout:{seat.hold_id}", None):
                self._check_cashout(*cashed, match)

    def _expect_forfeits(self, place: Place, result: MatchEnded) -> None:
        terms = self._grants.terms
        if due := forfeits_due(result, terms):
            self._forfeits[result.table_id] = place, due
        elif any(seat.forfeit for seat in result.seats):
            self._upgrade.add_old_ruling("The house keeps a prize whose winners left", result.ended_ms, place)
            is_staked_since = self._older_holds.isdisjoint(seat.hold_id for seat in result.seats)
            if terms and is_staked_since and result.ended_ms + CLOCK_SKEW_MS < terms.since:
                sentence = (
                    "The ledger's first terms are dated after the end of a match that was staked under them."
                )
                self._findings.add(
                    "wrong_terms",
                    place,
                    sentence,
                    table=result.table_id,
                    expected=result.ended_ms,
                    found=terms.since,
                )

    def _forfeit(self, place: Place, transfer: Transfer) -> None:
        table = transfer.table
        if table in self._forfeits:
            _, due = self._forfeits.pop(table)
            paid = postings(
                *((of_player(player), coins) for player, coins in due.items()), (HOUSE, -sum(due.values()))
            )
            self.bookkeeping.expect(place, transfer, key=f"forfeit:{table}", paid=paid, table=table)
            if (match := self._match_index.finished[table]).is_audited:
                self._figures.add_forfeits(match.result, due)
        elif not self._is_unreadable(table):
            sentence = "No match that has just been paid has a prize whose winners all left."
            self.bookkeeping.report("unearned_forfeit", place, transfer, sentence, found=transfer.postings)

    def _check_settlement(
        self, place: Place, transfer: Transfer, match: Finished, result: MatchEnded, seats: list[SeatResult]
    ) -> None:
        missing = [seat.hold_id for seat in self.check_stakes(match, result)] if seats else []
        if missing and len(missing) == len(seats) and not match.is_audited:
            self.bookkeeping.report("paid_twice", place, transfer, "An earlier period has closed its holds.")
        elif missing:
            self.bookkeeping.report(
                "missing_hold", place, transfer, "It pays for stakes that are not held.", found=missing
            )
        if transfer.at + CLOCK_SKEW_MS < result.ended_ms:
            sentence = "The match is paid before it has ended."
            self.bookkeeping.report("wrong_time", place, transfer, sentence, result.ended_ms, transfer.at)
        seats = [seat for seat in seats if f"cashout:{seat.hold_id}" not in self.cashouts]
        amounts = [
            (HELD, -sum(seat.held for seat in seats)),
            *((of_player(seat.player_id), seat.paid) for seat in seats),
            (RAKE, result.rake),
            (of_pool(result.pool), result.jackpot_share),
        ]
        paid = postings(*amounts, (HOUSE, -sum(amount for _, amount in amounts)))
        holds, table = [seat.hold_id for seat in seats], result.table_id
        self.bookkeeping.expect(place, transfer, key=f"settle:{table}", paid=paid, holds=holds, table=table)

    def _check_stake(self, match: Finished, result: MatchEnded, seat: SeatResult, hold: OpenHold) -> None:
        if (hold.player, hold.amount) != (seat.player_id, seat.held):
            self._findings.add(
                "wrong_hold",
                self.bookkeeping.hold_places[hold.hold],
                f"The hold is not the stake of its seat at {match.place}.",
                table=result.table_id,
                transfer=f"hold:{hold.hold}",
                expected={"player": seat.player_id, "amount": seat.held},
                found={"player": hold.player, "amount": hold.amount},
            )

    def _pay_pool(self, place: Place, transfer: Transfer) -> None:
        payable = self._journal.payable.get(transfer.key)
        if payable is None:
            code = "unearned_jackpot" if transfer.kind == "jackpot" else "wrong_transfer"
            self.bookkeeping.report(
                code, place, transfer, "No entry of a pool's journal calls for it.", found=transfer.postings
            )
            return
        payable.is_paid, entry = True, payable.entry
        self.last_position_paid = max(self.last_position_paid, entry.position)
        prizes = [(of_player(player), prize) for player, prize in entry.prizes.items()]
        to_house = entry.remainder - entry.funded
        paid = postings(
            *prizes, (HOUSE, to_house), (of_pool(entry.pool), -to_house - sum(entry.prizes.values()))
        )
        kind = "jackpot" if entry.kind == "award" else "funding"
        self.bookkeeping.expect(place, transfer, key=transfer.key, paid=paid, table=entry.table, kind=kind)
