"""The ledger's metrics. None costs more with more players."""

from collections import Counter as Tally
from typing import get_args

import sqlalchemy as sa
from prometheus_client import Counter, Gauge

from tapete_log.accounts import HELD, HOUSE, ISSUED, PLAYER_PREFIX, RAKE, TOURNAMENT_PREFIX
from tapete_log.export_format import TransferKind
from tapete_runtime.clock import now_ms
from tapete_runtime.db.database import Database
from tapete_wallet.past_balances import BALANCES
from tapete_wallet.schema import accounts, holds, tournaments
from tapete_wallet.store import LAST_POSITION
from tapete_wallet.unit_of_work import NOT_YET

TRANSFERS = Counter("tapete_transfers", "Transfers committed.", ["kind"])
LIMIT_CHANGES = Counter(
    "tapete_play_limit_changes", "Limits and exclusions that players have asked for.", ["kind"]
)
_OPEN_HOLDS = Gauge("tapete_open_holds", "Stakes on tickets and on matches that are not settled.")
_OLDEST_HOLD = Gauge("tapete_oldest_hold_seconds", "The age of the oldest of them.")
_SUM = Gauge("tapete_ledger_sum_coins", "The sum of all balances at the last recount. It must be 0.")
_COINS = Gauge("tapete_ledger_coins", "Coins by class of account.", ["account"])

_HOLDS = sa.select(sa.func.count(), sa.func.min(holds.c.at)).where(
    holds.c.settled == NOT_YET, holds.c.closed == NOT_YET
)
_balances = sa.select(accounts.c.account, accounts.c.balance)
_name, _live = accounts.c.account, tournaments.c.closed == NOT_YET
# Ranges of the index that pass over players and past tournaments. They are written out so that a plan can be kept.
_NOT_PLAYERS = sa.union_all(
    _balances.where(_name < sa.literal_column(f"'{PLAYER_PREFIX}'")),
    _balances.where(
        _name > sa.literal_column(f"'{PLAYER_PREFIX}~'"), _name < sa.literal_column(f"'{TOURNAMENT_PREFIX}'")
    ),
    _balances.where(_name.in_(sa.select(TOURNAMENT_PREFIX + tournaments.c.id).where(_live))),
)


class LedgerGauges:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._recount_position, self._recounted_to, self._recounted_sum = 0, "", 0
        for kind in get_args(TransferKind):
            TRANSFERS.labels(kind)

    async def measure(self) -> None:
        async with self._db.read() as connection:
            ((count, oldest),) = await connection.rows(_HOLDS)
            balances = await connection.rows(_NOT_PLAYERS)
        _OPEN_HOLDS.set(count)
        _OLDEST_HOLD.set(max(0, now_ms() - oldest) / 1000 if count else 0)
        coins = Tally(dict.fromkeys((HELD, HOUSE, ISSUED, RAKE, "pool", "tournament"), 0))
        for account, balance in balances:
            coins[account.partition(":")[0]] += balance
        coins["player"] = -coins.total()
        for kind, amount in coins.items():
            _COINS.labels(kind).set(amount)

    async def recount(self) -> None:
        """Add up one more page of balances, all as of one position. A running total could never be wrong."""
        if not self._recounted_to:
            async with self._db.read() as connection:
                self._recount_position, self._recounted_sum = await connection.value(LAST_POSITION), 0
        rows = await BALANCES.page(self._db, self._recounted_to, then=self._recount_position)
        self._recounted_sum += sum(balance for _, balance in rows)
        self._recounted_to = rows[-1].account if len(rows) == BALANCES.size else ""
        if not self._recounted_to:
            _SUM.set(self._recounted_sum)
