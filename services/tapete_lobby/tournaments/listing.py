"""Tournaments as lists show them, which takes no replay."""

from collections.abc import Sequence
from functools import cache

import sqlalchemy as sa

from tapete.v1 import tournaments_pb2 as pb
from tapete_lobby.catalogue import known_game
from tapete_lobby.model.tournaments import NEVER, TournamentRow
from tapete_lobby.storage.schema import tournaments
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_lobby.tournaments.schema import entries
from tapete_lobby.tournaments.store import entry_id
from tapete_lobby.tournaments.terms import shown_terms
from tapete_runtime.db.statements import Connection, among
from tapete_runtime.rpc.fields import page_of, page_size, place_in

_order = tournaments.c["ended_at", "starts_at", "id"]
_is_in = entries.c.unpaid_at.is_(None)
_OWN = sa.select(entries.c.tournament).where(entries.c.player == sa.bindparam("player"), _is_in)
_ENTERED = sa.select(entries.c.tournament).where(among(entries.c.id, "ids"), _is_in)


def shown(row: TournamentRow, *, entered: bool = False) -> pb.Tournament:
    opening = row.opening
    return pb.Tournament(
        id=row.id,
        terms=shown_terms(opening.terms),
        state=pb.TournamentState.ValueType(row.state),
        entrants=row.entrants,
        prize_coins=opening.terms.prize_coins(row.entrants),
        in_pairs=opening.terms.in_pairs,
        rules_version=opening.terms.rules,
        commitment=bytes.fromhex(opening.commitment),
        secret=b"" if row.state == pb.TOURNAMENT_STATE_OPEN else bytes.fromhex(row.secret),
        called_off_reason=row.reason,
        entered=entered,
    )


async def shown_to(connection: Connection, player: str, rows: Sequence[TournamentRow]) -> list[pb.Tournament]:
    found = await connection.rows(_ENTERED, ids=[entry_id(row.id, player) for row in rows]) if player else []
    own = {each.tournament for each in found}
    return [shown(row, entered=row.id in own) for row in rows]


async def listed(
    uow: UnitOfWork, player: str, request: pb.ListTournamentsRequest
) -> pb.ListTournamentsResponse:
    size = page_size(request.page_size)
    place = place_in(request.page_token, NEVER if request.over else 0, -1, "")
    filters = {"game": known_game(request.game).id} if request.game else {}
    filters |= {"player": player} if request.entered else {}
    bounds = {column.name: value for column, value in zip(_order, place, strict=True)}
    found = await uow.tournaments.load(_query(request.over, *filters), most=size + 1, **bounds, **filters)
    page, token = page_of(found, size, lambda row: [row.ended_at, row.starts_at, row.id])
    return pb.ListTournamentsResponse(
        tournaments=await shown_to(uow.connection, player, page), next_page_token=token
    )


async def entered_by(connection: Connection, player: str) -> list[str]:
    return sorted(row.tournament for row in await connection.rows(_OWN, player=player))


@cache
def _query(over: bool, *filters: str) -> sa.Executable:
    key = sa.tuple_(*_order)
    place = sa.tuple_(*(sa.bindparam(column.name, type_=column.type) for column in _order))
    query = sa.select(tournaments).limit(sa.bindparam("most"))
    if "game" in filters:
        query = query.where(tournaments.c.game == sa.bindparam("game"))
    if "player" in filters:
        query = query.where(tournaments.c.id.in_(_OWN))
    if over:
        return query.where(tournaments.c.ended_at > 0, key < place).order_by(
            *(each.desc() for each in _order)
        )
    return query.where(tournaments.c.ended_at == 0, key > place).order_by(*_order)
