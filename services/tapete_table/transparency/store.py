"""The public log in SQL: a tree for each origin, with its tiles, and the records that its leaves stand for."""

import json
import secrets
from collections.abc import Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from tapete_log.transparency.leaves import entry_for
from tapete_log.transparency.merkle import Span
from tapete_log.transparency.tiles import Tile, hash_of, tiles_for, unfilled_tiles, with_entries
from tapete_runtime.db.statements import Connection, among, as_json
from tapete_table.storage.schema import leaves, tiles, trees

_TREES = sa.select(trees).order_by(trees.c.number)
_LAST_TREE = sa.select(trees).order_by(trees.c.number.desc()).limit(1)
_TILES = sa.select(tiles.c.id, tiles.c.hashes).where(among(tiles.c.id, "ids"))
_LEAVES_OF = sa.select(leaves).where(leaves.c.subject == sa.bindparam("wanted")).order_by(leaves.c.position)

Fields = dict[str, Any]


class Tree(NamedTuple):
    """A row of `trees`."""

    number: int
    origin: str
    first: int
    size: int
    is_public: bool
    ledger: int
    jackpots: int

    def holds(self, position: int) -> bool:
        return self.first <= position < self.first + self.size


def salt() -> str:
    return secrets.token_hex(16)


async def last_tree(connection: Connection) -> Tree | None:
    row = await connection.row(_LAST_TREE)
    return Tree(*row) if row else None


async def all_trees(connection: Connection) -> list[Tree]:
    return [Tree(*row) for row in await connection.rows(_TREES)]


async def leaves_of(connection: Connection, subject: str | int) -> list[tuple[int, Fields]]:
    """Those of a table, or of a period by its number, each with its position."""
    rows = await connection.rows(_LEAVES_OF, wanted=_subject(subject))
    return [(row.position, json.loads(row.record)) for row in rows]


async def append(connection: Connection, tree: Tree, records: Sequence[Fields]) -> None:
    """Inside the write that read `tree`, which is saved with them. So leaves are gapless, and have one order."""
    unfilled = await read_tiles(connection, tree, unfilled_tiles(tree.size))
    changed = with_entries(tree.size, unfilled, map(entry_for, records))
    rows = [
        {
            "position": position,
            "subject": _subject(record["table"] if "table" in record else record.get("period", 0)),
            "record": as_json(record),
        }
        for position, record in enumerate(records, tree.first + tree.size)
    ]
    await connection.insert(leaves, rows)
    await connection.upsert(tiles, [{"id": _id(tree, tile), "hashes": row} for tile, row in changed.items()])
    await connection.upsert(trees, [tree._replace(size=tree.size + len(records))._asdict()])


async def read_tiles(connection: Connection, tree: Tree, wanted: set[Tile]) -> dict[Tile, bytes]:
    """They may have grown since `tree` was read."""
    by_id = {_id(tree, tile): tile for tile in wanted}
    return {by_id[row.id]: row.hashes for row in await connection.rows(_TILES, ids=by_id)}


async def hashes_of(connection: Connection, tree: Tree, spans: Sequence[Span]) -> list[bytes]:
    found = await read_tiles(connection, tree, tiles_for(spans)) if spans else {}
    return [hash_of(span, found) for span in spans]


def _id(tree: Tree, tile: Tile) -> str:
    return f"{tree.number}/{tile.level}/{tile.number}"


def _subject(subject: str | int) -> str:
    """No table's id has a space."""
    return subject if isinstance(subject, str) else f"period {subject}"
