"""Checkpoints, proofs and tiles. All are made from what a read finds, so nothing is signed before it is committed."""

from collections.abc import Sequence

import sqlalchemy as sa
from grpc import StatusCode

from tapete_log.transparency.checkpoints import LOG, Checkpoint, VerifierKey
from tapete_log.transparency.merkle import HASH_BYTES, consistency_spans, inclusion_spans
from tapete_log.transparency.proofs import Proof
from tapete_log.transparency.tiles import as_served, tile_at
from tapete_rpc.errors import TapeteError, unavailable
from tapete_runtime.config.public_log import ListedWitness
from tapete_runtime.db.statements import AnyRow, Connection
from tapete_runtime.service import PublicFile, ServiceRuntime
from tapete_table import errors
from tapete_table.storage.schema import cosignatures, matches
from tapete_table.transparency.store import (
    Fields,
    Tree,
    all_trees,
    hashes_of,
    last_tree,
    leaves_of,
    read_tiles,
)

MOST_SIGNATURES = 8
"""The newest keys all sign, so that a witness which knows an older one goes on after a rotation."""
_TEXT = "text/plain; charset=utf-8"
_TILE_SECONDS = 600
"""Not for ever, since a new origin's tiles have the same paths."""

_COSIGNATURES = sa.select(cosignatures).where(cosignatures.c.tree == sa.bindparam("number"))
_MATCH = sa.select(matches.c.ended_at, matches.c.period).where(matches.c.id == sa.bindparam("table"))


class Publisher:
    def __init__(self, runtime: ServiceRuntime) -> None:
        self._db, self._keys, self._upgrade = runtime.db, runtime.tokens.keys, runtime.upgrade
        self._witnesses = {
            str(ListedWitness.parse(each).key) for each in runtime.settings.public_log.witnesses
        }

    async def file(self, path: str) -> PublicFile | None:
        """What the web port serves under `/log/`."""
        async with self._db.read() as connection:
            tree = await self.tree(connection)
            if path == "checkpoint":
                return PublicFile(str(await self.checkpoint(connection, tree, tree.size)).encode(), _TEXT, 0)
            if path == "key":
                keys = (VerifierKey(tree.origin, LOG, each.public) for each in self._keys.signers("table"))
                return PublicFile("".join(f"{key}\n" for key in keys).encode(), _TEXT, 0)
            if named := tile_at(path):
                tile, length = named[0], named[1] * HASH_BYTES
                if len(hashes := (await read_tiles(connection, tree, {tile})).get(tile, b"")) >= length:
                    return PublicFile(
                        as_served(tile, hashes[:length]), "application/octet-stream", _TILE_SECONDS
                    )
        return None

    async def tree(self, connection: Connection) -> Tree:
        tree = await last_tree(connection)
        if not (tree and tree.is_public):
            raise unavailable("NOT_LOGGED_YET", "The public log has no checkpoint yet.", 0.5)
        return tree

    async def checkpoint(self, connection: Connection, tree: Tree, size: int) -> Checkpoint:
        """With the cosignatures that it has. Ed25519 gives every replica the same bytes, so none is stored."""
        (root,) = await hashes_of(connection, tree, [(0, size)])
        signers = self._keys.signers("table")[-MOST_SIGNATURES:]
        signed = Checkpoint.signed(tree.origin, size, root, signers)
        return signed.with_lines(
            "".join(row.line for row in await cosigned(connection, tree) if row.size == size)
        )

    async def proof(self, table: str, origin: str, size: int) -> tuple[Proof, list[bytes]]:
        """Of a match's seal and opening, and that its checkpoint extends the one of this origin and size."""
        await self._upgrade.require("the public log")
        async with self._db.read() as connection:
            await self.tree(connection)
            match = await connection.row(_MATCH, table=table)
            *openings, (position, leaf) = await leaves_of(connection, table) or [(0, {})]
            if leaf.get("type") != "seal_leaf":
                raise _no_leaf(match)
            trees = await all_trees(connection)
            tree = next(tree for tree in trees if tree.holds(position))
            seen = size if origin == tree.origin and size <= tree.size else 0
            listed = [row for row in await cosigned(connection, tree) if row.witness in self._witnesses]
            chosen = _best_size(listed, tree, max(position - tree.first + 1, seen))
            proof = await self._proof(connection, tree, chosen, position, leaf)
            for position, leaf in openings:
                its = next(tree for tree in trees if tree.holds(position))
                opening = await self._proof(
                    connection, its, chosen if its is tree else its.size, position, leaf
                )
                proof = proof._replace(opening=opening)
            return proof, await hashes_of(connection, tree, consistency_spans(seen, chosen))

    async def _proof(
        self, connection: Connection, tree: Tree, size: int, position: int, leaf: Fields
    ) -> Proof:
        index = position - tree.first
        hashes = await hashes_of(connection, tree, inclusion_spans(index, size))
        return Proof(leaf, index, hashes, await self.checkpoint(connection, tree, size))


async def cosigned(connection: Connection, tree: Tree) -> Sequence[AnyRow]:
    """Each witness's last few."""
    return await connection.rows(_COSIGNATURES, number=tree.number)


def _best_size(cosigned: Sequence[AnyRow], tree: Tree, least: int) -> int:
    sizes: list[int] = [row.size for row in cosigned if row.size >= least]
    return max(sizes, key=lambda size: (sizes.count(size), size), default=tree.size)


def _no_leaf(match: AnyRow | None) -> TapeteError:
    """`match` was read before its leaves, and a cut takes only matches whose seals are logged."""
    if not (match and match.ended_at):
        return errors.still_in_play()
    if match.period:
        sentence = f"The match was exported before the public log began, in period {match.period}."
        return TapeteError(StatusCode.FAILED_PRECONDITION, "BEFORE_THE_LOG", sentence)
    return unavailable("NOT_LOGGED_YET", "The match will be in the public log in a moment.", 0.5)
