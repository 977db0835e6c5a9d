"""RecordService."""

from collections.abc import AsyncGenerator, Collection, Sequence
from itertools import accumulate

from tapete.v1 import records_pb2 as pb
from tapete_lobby.catalogue import is_rated, known_game
from tapete_lobby.errors import not_found
from tapete_lobby.records import feed, history, leaderboards
from tapete_lobby.records.projections import is_rebuilding
from tapete_rpc.errors import invalid
from tapete_runtime.auth.tokens import Role
from tapete_runtime.clock import now_ms
from tapete_runtime.db.statements import Connection
from tapete_runtime.rpc.access import ANY_ROLE, STAFF, Caller, allow
from tapete_runtime.rpc.fields import LARGEST_PAGE, checked_id, page_of, page_size, place_in
from tapete_runtime.service import ServiceRuntime
from tapete_runtime.value_streams import ValueStreams

MOST_AROUND = 50
_PAGE_BYTES = 1024 * 1024
"""A full bingo room's result is about 20 kB, and a message holds 4 MiB."""


class RecordApi:
    def __init__(self, runtime: ServiceRuntime) -> None:
        self._db = runtime.db
        self._feed_end = ValueStreams(runtime, feed.LAST, _feed_end)

    @allow(*ANY_ROLE)
    async def get_leaderboard(
        self, request: pb.GetLeaderboardRequest, caller: Caller
    ) -> pb.GetLeaderboardResponse:
        board, size = _board(request.board), page_size(request.page_size)
        place = place_in(request.page_token, *leaderboards.TOP)
        async with self._db.read() as connection:
            lines = await leaderboards.below(connection, board, place, size + 1)
            page, token = page_of(lines, size, lambda line: line.place)
            return pb.GetLeaderboardResponse(
                leaderboard=await _shown(connection, board, page), next_page_token=token
            )

    @allow(Role.PLAYER, *STAFF)
    async def get_rank(self, request: pb.GetRankRequest, caller: Caller) -> pb.GetRankResponse:
        board, player = _board(request.board), caller.player(request.player_id)
        if not 0 <= request.around <= MOST_AROUND:
            raise invalid("around", f"around runs from 0 to {MOST_AROUND}.")
        async with self._db.read() as connection:
            lines = await leaderboards.around(connection, board, player, request.around)
            shown = await _shown(connection, board, lines)
        rank = next((each.rank for each in shown.standings if each.player_id == player), 0)
        return pb.GetRankResponse(rank=rank, leaderboard=shown)

    @allow(Role.PLAYER, *STAFF)
    async def get_statistics(
        self, request: pb.GetStatisticsRequest, caller: Caller
    ) -> pb.GetStatisticsResponse:
        player = caller.player(request.player_id)
        async with self._db.read() as connection:
            return pb.GetStatisticsResponse(games=await history.statistics_of(connection, player))

    @allow(Role.PLAYER, *STAFF)
    async def list_matches(self, request: pb.ListMatchesRequest, caller: Caller) -> pb.ListMatchesResponse:
        player, size = caller.player(request.player_id), page_size(request.page_size)
        at, table = place_in(request.page_token, *history.NEWEST)
        async with self._db.read() as connection:
            matches = await history.matches_before(connection, player, at, table, size + 1)
        page, token = page_of(matches, size, lambda match: [match.ended_ms, match.table_id])
        return pb.ListMatchesResponse(matches=page, next_page_token=token)

    @allow(*STAFF)
    async def list_ended_matches(
        self, request: pb.ListEndedMatchesRequest, caller: Caller
    ) -> pb.ListEndedMatchesResponse:
        size, (before,) = page_size(request.page_size), place_in(request.page_token, 2**62)
        async with self._db.read() as connection:
            found = await feed.ends_before(connection, before, size + 1)
        page, token = page_of(found, min(size, _how_many_fit(found)), lambda entry: [entry[0]])
        return pb.ListEndedMatchesResponse(
            matches=[event.match_ended for _, event in page], next_page_token=token
        )

    @allow(*STAFF)
    async def get_ended_match(
        self, request: pb.GetEndedMatchRequest, caller: Caller
    ) -> pb.GetEndedMatchResponse:
        async with self._db.read() as connection:
            found = await feed.paid_matches(connection, [checked_id("table_id", request.table_id)])
        if not found:
            raise not_found("UNKNOWN_TABLE", "No match with that id has ended.")
        return pb.GetEndedMatchResponse(match=found[request.table_id])

    @allow(Role.OPERATOR, Role.BACK_END, Role.AUDITOR)
    async def read_feed(self, request: pb.ReadFeedRequest, caller: Caller) -> pb.ReadFeedResponse:
        await self._check_position(request.after_position)
        return pb.ReadFeedResponse(
            entries=await self._entries(request.after_position, page_size(request.page_size))
        )

    @allow(Role.OPERATOR, Role.BACK_END, Role.AUDITOR)
    async def watch_feed(
        self, request: pb.WatchFeedRequest, caller: Caller
    ) -> AsyncGenerator[pb.WatchFeedResponse, None]:
        position = request.after_position
        await self._check_position(position)
        with self._feed_end.follow("", 0) as ends:
            async for end in ends:
                if position >= end:
                    yield pb.WatchFeedResponse()
                while position < end:
                    entries = await self._entries(position, LARGEST_PAGE)
                    position = entries[-1].position
                    yield pb.WatchFeedResponse(entries=entries)

    async def _check_position(self, position: int) -> None:
        async with self._db.read() as connection:
            await feed.check_position(connection, position)

    async def _entries(self, after: int, most: int) -> list[pb.FeedEntry]:
        async with self._db.read() as connection:
            found = await feed.entries_after(connection, after, most)
        return [feed.shown_entry(*entry) for entry in found[: _how_many_fit(found)]]


def _how_many_fit(entries: Sequence[feed.Entry]) -> int:
    sizes = accumulate(event.ByteSize() for _, event in entries)
    return 1 + sum(size < _PAGE_BYTES for size in sizes)


async def _feed_end(connection: Connection, keys: Collection[str], after: int) -> dict[str, int]:
    return dict.fromkeys(keys, await feed.last_position(connection))


def _board(asked: pb.Board) -> leaderboards.Board:
    if asked.period not in pb.LeaderboardPeriod.values():
        raise invalid("period", f"period is one of {', '.join(pb.LeaderboardPeriod.keys())}.")
    if not 0 <= asked.at_ms < 2**62:
        raise invalid("at_ms", "at_ms is a time in milliseconds since 1970.")
    game = known_game(asked.game)
    if not asked.by_rating:
        return leaderboards.board_of(game.id, asked.period, asked.at_ms or now_ms())
    if not is_rated(game):
        raise invalid("by_rating", f"{game.name} has no ratings.")
    if asked.period or asked.at_ms:
        raise invalid("period", "The board of ratings has no periods.")
    return leaderboards.rating_board_of(game.id)


async def _shown(
    connection: Connection, board: leaderboards.Board, lines: Sequence[leaderboards.Standing]
) -> pb.Leaderboard:
    shown = await leaderboards.shown(connection, board, lines)
    shown.rebuilding = await is_rebuilding(connection)
    return shown
