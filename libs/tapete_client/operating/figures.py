"""`client.figures`."""

from collections.abc import AsyncGenerator, Sequence

from tapete.v1 import figures_pb2 as pb
from tapete.v1.figures_pb2_grpc import FigureServiceStub
from tapete_client.connection import Connection


class Figures:
    """A day runs by UTC, and is written as `2026-12-29`."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.stub = FigureServiceStub(connection.channel("lobby"))

    async def of_days(self, first: str = "", last: str = "") -> pb.GetFiguresResponse:
        """By default, the 30 up to today."""
        return await self._connection.call(
            self.stub.GetFigures, pb.GetFiguresRequest(first_day=first, last_day=last)
        )

    async def winners(self, period: str = "", game: str = "", most: int = 0) -> Sequence[pb.Winner]:
        """Of a day, or of a month such as `2026-12`. By default, of this month and all games."""
        request = pb.ListWinnersRequest(period=period, game=game, most=most)
        return (await self._connection.call(self.stub.ListWinners, request)).winners

    async def pairs(self, player_id: str = "") -> AsyncGenerator[pb.Pair, None]:
        """Those between whom coins keep flowing one way, or else all that one player is in."""
        async for page in self._connection.pages(
            self.stub.ListPairs, pb.ListPairsRequest(player_id=player_id)
        ):
            for pair in page.pairs:
                yield pair

    async def pair_matches(self, giver_id: str, taker_id: str) -> AsyncGenerator[pb.PairMatch, None]:
        request = pb.ListPairMatchesRequest(giver_id=giver_id, taker_id=taker_id)
        async for page in self._connection.pages(self.stub.ListPairMatches, request):
            for match in page.matches:
                yield match
