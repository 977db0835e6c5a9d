"""Loading and saving tournaments' totals, entries and steps. A batch that has none runs none of these statements."""

import sqlalchemy as sa

from tapete_runtime.db.statements import Connection, among
from tapete_wallet.schema import entries, tournament_steps, tournaments
from tapete_wallet.unit_of_work import Entry, TournamentTotals, UnitOfWork, Wanted

_TOTALS = sa.select(tournaments).where(among(tournaments.c.id, "ids"))
_open = sa.select(entries).where(entries.c.closed_at == 0)
_ENTRIES = sa.union(
    _open.where(among(entries.c.hold, "holds")), _open.where(among(entries.c.tournament, "ending"))
)


async def load(
    connection: Connection, wanted: Wanted
) -> tuple[dict[str, TournamentTotals], dict[str, Entry]]:
    totals = await connection.rows(_TOTALS, ids=wanted.tournaments) if wanted.tournaments else []
    has_entries = wanted.entries or wanted.all_entries
    found = (
        await connection.rows(_ENTRIES, holds=wanted.entries, ending=wanted.all_entries)
        if has_entries
        else []
    )
    return (
        {row.id: TournamentTotals(**row._asdict()) for row in totals},
        {row.hold: Entry(**row._asdict()) for row in found},
    )


async def save(connection: Connection, uow: UnitOfWork) -> None:
    await connection.upsert(tournaments, list(map(vars, uow.tournaments.values())))
    await connection.upsert(entries, list(map(vars, uow.entries.values())))
    await connection.insert(tournament_steps, uow.new_steps)
