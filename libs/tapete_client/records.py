"""Leaderboards, statistics, match history, replays and the feed of results."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from functools import cached_property
from typing import Literal

from tapete.v1 import records_pb2 as pb
from tapete.v1.events_pb2 import MatchEnded
from tapete.v1.records_pb2_grpc import RecordServiceStub
from tapete.v1.table_pb2 import ReplayRequest, ReplayResponse
from tapete_client.connection import Connection

Period = Literal["day", "week", "all", "rating"]

_PERIODS = {
    "day": pb.LEADERBOARD_PERIOD_DAY,
    "week": pb.LEADERBOARD_PERIOD_WEEK,
    "all": pb.LEADERBOARD_PERIOD_UNSPECIFIED,
    "rating": pb.LEADERBOARD_PERIOD_UNSPECIFIED,
}


class RecordCalls(Connection):
    """Only an operator names a player."""

    @cached_property
    def records(self) -> RecordServiceStub:
        return RecordServiceStub(self.channel("lobby"))

    async def leaderboard(
        self, game: str, period: Period = "all", *, at_ms: int = 0, page_size: int = 0, page_token: str = ""
    ) -> pb.GetLeaderboardResponse:
        """One page, best first. `at_ms` is any time in an earlier day or week. `rating` gives the ratings."""
        request = pb.GetLeaderboardRequest(
            board=_board(game, period, at_ms), page_size=page_size, page_token=page_token
        )
        return await self.call(self.records.GetLeaderboard, request)

    async def rank(
        self, game: str, period: Period = "all", *, around: int = 5, at_ms: int = 0, player_id: str = ""
    ) -> pb.GetRankResponse:
        """With `around` lines on each side."""
        request = pb.GetRankRequest(board=_board(game, period, at_ms), around=around, player_id=player_id)
        return await self.call(self.records.GetRank, request)

    async def statistics(self, player_id: str = "") -> Sequence[pb.GameStatistics]:
        return (
            await self.call(self.records.GetStatistics, pb.GetStatisticsRequest(player_id=player_id))
        ).games

    async def matches(self, player_id: str = "") -> AsyncGenerator[pb.PlayedMatch, None]:
        """Newest first."""
        async for page in self.pages(self.records.ListMatches, pb.ListMatchesRequest(player_id=player_id)):
            for match in page.matches:
                yield match

    async def ended_matches(self) -> AsyncGenerator[MatchEnded, None]:
        """For the staff: everyone's, latest first."""
        async for page in self.pages(self.records.ListEndedMatches, pb.ListEndedMatchesRequest()):
            for match in page.matches:
                yield match

    async def ended_match(self, table_id: str) -> MatchEnded:
        """For the staff."""
        return (await self.call(self.records.GetEndedMatch, pb.GetEndedMatchRequest(table_id=table_id))).match

    async def replay(
        self, table_id: str, *, seat: int | None = None, open_hands: bool = False
    ) -> AsyncGenerator[ReplayResponse, None]:
        """A finished match, entry by entry, as this player saw it or as `seat` did. `open_hands` hides nothing."""
        request = ReplayRequest(
            table_id=table_id, seat=seat, open_hands=open_hands, structured_moves=self.structured_moves
        )
        async with aclosing(self.follow(self.table.Replay, lambda: request)) as responses:
            async for response in responses:
                request.after_seq = response.update.seq
                yield response

    async def read_feed(self, after: int = 0, page_size: int = 0) -> Sequence[pb.FeedEntry]:
        """For operators and auditors: the next entries after a position, and none once it has them all."""
        request = pb.ReadFeedRequest(after_position=after, page_size=page_size)
        return (await self.call(self.records.ReadFeed, request)).entries

    async def watch_feed(self, after: int = 0) -> AsyncGenerator[pb.FeedEntry, None]:
        """The same without end, each entry once."""
        request = pb.WatchFeedRequest(after_position=after)
        async with aclosing(self.follow(self.records.WatchFeed, lambda: request)) as responses:
            async for response in responses:
                for entry in response.entries:
                    request.after_position = entry.position
                    yield entry


def _board(game: str, period: Period, at_ms: int) -> pb.Board:
    if period not in _PERIODS:
        raise ValueError(f"period is one of {', '.join(_PERIODS)}, not {period!r}.")
    return pb.Board(game=game, period=_PERIODS[period], at_ms=at_ms, by_rating=period == "rating")
