"""An honest deployment in memory, whose clock and deliveries a test controls."""

import hashlib
import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from tapete.v1.events_pb2 import END_KIND_ABORTED
from tapete.v1.table_pb2 import TablePlan
from tapete_log.accounts import of_pool
from tapete_log.entries import commitment_to
from tapete_log.export_format import (
    FIRST_FORMAT,
    FORMAT,
    PARTS,
    Balance,
    OpenHold,
    Part,
    Terms,
    Transfer,
    TransferKind,
)
from tapete_log.jackpots.arrivals import Arrival, Rulings, arrive
from tapete_log.jackpots.pools import Pool, PoolEntry, pool_of
from tapete_log.jackpots.streaks import Streaks
from tapete_log.opening import opening_of, playable_opening
from tapete_log.record import Record
from tapete_log.results import match_ended
from tapete_log.rulings import FIRST_RULINGS, RULINGS, forfeits_due
from tapete_log.table_log import TableLog
from testkit.export_writer import ExportWriter, Line, Positioned

MINUTE = 60_000
DAY = 24 * 60 * MINUTE
GRANT, DAILY_GRANT = 100_000, 500

Added = TypeVar("Added", bound=Positioned)


def seed_of(table: str, player: str) -> bytes:
    return hashlib.sha256(f"{table} {player}".encode()).digest()


