"""Holding each tournament's end, as the lobby tells it, against its entrants' own records and the ledger."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from chaos.checks.final_state import EndedTournament
from chaos.checks.history import History
from chaos.clients.records import Record
from tapete.v1 import tournaments_pb2 as pb
from tapete_log.accounts import of_player, of_tournament
from tapete_log.tournaments.payments import tournament_paid_by


class TournamentVerdict:
    def __init__(self, history: History, records: Sequence[Record], ended: Sequence[EndedTournament]) -> None:
        self.owed: Counter[str] = Counter()
        """Each player's prizes, less the entries that did not come back."""
        self.wrong_entries: list[str] = []
        """A sentence for each entry that was lost, or not paid out or refunded exactly once."""
        self._history = history
        self._records = records
        self._paid_in: defaultdict[str, Counter[str]] = defaultdict(Counter)
        """By a tournament's account and a player's: entries, less refunds."""
        self._prizes: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._read_ledger()
        for tournament, standings in ended:
            self._check_entrants(tournament, {player for each in standings for player in each.player_ids})
            self._check_coins(tournament, standings)
        finished = Counter(each.terms.kind for each, _ in ended if each.state == pb.TOURNAMENT_STATE_FINISHED)
        steps = Counter(step["kind"] for step in history.steps)
        self.seen = {
            "knockouts": finished[pb.TOURNAMENT_KIND_KNOCKOUT],
            "arenas": finished[pb.TOURNAMENT_KIND_ARENA],
            "cancellations": sum(each.called_off_reason == "operator" for each, _ in ended),
            "entries": steps["entered"],
            "withdrawals": steps["withdrawn"],
            "no_shows": steps["absent"],
        }

    def _read_ledger(self) -> None:
        holders: dict[str, str] = {}
        for transfer in self._history.transfers:
            kind, postings = transfer["kind"], transfer["postings"]
            if not postings:  # a settlement can move nothing
                continue
            payer, payee = min(postings, key=postings.get), max(postings, key=postings.get)
            if kind == "hold":
                holders[transfer["holds"][0]] = payer
            elif kind == "entry":
                self._paid_in[payee][holders[transfer["holds"][0]]] += postings[payee]
            elif kind == "entry_refund":
                self._paid_in[of_tournament(tournament_paid_by(transfer["key"]))].subtract(postings)
            elif kind == "tournament_prize":
                self._prizes[of_tournament(tournament_paid_by(transfer["key"]))].update(postings)

    def _check_entrants(self, tournament: pb.Tournament, entrants: set[str]) -> None:
        told = {record.player: record.entries.get(tournament.id, False) for record in self._records}
        missing = [player for player, is_in in told.items() if is_in and player not in entrants]
        if tournament.in_pairs and tournament.terms.kind == pb.TOURNAMENT_KIND_KNOCKOUT:
            del missing[:1]  # one can be left without a partner
        self.wrong_entries += [f"{player} entered {tournament.id}, and is not in it." for player in missing]
        if tournament.state != pb.TOURNAMENT_STATE_FINISHED:
            return  # a withdrawal is accepted after a cancellation too, and then changes nothing
        self.wrong_entries += [
            f"{player} is in {tournament.id}, but withdrew or never entered."
            for player in entrants
            if told.get(player, False) is False
        ]

    def _check_coins(self, tournament: pb.Tournament, standings: Sequence[pb.TournamentStanding]) -> None:
        account, due = of_tournament(tournament.id), {}
        if tournament.state == pb.TOURNAMENT_STATE_FINISHED:
            due = {
                player: (tournament.terms.entry, each.prize // len(each.player_ids))
                for each in standings
                for player in each.player_ids
            }
        for player in (record.player for record in self._records):
            entry, prize = due.get(player, (0, 0))
            self.owed[player] += prize - entry
            found = self._paid_in[account][of_player(player)], self._prizes[account][of_player(player)]
            if found != (entry, prize):
                self.wrong_entries.append(
                    f"{player} should have paid {entry} coins to {tournament.id} and won {prize}. "
                    f"The ledger has {found[0]} and {found[1]}."
                )
        if left := sum(transfer["postings"].get(account, 0) for transfer in self._history.transfers):
            self.wrong_entries.append(f"{tournament.id} is over, and its account has {left} coins.")
