"""Holding each client's own record against the exports and its final balance."""

from collections import Counter
from collections.abc import Mapping, Sequence

from chaos.checks.history import History
from chaos.clients.crowd import REWARD
from chaos.clients.records import Record, TableSession
from tapete.v1.table_pb2 import Ending
from tapete_log import entries as kinds
from tapete_log.accounts import of_player
from tapete_log.entries import Entry
from tapete_log.faults import LogFault
from tapete_log.replay import logged_opening, replay
from tapete_log.results import match_ended
from tapete_log.rulings import beat_the_bots


class Verdict:
    def __init__(
        self,
        history: History,
        records: Sequence[Record],
        gains: Mapping[str, int],
        from_tournaments: Mapping[str, int],
    ) -> None:
        """`gains` is what the wallet says that each player has, held coins included, above the starting grant.

        `from_tournaments` is how much of that is due to their entries and prizes.
        """
        self.confirmed_moves = self.lost_moves = self.lost_turns = self.rewards = self.top_ups = 0
        self.problems = [problem for record in records for problem in record.problems]
        self.losses: list[str] = []
        """A sentence for each lost move, lost turn and wrong balance."""
        self._history = history
        self._records = {record.player: record for record in records}
        self._sessions: dict[tuple[str, str], list[TableSession]] = {}
        self._owed: Counter[str] = Counter(from_tournaments)
        for record in records:
            self._check_top_ups(record)
            for session in record.sessions:
                self._sessions.setdefault((session.table.id, record.player), []).append(session)
                self._check_session(session)
        for table, log in history.logs.items():
            if log[0].kind == kinds.OPEN and self._has_honest_seat(log[0]):
                try:
                    self._check_match(table, log)
                except LogFault as fault:
                    self.problems.append(f"The log of table {table} does not replay: {fault}")
        drifts = {player: gains[player] - self._owed[player] for player in self._records}
        drifts["The ledger"] = history.coins_made
        self.coin_drift = sum(map(abs, drifts.values()))
        self.losses += [f"{player} is off by {drift} coins." for player, drift in drifts.items() if drift]

    def _has_honest_seat(self, first: Entry) -> bool:
        """The pests keep no records, so their own matches are left to the audit."""
        return any(seat.player in self._records for seat in logged_opening(first).seats)

    def _check_top_ups(self, record: Record) -> None:
        """The audit checks each one's amount and time."""
        account = of_player(record.player)
        made = [each["postings"] for each in self._history.transfers if each["kind"] == "top_up"]
        own = [postings[account] for postings in made if account in postings]
        self.top_ups += len(own)
        self._owed[record.player] += sum(own)
        if Counter(record.top_ups) - Counter(own) or len(own) > record.top_up_claims:
            self.problems.append(
                f"{record.player} was told of top-ups of {record.top_ups}, and the ledger has {own}."
            )

    def _check_session(self, session: TableSession) -> None:
        table = session.table
        logged = {entry.seq: entry for entry in self._history.logs.get(table.id, ())}
        for seq, move, receipt in session.confirmed:
            self.confirmed_moves += 1
            entry = logged.get(seq)
            found = entry and (entry.kind, entry.seat, entry.data, entry.hash)
            if found != (kinds.MOVE, table.seat, move, receipt.hex()):
                self.lost_moves += 1
                self.losses.append(f"Table {table.id} confirmed `{move}` at {seq}, and its log has {found}.")
        if any(
            seq not in logged or logged[seq].hash != receipt.hex() for seq, receipt in table.receipts.items()
        ):
            self.problems.append(
                f"Table {table.id} showed seat {table.seat} an entry that is not in its log."
            )
        if table.ending:
            self._check_ending(table.id, table.ending, [seat.player_id for seat in table.info.seats])

    def _check_ending(self, table: str, ending: Ending, players: list[str]) -> None:
        seal = self._history.seals.get(table)
        if not seal or (seal.hash, seal.signature) != (ending.seal.hash.hex(), ending.seal.signature.hex()):
            self.problems.append(f"A player's seal of table {table} is not the export's.")
        if any(players[seat] not in self._history.prizes.get(table, ()) for seat in ending.jackpot_seats):
            self.problems.append(f"Table {table} announced a jackpot that was never awarded.")

    def _check_match(self, table: str, log: list[Entry]) -> None:
        opening = logged_opening(log[0])
        moves = Counter(entry.seat for entry in log if entry.kind == kinds.MOVE)
        for seat, terms in enumerate(opening.seats):
            if not terms.player:
                continue
            sessions = self._sessions.get((table, terms.player), [])
            # One who left or vanished before the end was told nothing, so the audited log speaks for them.
            told = next((each.table.ending for each in sessions if each.table.ending), None)
            paid = _told_coins(told, seat) if told else _logged_coins(table, log, seat)
            self._owed[terms.player] += paid - opening.cost(seat)
            if moves[seat] > sum(len(each.confirmed) + each.unanswered for each in sessions):
                self.problems.append(f"Table {table} logged more moves for seat {seat} than it made.")
        if not all(terms.player for terms in opening.seats):
            self._note_reward(table, log)
        self._owed.update(self._history.prizes.get(table, {}))
        self._count_lost_turns(table, log, [terms.player for terms in opening.seats])

    def _note_reward(self, table: str, log: list[Entry]) -> None:
        if winner := beat_the_bots(match_ended(replay(table, log))):
            self.rewards += 1
            self._owed[winner] += REWARD

    def _count_lost_turns(self, table: str, log: list[Entry], players: list[str]) -> None:
        began, lost = log[0], set()
        for entry in log:
            if entry.kind == kinds.LATE and not self._records[players[entry.seat]].was_absent(
                began.at, entry.at
            ):
                lost.add((entry.seat, began.seq))
            if entry.deadline:
                began = entry
        self.lost_turns += len(lost)
        self.losses += [
            f"Seat {seat} of table {table} lost the turn that began at {seq}." for seat, seq in lost
        ]


def _told_coins(ending: Ending, seat: int) -> int:
    return ending.paid[seat] + (ending.forfeits[seat] if ending.forfeits else 0)


def _logged_coins(table: str, log: list[Entry], seat: int) -> int:
    result = match_ended(replay(table, log)).seats[seat]
    return result.paid + result.forfeit
