"""JackpotService."""

from collections.abc import AsyncIterator, Collection

from tapete.v1 import jackpot_pb2 as pb
from tapete_jackpot import store
from tapete_jackpot.export import JournalPart
from tapete_jackpot.jackpots import Jackpots
from tapete_jackpot.terms import game_and_stake
from tapete_log.jackpots.pools import Pool
from tapete_log.opening import pool_name
from tapete_rpc.errors import invalid
from tapete_rules.catalogue import find_game
from tapete_runtime.auth.tokens import Role
from tapete_runtime.db.statements import Connection
from tapete_runtime.export import export_part
from tapete_runtime.rpc.access import ANY_ROLE, Caller, allow
from tapete_runtime.rpc.fields import checked_id, checked_why
from tapete_runtime.service import ServiceRuntime
from tapete_runtime.value_streams import ValueStreams

HIGHEST_CEILING = 10**15


class JackpotApi:
    def __init__(self, runtime: ServiceRuntime, jackpots: Jackpots) -> None:
        self._runtime = runtime
        self._jackpots = jackpots
        self._pools = ValueStreams(runtime, store.LAST_POSITION, _pools_by_game)

    @allow(*ANY_ROLE)
    async def list_pools(self, request: pb.ListPoolsRequest, caller: Caller) -> pb.ListPoolsResponse:
        game = request.game and _checked_game(request.game)
        async with self._runtime.db.read() as connection:
            return pb.ListPoolsResponse(pools=(await _pools_by_game(connection, [game], -1))[game])

    @allow(*ANY_ROLE)
    async def watch_pools(
        self, request: pb.WatchPoolsRequest, caller: Caller
    ) -> AsyncIterator[pb.WatchPoolsResponse]:
        with self._pools.follow(request.game and _checked_game(request.game), []) as changes:
            async for pools in changes:
                yield pb.WatchPoolsResponse(pools=pools)

    @allow(Role.PLAYER, Role.OPERATOR)
    async def list_streaks(self, request: pb.ListStreaksRequest, caller: Caller) -> pb.ListStreaksResponse:
        player = caller.player(request.player_id)
        async with self._runtime.db.read() as connection:
            streaks = (await store.tally_of(connection, player)).streaks
        listed = pb.ListStreaksResponse()
        for pool in sorted(streaks, key=game_and_stake):
            (game, stake), wins = game_and_stake(pool), streaks[pool]
            listed.streaks.add(game=game, stake=stake, wins=len(wins), opponents=len(set().union(*wins)))
        return listed

    @allow(Role.OPERATOR)
    async def set_pool(self, request: pb.SetPoolRequest, caller: Caller) -> pb.SetPoolResponse:
        name, why = pool_name(_checked_game(request.game), request.stake), checked_why(request.why)
        start = request.start if request.HasField("start") else None
        ceiling = request.ceiling if request.HasField("ceiling") else None
        if start is None and ceiling is None:
            raise invalid("start", "Give a start, a ceiling, or both.")
        if not 0 <= request.ceiling <= HIGHEST_CEILING:
            raise invalid("ceiling", f"ceiling must be from 0 to {HIGHEST_CEILING} coins.")
        return pb.SetPoolResponse(
            pool=_shown(await self._jackpots.set_pool(name, start, ceiling, caller.id, why))
        )

    @allow(Role.AUDITOR, Role.OPERATOR)
    async def export_journal(
        self, request: pb.ExportJournalRequest, caller: Caller
    ) -> AsyncIterator[pb.ExportJournalResponse]:
        db = self._runtime.db
        async for chunk in export_part(db, self._runtime.tokens.keys, JournalPart(db), request.period):
            yield pb.ExportJournalResponse(chunk=chunk)


async def _pools_by_game(
    connection: Connection, games: Collection[str], since: int
) -> dict[str, list[pb.Pool]]:
    """There are few pools, so all are read, changed or not."""
    pools = sorted(map(_shown, await store.all_pools(connection)), key=lambda pool: (pool.game, pool.stake))
    return {game: [pool for pool in pools if game in ("", pool.game)] for game in games}


def _shown(pool: Pool) -> pb.Pool:
    game, stake = game_and_stake(pool.pool)
    return pb.Pool(
        game=game,
        stake=stake,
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
