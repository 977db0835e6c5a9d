"""Finding players by name, id or outside account."""

import re
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from tapete.v1 import lobby_admin_pb2 as pb
from tapete.v1.events_pb2 import DomainEvent
from tapete_lobby.accounts.jwts import Jwts
from tapete_lobby.model.players import Player, folded
from tapete_lobby.storage.schema import feed, history, players
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_runtime.db.statements import Connection, among, containing, has_text
from tapete_runtime.rpc.fields import page_of, place_in

_WHOLE_ID = re.compile(r"\b([0-9a-f]{24})\b")
"""Anywhere, as in a sentence or an address that was pasted."""
_START_OF_ID = re.compile(r"(?:^|\s)([0-9a-f]{4,24})$")
"""Alone, or as the browser client shows a player who has no name: `Guest 7A83`."""
_LAST_CHARACTER = "\U0010ffff"
_MOST_FOLDED = 5000

_name, _most = players.c.folded_name, sa.bindparam("most", type_=sa.Integer)
_after = sa.tuple_(_name, players.c.id) > sa.tuple_(sa.bindparam("last_name"), sa.bindparam("last_id"))
_begins = (_name >= sa.bindparam("low")) & (_name < sa.bindparam("high"))


def _page_where(*conditions: sa.ColumnElement[bool]) -> sa.Executable:
    return sa.select(players).where(_after, *conditions).order_by(_name, players.c.id).limit(_most)


_ids = sa.union(
    sa.select(players.c.id).where(players.c.id >= sa.bindparam("low"), players.c.id < sa.bindparam("high")),
    sa.select(players.c.id).where(among(players.c.subject_hash, "accounts")),
)
_BY_ID_OR_ACCOUNT = sa.select(players).where(players.c.id.in_(_ids))
_BEGINNING = _page_where(_begins)
_CONTAINING = _page_where(has_text(_name, "part"), ~_begins)
_age = players.c["created_at", "id"]
_NEWEST = (
    sa.select(players)
    .where(sa.tuple_(*_age) < sa.tuple_(sa.bindparam("at", type_=sa.BigInteger), sa.bindparam("last_id")))
    .order_by(*(column.desc() for column in _age))
    .limit(_most)
)
_last_played = (
    sa.select(history.c.position)
    .where(history.c.player == players.c.id)
    .order_by(history.c.ended_at.desc())
    .limit(1)
)
_last_event = sa.select(feed.c.event).where(
    feed.c.position == _last_played.correlate(players).scalar_subquery()
)
_LAST_MATCHES = sa.select(players.c.id, _last_event.scalar_subquery()).where(among(players.c.id, "ids"))
_NAMES_AFTER = (
    sa.select(players)
    .where(players.c.id > sa.bindparam("last_id"))
    .order_by(players.c.id)
    .limit(_MOST_FOLDED)
)


async def find_players(
    uow: UnitOfWork, jwts: Jwts, text: str, token: str, size: int
) -> pb.FindPlayersResponse:
    page: Sequence[Player]
    if text:
        found = await _found(uow, jwts, text, place_in(token, 0, "", ""), size + 1)
        ranked, token = page_of(found, size, lambda each: [each[0], each[1].folded_name, each[1].id])
        page = [player for _, player in ranked]
    else:
        at, last = place_in(token, 2**62, "")
        newest = await uow.players.load(_NEWEST, at=at, last_id=last, most=size + 1)
        page, token = page_of(newest, size, lambda player: [player.created_at, player.id])
    events = {
        row[0]: row[1] for row in await uow.connection.rows(_LAST_MATCHES, ids=[each.id for each in page])
    }
    listed = pb.FindPlayersResponse(next_page_token=token)
    for player in page:
        match = DomainEvent.FromString(events[player.id] or b"").match_ended
        listed.players.add(
            account=player.shown(), deleted=player.deleted, last_match_ms=match.ended_ms, last_game=match.game
        )
    return listed


async def fold_every_name(connection: Connection) -> None:
    """In a write of the whole store. Release 0.1.0 sets and erases names, and not their folded forms."""
    last = ""
    while page := await connection.rows(_NAMES_AFTER, last_id=last):
        stale = [
            row._asdict() | {"folded_name": name}
            for row in page
            if (name := folded(row.name)) != row.folded_name
        ]
        await connection.upsert(players, stale)
        last = page[-1].id


async def _found(
    uow: UnitOfWork, jwts: Jwts, text: str, place: list[Any], most: int
) -> list[tuple[int, Player]]:
    """Each with the rank of the way in which it was found. A place is a rank, a folded name and an id."""
    whole, name = _WHOLE_ID.search(text.lower()), folded(text)
    start = whole or _START_OF_ID.search(text.lower())
    ids = {"low": start[1], "high": start[1] + "g"} if start else {"low": "", "high": ""}
    named = await uow.players.load(_BY_ID_OR_ACCOUNT, accounts=jwts.hashes_of(text), **ids)
    if start and start.start() and not whole:  # or `Ana 2026` would find strangers
        named = [each for each in named if not (each.name and each.id.startswith(start[1]))]
    named.sort(key=lambda each: (each.folded_name, each.id))
    found = [(0, each) for each in named if [0, each.folded_name, each.id] > place]
    for rank, statement, more in ((1, _BEGINNING, {}), (2, _CONTAINING, {"part": containing(name)})):
        if name and rank >= place[0] and len(found) < most:
            last_name, last_id = place[1:] if rank == place[0] else ("", "")
            terms = {"low": name, "high": name + _LAST_CHARACTER, "last_name": last_name, "last_id": last_id}
            page = await uow.players.load(statement, most=most + len(named), **terms, **more)
            found += [(rank, each) for each in page if each not in named]
    return found
