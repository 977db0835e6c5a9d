"""Every balance as it stood at an earlier position, read while transfers go on."""

import sqlalchemy as sa

from tapete_runtime.db.paging import Paged
from tapete_wallet.schema import accounts, lines

_then = sa.bindparam("then", type_=sa.BigInteger)
_last_line = (
    sa.select(lines.c.balance)
    .where(lines.c.account == accounts.c.account, lines.c.position <= _then)
    .order_by(lines.c.position.desc())
    .limit(1)
    .scalar_subquery()
)
_balance = sa.case((accounts.c.position <= _then, accounts.c.balance), else_=sa.func.coalesce(_last_line, 0))

BALANCES = Paged(sa.select(accounts.c.account, _balance.label("balance")), accounts.c.account)
"""At the position `then`, which must be the last of a commit."""
