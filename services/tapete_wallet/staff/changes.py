"""Credits, debits and refunds, as part of the record of changes. They are kept only in the ledger."""

import json

import sqlalchemy as sa

from tapete.v1.operations_pb2 import FindChangesRequest, OperatorChange
from tapete_log.accounts import PLAYER_PREFIX, of_player
from tapete_runtime.db.operator_changes import search_terms, searching
from tapete_runtime.db.statements import Connection
from tapete_wallet.schema import BY_STAFF, lines, transfers

_SOURCE = "ledger"
_TEXTS = *transfers.c["kind", "key", "postings", "why"], sa.literal_column("'coins'", sa.Text)
"""They hold each word of the action that is shown."""
_FOUND = searching(transfers, transfers.c.position, *_TEXTS).where(BY_STAFF)
_OF_PLAYER = _FOUND.where(
    transfers.c.position.in_(sa.select(lines.c.position).where(lines.c.account == sa.bindparam("name")))
)


async def staff_transfers(connection: Connection, request: FindChangesRequest) -> list[OperatorChange]:
    terms, player = search_terms(request, _SOURCE), request.filter.target
    if player:
        terms["name"] = of_player(player)
    return [
        OperatorChange(
            time_ms=row.at,
            who=row.who,
            action=f"{row.kind} {abs(coins)} coins",
            target=account.removeprefix(PLAYER_PREFIX),
            why=row.why,
            source=_SOURCE,
            number=row.position,
            table_id=row.table_id,
        )
        for row in await connection.rows(_OF_PLAYER if player else _FOUND, **terms)
        for account, coins in json.loads(row.postings).items()
        if account.startswith(PLAYER_PREFIX)
    ]