def day_of(time_ms: int) -> str:
    return datetime.fromtimestamp(time_ms // 1000, UTC).date().isoformat()


def play_on(log: TableLog, rng: random.Random, at: int, steps: int = 10**9) -> int:
    """Random moves, and the house's step where no seat is waited for. Gives the time afterwards."""
    for _ in range(steps):
        assert log.match, "It has not started."
        if log.match.outcome():
            break
        waiting = log.match.waiting_for()
        if waiting and waiting[0] in log.left:
            log.append(at, "auto", waiting[0])
        elif waiting:
            at += 10
            moves = log.match.legal_moves(waiting[0])
            log.append(at, "move", waiting[0], rng.choice([move for move in moves if move != "leave"]))
        else:
            at = max(at, log.deadline)
            log.append(at, "house")
    return at


class SimulatedDeployment:
    def __init__(self, *, upgraded: bool = True) -> None:
        """Unless `upgraded`, it behaves as release 0.1.0 until `upgrade` is called."""
        self.now = 1_750_000_000_000
        self.rng = random.Random(1)
        self.writer = ExportWriter()
        self.balances: Counter[str] = Counter()
        self.numbers: Counter[str] = Counter()
        self.holds: dict[str, OpenHold] = {}
        self.cashouts: dict[str, Transfer] = {}
        self.live: dict[str, TableLog] = {}
        self.pools: dict[str, Pool] = {}
        self.streaks = Streaks()
        self.ended: list[TableLog] = []
        self.earlier: list[TableLog] = []
        self.moved: list[Record] = []
        self.tables = 0
        self.between_tables = 10_000
        self.grants = GRANT, DAILY_GRANT
        self.terms: Terms | None = None
        self.mark: Rulings | None = None
        self.upgraded: set[Part] = set()
        if upgraded:
            self.upgrade()

    @property
    def rulings(self) -> int:
        """Those of the journal."""
        return RULINGS if self.mark else FIRST_RULINGS

    def upgrade(self, *parts: Part) -> None:
        """Finishes the upgrade of the services that write these parts, or of all that are left."""
        new = set(parts or PARTS) - self.upgraded
        self.upgraded |= new
        if "ledger" in new:
            self.set_grants(*self.grants)
        if "jackpots" in new:
            self.mark = self.add("jackpots", Rulings(position=0, at=0, version=2, by="settings"))

    def set_grants(self, starting: int, daily: int) -> None:
        self.grants = starting, daily
        if "ledger" in self.upgraded:
            fields: Line = {"starting_grant": starting, "daily_grant": daily, "by": "settings", "why": ""}
            since = self.terms.since if self.terms else self.now
            self.terms = self.add("ledger", Terms(position=0, at=0, rulings=2, since=since, **fields))

    def post(
        self,
        key: str,
        kind: TransferKind,
        postings: Mapping[str, int],
        holds: Iterable[str] = (),
        table: str = "",
        by: str = "",
        why: str = "",
    ) -> Transfer:
        self.balances.update(postings)
        postings = {account: amount for account, amount in postings.items() if amount}
        fields: Line = {"key": key, "kind": kind, "postings": postings, "holds": list(holds), "table": table}
        return self.add("ledger", Transfer(position=0, at=0, by=by, why=why, **fields))

    def credit(self, player: str, amount: int, by: str, why: str = "goodwill") -> None:
        postings = {f"player:{player}": amount, "issued": -amount}
        self.post(
            f"adjust:{self.writer.positions['ledger']}",
            "credit" if amount > 0 else "debit",
            postings,
            by=by,
            why=why,
        )

    def open_account(self, player: str) -> None:
        if f"player:{player}" not in self.balances:
            self.post(
                f"grant:{player}", "grant", {f"player:{player}": self.grants[0], "issued": -self.grants[0]}
            )

    def claim_daily_grant(self, player: str) -> None:
        self.open_account(player)
        postings = {f"player:{player}": self.grants[1], "issued": -self.grants[1]}
        self.post(f"daily:{player}:{day_of(self.now)}", "daily_grant", postings)

    def hold(self, hold: str, player: str, amount: int) -> None:
        self.open_account(player)
        self.post(f"hold:{hold}", "hold", {f"player:{player}": -amount, "held": amount}, [hold])
        self.holds[hold] = OpenHold(hold=hold, player=player, amount=amount, at=self.now)

    def release(self, name: str) -> None:
        hold = self.holds.pop(name)
        self.post(
            f"release:{name}", "release", {f"player:{hold.player}": hold.amount, "held": -hold.amount}, [name]
        )

    def set_terms(self, pool: str, start: int, ceiling: int = 10_000, by: str = "settings") -> None:
        entry = self.pools.setdefault(pool, Pool(pool=pool)).set_terms(start, ceiling, by, "", self.rulings)
        self.pay_pool(self.add("jackpots", entry))

    def open(
        self,
        game: str,
        players: Sequence[str],
        stake: int = 100,
        entry: int = 1,
        abort: bool = False,
        **options: int,
    ) -> TableLog:
        self.tables += 1
        self.now += self.between_tables
        table = f"t{self.tables}"
        plan = TablePlan(table_id=table, game=game, stake=stake, options=options, rake=500, jackpot_share=200)
        plan.MergeFrom(TablePlan(clock_percent=100, ready_ms=15_000, streak_opponents=1))
        for player in players:
            self.numbers[player] += bool(stake)
            staked: dict[str, Any] = (
                {"hold_id": f"{table}-{player}", "match_number": self.numbers[player]} if stake else {}
            )
            seed_hash = hashlib.sha256(seed_of(table, player)).digest()
            plan.seats.add(
                player_id=player, entry=entry, jackpot_eligible=True, seed_hash=seed_hash, **staked
            )
        secret = seed_of(table, "")
        opening = (opening_of if abort else playable_opening)(plan, commitment_to(secret))
        for number, seat in enumerate(opening.seats if stake else ()):
            self.hold(seat.hold, seat.player, opening.cost(number))
        log = self.live[table] = TableLog(table, secret, opening, self.now, abort=abort)
        return self.close(log) if abort else log

    def start(self, log: TableLog) -> TableLog:
        for number, seat in enumerate(log.opening.seats):
            log.append(self.now, "ready", number, seed_of(log.table, seat.player).hex())
        log.append(self.now, "start")
        for number in range(len(log.opening.seats)) if log.opening.kind.room else ():
            log.append(self.now, "move", number, "auto on")
        return log

    def finish(self, log: TableLog) -> TableLog:
        self.now = play_on(log, self.rng, self.now)
        log.append(self.now, "end")
        return self.close(log)

    def void(self, log: TableLog, by: str = "olga", why: str = "a complaint") -> TableLog:
        log.append(self.now, "void", data={"by": by, "why": why})
        return self.close(log)

    def dodge(self, log: TableLog, seat: int) -> TableLog:
        log.append(self.now, "left", seat)
        return self.void(log, "house", "not_ready")

    def close(self, log: TableLog) -> TableLog:
        self.ended.append(self.live.pop(log.table))
        return log

    def cash_out(self, log: TableLog, seat: int) -> None:
        log.append(self.now, "move", seat, "leave")
        assert log.match
        hold, chips = self.holds.pop(log.opening.seats[seat].hold), log.match.cashed_out()[seat]
        postings = {"held": -hold.amount, f"player:{hold.player}": chips, "house": hold.amount - chips}
        self.cashouts[hold.hold] = self.post(
            f"cashout:{hold.hold}", "cashout", postings, [hold.hold], log.table
        )

    def settle(self, log: TableLog) -> TableLog:
        result = match_ended(log)
        seats = [] if result.kind == END_KIND_ABORTED else result.seats
        seats = [seat for seat in seats if not self.cashouts.pop(seat.hold_id, None)]
        postings = Counter({f"player:{seat.player_id}": seat.paid for seat in seats})
        postings["held"] = -sum(self.holds.pop(seat.hold_id).amount for seat in seats)
        postings.update({"rake": result.rake, f"pool:{result.pool}": result.jackpot_share})
        postings["house"] = -postings.total()
        self.post(f"settle:{log.table}", "settlement", postings, [seat.hold_id for seat in seats], log.table)
        if forfeits := forfeits_due(result, self.terms):
            passed_on = {f"player:{player}": coins for player, coins in forfeits.items()}
            self.post(
                f"forfeit:{log.table}",
                "forfeit",
                passed_on | {"house": -sum(forfeits.values())},
                table=log.table,
            )
        return log

    def arrive(self, log: TableLog) -> list[PoolEntry]:
        """Gives the journal's new entries, unpaid."""
        result = match_ended(log)
        if (pool := pool_of(result, self.rulings)) and pool not in self.pools:
            self.set_terms(pool, 1_000 if log.opening.kind.room else 0)
        self.add("jackpots", Arrival(position=0, at=0, table=log.table))
        return [
            self.add("jackpots", entry) for entry in arrive(result, self.pools, self.streaks, self.rulings)
        ]

    def pay_pool(self, entry: PoolEntry) -> None:
        if entry.moves_coins:
            postings = Counter({f"player:{player}": prize for player, prize in entry.prizes.items()})
            postings["house"] = entry.remainder - entry.funded
            postings[of_pool(entry.pool)] = -postings.total()
            kind: TransferKind = "jackpot" if entry.table else "funding"
            self.post(f"pool:{entry.pool}:{entry.seq}", kind, postings, table=entry.table)

    def deliver(self, log: TableLog) -> TableLog:
        for entry in self.arrive(self.settle(log)):
            self.pay_pool(entry)
        return log

    def play(self, game: str, players: Sequence[str], **terms: Any) -> TableLog:
        """A whole match, from its holds to its jackpot."""
        log = self.finish(self.start(self.open(game, players, **terms)))
        return self.deliver(log) if log.opening.stake else log

    def cut(self, folder: Path, part: Part) -> None:
        """Writes one part. It carries in every earlier match, and every pool entry that moves coins."""
        matches: Iterable[Line] = ()
        if part == "tables":
            matches = self.writer.matches(self.live.values(), self.earlier, self.ended)
            self.earlier, self.ended = self.earlier + self.ended, []
        version = FORMAT if part in self.upgraded else FIRST_FORMAT
        self.writer.cut(folder, part, at=self.now, version=version, state=self._state(part), more=matches)

    def export(self, folder: Path) -> Path:
        for part in PARTS:
            self.cut(folder, part)
        return folder

    def _state(self, part: Part) -> list[Record]:
        if part == "ledger":
            balances = (
                Balance(account=name, amount=amount) for name, amount in self.balances.items() if amount
            )
            return [*balances, *self.holds.values(), *filter(None, [self.terms]), *self.cashouts.values()]
        if part == "jackpots":
            tallies, waiting = self.streaks.tallies.values(), self.streaks.waiting.values()
            return [*self.pools.values(), *filter(None, [self.mark]), *tallies, *waiting, *self.moved]
        return []

    def add(self, part: Part, record: Added) -> Added:
        self.writer.add(part, record, self.now)
        if getattr(record, "moves_coins", False):
            self.moved.append(record)
        return record
