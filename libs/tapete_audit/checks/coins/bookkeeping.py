"""The ledger's own rules: balances, holds, and the postings that each kind of transfer may have."""

from collections import Counter
from collections.abc import Iterable
from operator import attrgetter

from tapete_audit.checks.carry_over import carried_in
from tapete_audit.findings import Findings, Place
from tapete_audit.reading.exports import PartFile, Placed
from tapete_log import accounts
from tapete_log.accounts import HELD, ISSUED, PLAYER_PREFIX
from tapete_log.export_format import Balance, OpenHold, Transfer


def postings(*amounts: tuple[str, int]) -> dict[str, int]:
    """Summed by account, and without zeros."""
    summed: dict[str, int] = {}
    for account, amount in amounts:
        summed[account] = summed.get(account, 0) + amount
    return {account: amount for account, amount in summed.items() if amount}


class Bookkeeping:
    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self.balances: Counter[str] = Counter()
        self.holds: dict[str, OpenHold] = {}
        self.hold_places: dict[str, Place] = {}
        self.held_by: Counter[str] = Counter()
        """The coins in each player's open holds."""
        self._keys: set[str] = set()

    def open(self, part: PartFile, carried: list[Placed], *, knows_opening: bool) -> None:
        ours = {
            name: Balance(account=name, amount=amount) for name, amount in self.balances.items() if amount
        }
        known = (ours, self.holds) if knows_opening else (None, None)
        balances = carried_in(part, carried, Balance, attrgetter("account"), known[0], self._findings)
        self.balances = Counter({name: balance.amount for name, balance in balances.items()})
        self.holds = carried_in(part, carried, OpenHold, attrgetter("hold"), known[1], self._findings)
        self.hold_places = dict.fromkeys(self.holds, part.top)
        self.hold_places |= {record.hold: place for place, record in carried if isinstance(record, OpenHold)}
        self.held_by = Counter()
        for hold in self.holds.values():
            self.held_by[hold.player] += hold.amount
        if not knows_opening:
            self._check_opening(part.top)

    def is_repeat(self, transfer: Transfer) -> bool:
        return transfer.key in self._keys

    def post(self, place: Place, transfer: Transfer) -> None:
        """As the ledger has it, right or wrong."""
        self._keys.add(transfer.key)
        if (total := sum(transfer.postings.values())) or not all(transfer.postings.values()):
            sentence = "The postings do not sum to zero, or one of them is zero."
            self.report("unbalanced", place, transfer, sentence, expected=0, found=total)
        for account, amount in transfer.postings.items():
            balance = self.balances[account] = self.balances[account] + amount
            if amount < 0 and balance < 0 and not accounts.may_go_below_zero(account):
                self.report("overdrawn", place, transfer, f"It takes {account} below zero.", found=balance)
        if transfer.kind != "hold":
            for hold in transfer.holds:
                if closed := self.holds.pop(hold, None):
                    self.held_by[closed.player] -= closed.amount
                self.hold_places.pop(hold, None)

    def check_issue(self, place: Place, transfer: Transfer) -> None:
        """A grant, a credit or a debit."""
        player, amount = only_player(transfer)
        amount = -abs(amount) if transfer.kind == "debit" else abs(amount)
        prefix = {"grant": "", "daily_grant": f"daily:{player}:"}.get(transfer.kind, "adjust:")
        key = f"{prefix}{transfer.key.removeprefix(prefix)}" if prefix else f"grant:{player}"
        self.expect(
            place, transfer, key=key, paid=postings((accounts.of_player(player), amount), (ISSUED, -amount))
        )
        if transfer.kind in ("credit", "debit") and not transfer.by:
            self.report("wrong_transfer", place, transfer, f"The {transfer.kind} does not say who made it.")

    def check_hold(self, place: Place, transfer: Transfer) -> None:
        hold, (player, amount) = transfer.key.removeprefix("hold:"), only_player(transfer)
        amount = abs(amount)
        paid = postings((accounts.of_player(player), -amount), (HELD, amount))
        self.expect(place, transfer, key=f"hold:{hold}", paid=paid, holds=[hold])
        if hold in self.holds:
            self.report("paid_twice", place, transfer, "The hold is open already.")
        self.holds[hold] = OpenHold(hold=hold, player=player, amount=amount, at=transfer.at)
        self.hold_places[hold] = place
        self.held_by[player] += amount

    def check_release(self, place: Place, transfer: Transfer) -> None:
        hold = self.holds.get(transfer.key.removeprefix("release:"))
        if hold is None:
            self.report("missing_hold", place, transfer, "It releases a hold that is not open.")
            return
        paid = postings((accounts.of_player(hold.player), hold.amount), (HELD, -hold.amount))
        self.expect(place, transfer, key=f"release:{hold.hold}", paid=paid, holds=[hold.hold])

    def expect(
        self,
        place: Place,
        transfer: Transfer,
        *,
        key: str,
        paid: dict[str, int],
        holds: Iterable[str] = (),
        table: str = "",
        kind: str = "",
    ) -> None:
        about = {"table": transfer.table, "transfer": transfer.key}
        self._findings.add_difference(
            "wrong_transfer",
            place,
            f"The {transfer.kind} does not name what it should.",
            {"key": key, "kind": kind or transfer.kind, "table": table, "holds": sorted(holds)},
            {
                "key": transfer.key,
                "kind": transfer.kind,
                "table": transfer.table,
                "holds": sorted(transfer.holds),
            },
            **about,
        )
        sentence = f"The {transfer.kind} moves other coins than it should."
        self._findings.add_difference("wrong_amount", place, sentence, paid, transfer.postings, **about)

    def report(
        self,
        code: str,
        place: Place,
        transfer: Transfer,
        sentence: str,
        expected: object = "",
        found: object = "",
    ) -> None:
        self._findings.add(
            code, place, sentence, table=transfer.table, transfer=transfer.key, expected=expected, found=found
        )

    def _check_opening(self, place: Place) -> None:
        held = sum(hold.amount for hold in self.holds.values())
        self._findings.add_difference(
            "wrong_carry",
            place,
            "The balances carried in do not add up.",
            {"sum": 0, HELD: held, "overdrawn": []},
            {
                "sum": self.balances.total(),
                HELD: self.balances[HELD],
                "overdrawn": [
                    name
                    for name, amount in self.balances.items()
                    if amount < 0 and not accounts.may_go_below_zero(name)
                ],
            },
        )


def only_player(transfer: Transfer) -> tuple[str, int]:
    for account, amount in transfer.postings.items():
        if account.startswith(PLAYER_PREFIX):
            return account.removeprefix(PLAYER_PREFIX), amount
    return "?", 1
