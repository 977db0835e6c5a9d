"""Beginning a tree: the first once the upgrade from 0.1.0 is finished, and another after each restore."""

import secrets

import sqlalchemy as sa

from tapete_log.transparency.leaves import SEGMENT_PARTS, RestoreLeaf, StartLeaf
from tapete_runtime.clock import now_ms
from tapete_runtime.export.exporter import Exporter
from tapete_runtime.export.periods import open_period
from tapete_runtime.export.turns import Turns
from tapete_runtime.service import ServiceRuntime
from tapete_table.storage.export import TablesPart
from tapete_table.storage.log_store import LogStore
from tapete_table.storage.schema import OPENING, SEAL, is_unlogged, matches, unlogged
from tapete_table.transparency.store import Tree, append, hashes_of, last_tree, salt

_last = sa.bindparam("last", type_=sa.BigInteger)
_was_cut = sa.exists().where(matches.c.id == unlogged.c.table_id, matches.c.period.between(1, _last))
_is_uncut = sa.or_(matches.c.period == 0, matches.c.period > _last)
_QUEUE_ALL_UNCUT = (
    unlogged.delete().where(_was_cut),
    *(
        unlogged.insert().from_select(
            ["kind", "table_id"],
            sa.select(sa.literal(kind), matches.c.id).where(_is_uncut, is_due, ~is_unlogged(kind)),
        )
        for kind, is_due in ((OPENING, sa.true()), (SEAL, matches.c.ended_at > 0))
    ),
)
"""Replicas of 0.1.0 neither queue the matches that they play, nor strike off those that they export."""


async def begin_first_tree(runtime: ServiceRuntime) -> None:
    """Its first leaf commits to the periods that were cut, and all since is queued for leaves of its own.

    No period can be cut meanwhile, since from the upgrade on a cut needs the log.
    """
    async with runtime.db.read() as connection:
        period = await open_period(connection) - 1
    digests, positions = {}, dict.fromkeys(SEGMENT_PARTS, 0)
    if period:
        exporter = Exporter(runtime, TablesPart(runtime.db, LogStore(runtime.db)))
        digests["tables"] = await exporter.digest_of(period)
        turns = Turns(runtime)
        for part in filter(turns.is_deployed, SEGMENT_PARTS):
            cut = await turns.period(part, period)
            digests[part], positions[part] = cut.digest, cut.position
    known = {part: digest for part, digest in digests.items() if digest}
    leaf = StartLeaf(at=now_ms(), period=period, digests=known, salt=salt())
    async with runtime.db.write() as connection:
        if await last_tree(connection) is None:
            for statement in _QUEUE_ALL_UNCUT:
                await connection.run(statement, last=period)
            tree = Tree(1, _new_origin(runtime), 0, 0, False, positions["ledger"], positions["jackpots"])
            await append(connection, tree, [leaf.model_dump()])


async def begin_tree_after_restore(runtime: ServiceRuntime) -> None:
    """Before anything else is logged: the old tree grew on after the backup, so another leaf would fork it."""
    async with runtime.db.write() as connection:
        if old := await last_tree(connection):
            (root,) = await hashes_of(connection, old, [(0, old.size)])
            leaf = RestoreLeaf(at=now_ms(), origin=old.origin, size=old.size, root=root.hex(), salt=salt())
            new = old._replace(
                number=old.number + 1, origin=_new_origin(runtime), first=old.first + old.size, size=0
            )
            await append(connection, new, [leaf.model_dump()])


def _new_origin(runtime: ServiceRuntime) -> str:
    """Random, since one backup can be restored twice."""
    return f"{runtime.settings.public_log.name}/{secrets.token_hex(8)}"
