"""The list of named tokens, and the links by which one is handed to a browser."""

import hashlib
import secrets
from collections.abc import Sequence

import sqlalchemy as sa
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from tapete.v1 import staff_pb2 as pb
from tapete_lobby.errors import forbidden, not_found, refused
from tapete_lobby.operations.schema import staff_tokens
from tapete_runtime.auth.tokens import Identity
from tapete_runtime.clock import now_ms
from tapete_runtime.db.database import Database
from tapete_runtime.db.operator_changes import record_change
from tapete_runtime.db.statements import AnyRow, Connection

LINK_MS = 60 * 60_000
_NONCE = bytes(12)
"""Each code encrypts one message."""

_id, _now = sa.bindparam("token_id", type_=sa.Text), sa.bindparam("now", type_=sa.BigInteger)
_order = staff_tokens.c["added_at", "id"]
_NO_LINK = {"link_hash": sa.null(), "sealed": sa.null(), "link_expires_at": 0}
_ONE = sa.select(staff_tokens).where(staff_tokens.c.id == _id)
_PAGE = (
    sa.select(staff_tokens)
    .where(staff_tokens.c.expires_at > _now)
    .where(sa.tuple_(*_order) < sa.tuple_(sa.bindparam("at", type_=sa.BigInteger), _id))
    .order_by(*(column.desc() for column in _order))
    .limit(sa.bindparam("most"))
)
_REVOKE = staff_tokens.update().where(staff_tokens.c.id == _id).values(revoked_at=_now, **_NO_LINK)
_has_code = (staff_tokens.c.link_hash == sa.bindparam("digest")) & (staff_tokens.c.link_expires_at > _now)
_SEALED = sa.select(staff_tokens.c.sealed).where(_has_code)
_SPEND = staff_tokens.update().where(_has_code).values(_NO_LINK)


class StaffTokens:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def add(
        self, identity: Identity, who: str, why: str, linked_token: str = ""
    ) -> pb.AddStaffTokenResponse:
        code, now = secrets.token_urlsafe(32) if linked_token else "", now_ms()
        async with self._db.write() as connection:
            if stored := await connection.row(_ONE, token_id=identity.token_id):
                if stored.revoked_at or (code and not stored.sealed):
                    raise refused("TOKEN_SPENT", "That token has been revoked or handed out. Make another.")
                row = stored._asdict()
            else:
                row = {"id": identity.token_id, "name": identity.id, "role": identity.role.value, "why": why}
                row |= {"expires_at": int(identity.expires * 1000), "added_at": now, "added_by": who}
                row |= {"revoked_at": 0, "link_expires_at": 0, "is_link": bool(code)}
                await record_change(
                    connection, who, f"add {identity.role} token for {identity.id}", row["id"], why
                )
            if code:
                row["sealed"] = _cipher(code).encrypt(_NONCE, linked_token.encode(), None)
                row |= {"link_hash": _digest(code), "link_expires_at": min(now + LINK_MS, row["expires_at"])}
            await connection.upsert(staff_tokens, [row])
            return pb.AddStaffTokenResponse(token=_shown(await _known(connection, row["id"])), link_code=code)

    async def use_link(self, code: str) -> str:
        """A wrong code costs a read, and no write."""
        link = {"digest": _digest(code), "now": now_ms()}
        async with self._db.read() as connection:
            sealed = await connection.value(_SEALED, **link)
        if sealed:
            async with self._db.write() as connection:
                if await connection.run(_SPEND, **link):
                    return _cipher(code).decrypt(_NONCE, sealed, None).decode()
        raise forbidden("LINK_INVALID", "That link has been used, or has expired. Ask for another.")

    async def revoke(self, token_id: str, who: str, why: str) -> None:
        async with self._db.write() as connection:
            if not (row := await _known(connection, token_id)).revoked_at:
                await connection.run(_REVOKE, token_id=token_id, now=now_ms())
                await record_change(connection, who, f"revoke {row.role} token of {row.name}", token_id, why)

    async def is_good(self, token_id: str) -> bool:
        async with self._db.read() as connection:
            row = await connection.row(_ONE, token_id=token_id)
        return row is not None and not row.revoked_at

    async def before(self, place: Sequence[int | str], most: int) -> list[pb.StaffToken]:
        async with self._db.read() as connection:
            rows = await connection.rows(_PAGE, now=now_ms(), at=place[0], token_id=place[1], most=most)
        return list(map(_shown, rows))


async def _known(connection: Connection, token_id: str) -> AnyRow:
    if (row := await connection.row(_ONE, token_id=token_id)) is None:
        raise not_found("UNKNOWN_TOKEN", "No token has that id. `tapete admin staff list` has the ids.")
    return row


def _digest(code: str) -> str:
    return hashlib.sha256(b"find:" + code.encode()).hexdigest()


def _cipher(code: str) -> AESGCM:
    return AESGCM(hashlib.sha256(b"open:" + code.encode()).digest())


def _shown(row: AnyRow) -> pb.StaffToken:
    texts = {name: getattr(row, name) for name in ("id", "name", "role", "added_by", "why", "is_link")}
    times = {
        f"{name}_ms": getattr(row, f"{name}_at") for name in ("expires", "added", "revoked", "link_expires")
    }
    return pb.StaffToken(**texts, **times)
