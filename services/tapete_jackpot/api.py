"""JackpotService."""

from collections.abc import AsyncIterator, Collection
from contextlib import aclosing

from tapete.v1 import jackpot_pb2 as pb
from tapete_jackpot import store
from tapete_jackpot.export import JournalPart
from tapete_jackpot.jackpots import Jackpots
from tapete_jackpot.terms import id_of, is_streak_game
from tapete_log.jackpots.pools import USUAL_SEATS, Pool, pool_for_seats
from tapete_log.opening import pool_name
from tapete_rpc.errors import invalid
from tapete_rules.catalogue import find_game
from tapete_runtime.auth.tokens import Role
from tapete_runtime.config.values import HIGHEST_STAKE
from tapete_runtime.db.statements import Connection
from tapete_runtime.export.exporter import Exporter
from tapete_runtime.rpc.access import ANY_ROLE, STAFF, Caller, allow
from tapete_runtime.rpc.fields import check_batch, checked_id, checked_why
from tapete_runtime.service import ServiceRuntime
from tapete_runtime.value_streams import ValueStreams

HIGHEST_CEILING = 10**15
_ALL_SEATS = -1


class JackpotApi:
    def __init__(self, runtime: ServiceRuntime, jackpots: Jackpots) -> None:
        self._runtime = runtime
        self._exporter = Exporter(runtime, JournalPart(runtime.db))
        self._jackpots = jackpots
        self._pools = ValueStreams(runtime, store.LAST_POSITION, _chosen_pools)

    @allow(*ANY_ROLE)
    async def list_pools(self, request: pb.ListPoolsRequest, caller: Caller) -> pb.ListPoolsResponse:
        choice = _choice(request)
        async with self._runtime.db.read() as connection:
            return pb.ListPoolsResponse(pools=(await _chosen_pools(connection, [choice], -1))[choice])

    @allow(*ANY_ROLE)
    async def watch_pools(
        self, request: pb.WatchPoolsRequest, caller: Caller
    ) -> AsyncIterator[pb.WatchPoolsResponse]:
        with self._pools.follow(_choice(request), []) as changes:
            async for pools in changes:
                yield pb.WatchPoolsResponse(pools=pools)

    @allow(Role.PLAYER, *STAFF, "lobby")
    async def list_streaks(self, request: pb.ListStreaksRequest, caller: Caller) -> pb.ListStreaksResponse:
        player, wanted = caller.player(request.player_id), _seats_wanted(request)
        async with self._runtime.db.read() as connection:
            streaks = (await store.tally_of(connection, player)).streaks
        listed = pb.ListStreaksResponse()
        for pool, wins in sorted((id_of(name), wins) for name, wins in streaks.items()):
            if wanted in (_ALL_SEATS, pool.seats):
                listed.streaks.add(**pool._asdict(), wins=len(wins), opponents=len(set().union(*wins)))
        return listed

    @allow(Role.OPERATOR)
    async def set_pool(self, request: pb.SetPoolRequest, caller: Caller) -> pb.SetPoolResponse:
        game, why = _checked_game(request.game), checked_why(request.why)
        if request.seats and not is_streak_game(game):
            raise invalid("seats", "Only in a streak game does each seat count have a pool of its own.")
        name = pool_for_seats(pool_name(game, request.stake), request.seats)
        start = request.start if request.HasField("start") else None
        ceiling = request.ceiling if request.HasField("ceiling") else None
        if start is None and ceiling is None:
            raise invalid("start", "Give a start, a ceiling, or both.")
        if not 0 <= request.ceiling <= HIGHEST_CEILING:
            raise invalid("ceiling", f"ceiling must be from 0 to {HIGHEST_CEILING} coins.")
        return pb.SetPoolResponse(
            pool=_shown(await self._jackpots.set_pool(name, start, ceiling, caller.id, why))
        )

    @allow("lobby")
    async def open_pools(self, request: pb.OpenPoolsRequest, caller: Caller) -> pb.OpenPoolsResponse:
        check_batch("stakes", request.stakes, 1000)
        if not all(0 <= stake <= HIGHEST_STAKE for stake in request.stakes):
            raise invalid("stakes", f"A stake is from 0 to {HIGHEST_STAKE} coins.")
        await self._jackpots.open_pools(_checked_game(request.game), request.stakes)
        return pb.OpenPoolsResponse()

    @allow(Role.AUDITOR, Role.OPERATOR)
    async def export_journal(
        self, request: pb.ExportJournalRequest, caller: Caller
    ) -> AsyncIterator[pb.ExportJournalResponse]:
        async with aclosing(self._exporter.chunks(request.period, caller)) as chunks:
            async for chunk in chunks:
                yield pb.ExportJournalResponse(chunk=chunk)


def _seats_wanted(request: pb.ListPoolsRequest | pb.WatchPoolsRequest | pb.ListStreaksRequest) -> int:
    if request.seats < 0 or (request.seats and request.all_seats):
        raise invalid("seats", "Give a seat count, or all_seats, or neither.")
    return _ALL_SEATS if request.all_seats else request.seats or USUAL_SEATS


def _choice(request: pb.ListPoolsRequest | pb.WatchPoolsRequest) -> str:
    """The game and the seat count that a request asks for, as one key."""
    return f"{request.game and _checked_game(request.game)}:{_seats_wanted(request)}"


async def _chosen_pools(
    connection: Connection, choices: Collection[str], since: int
) -> dict[str, list[pb.Pool]]:
    """There are few pools, so all are read, changed or not."""
    pools = [
        _shown(pool) for pool in sorted(await store.all_pools(connection), key=lambda each: id_of(each.pool))
    ]

    def chosen(game: str, seats: str) -> list[pb.Pool]:
        of_game = (pool for pool in pools if game in ("", pool.game))
        return [pool for pool in of_game if not pool.seats or int(seats) in (_ALL_SEATS, pool.seats)]

    return {choice: chosen(*choice.split(":")) for choice in choices}


def _shown(pool: Pool) -> pb.Pool:
    return pb.Pool(
        **id_of(pool.pool)._asdict(),
        amount=pool.amount,
        start=pool.start,
        ceiling=pool.ceiling,
        reserve=pool.reserve,
    )


def _checked_game(game: str) -> str:
    try:
        return find_game(checked_id("game", game)).id
    except ValueError as error:
        raise invalid("game", str(error)) from None
