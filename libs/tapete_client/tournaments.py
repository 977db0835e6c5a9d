"""`client.tournaments`."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import aclosing
from typing import Literal

from tapete.v1 import tournaments_pb2 as pb
from tapete.v1.lobby_pb2 import TICKET_STATE_EXPIRED, JoinRequest
from tapete.v1.tournaments_pb2_grpc import TournamentServiceStub
from tapete_client import joining
from tapete_client.connection import LONG_SILENCE_SECONDS, Connection
from tapete_client.support import client_support
from tapete_client.table import Table
from tapete_rpc.errors import TapeteError

_NO_MORE_SEATS = ("KNOCKED_OUT", "TOURNAMENT_OVER")
_KINDS = {"knockout": pb.TOURNAMENT_KIND_KNOCKOUT, "arena": pb.TOURNAMENT_KIND_ARENA}


class Tournaments:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.stub = TournamentServiceStub(connection.channel("lobby"))

    async def all(
        self, game: str = "", *, over: bool = False, entered: bool = False
    ) -> AsyncIterator[pb.Tournament]:
        """Those that are open or running, soonest first. With `over`, the others, latest first."""
        request = pb.ListTournamentsRequest(game=game, over=over, entered=entered)
        async for page in self._connection.pages(self.stub.ListTournaments, request):
            for tournament in page.tournaments:
                yield tournament

    async def get(self, tournament_id: str) -> pb.TournamentView:
        request = pb.GetTournamentRequest(tournament_id=tournament_id)
        return (await self._connection.call(self.stub.GetTournament, request)).view

    async def watch(self, tournament_id: str) -> AsyncIterator[pb.TournamentView]:
        """The tournament now, and whenever it changes, until it is over."""
        last, request = None, pb.WatchTournamentRequest(tournament_id=tournament_id)
        stream = self._connection.follow(self.stub.WatchTournament, lambda: request, LONG_SILENCE_SECONDS)
        async with aclosing(stream) as responses:
            async for response in responses:
                if response.view != last:
                    yield (last := response.view)

    async def result(self, tournament_id: str) -> pb.TournamentView:
        """The tournament, once it is over."""
        last = pb.TournamentView()
        async for view in self.watch(tournament_id):
            last = view
        return last

    async def standings(self, tournament_id: str) -> list[pb.TournamentStanding]:
        """All of them, best first."""
        request = pb.ListStandingsRequest(tournament_id=tournament_id, page_size=200)
        pages = self._connection.pages(self.stub.ListStandings, request)
        return [standing async for page in pages for standing in page.standings]

    async def bracket(self, tournament_id: str) -> list[pb.BracketMatch]:
        """All of a knockout's matches, round by round."""
        pages = self._connection.pages(
            self.stub.ListBracket, pb.ListBracketRequest(tournament_id=tournament_id, page_size=200)
        )
        return [match async for page in pages for match in page.matches]

    async def enter(self, tournament_id: str, *, partner: str = "") -> pb.Tournament:
        """`partner` must enter too, and name this player."""
        request = pb.EnterTournamentRequest(
            tournament_id=tournament_id, partner_id=partner, support=client_support()
        )
        return (await self._connection.call(self.stub.EnterTournament, request)).tournament

    async def withdraw(self, tournament_id: str) -> None:
        request = pb.WithdrawFromTournamentRequest(tournament_id=tournament_id)
        await self._connection.call(self.stub.WithdrawFromTournament, request)

    async def next_table(self, tournament_id: str, on_ticket: joining.OnTicket | None = None) -> Table | None:
        """Wait for this player's next match, even from before the start. None once they have no more to play.

        As with `Client.join`, the match is then in play, and cancelling the task cancels the ticket.
        If the ticket expires, as in a long outage, this asks for another.
        """
        request = JoinRequest(tournament_id=tournament_id)
        while True:
            try:
                return await joining.join(self._connection, request, on_ticket)
            except TapeteError as error:
                if error.reason in _NO_MORE_SEATS:
                    return None
                raise
            except joining.TicketClosed as closed:
                # An entrant who is left without a partner is withdrawn as the tournament starts.
                if closed.ticket.cancel_reason in (*_NO_MORE_SEATS, "NOT_ENTERED"):
                    return None
                if closed.ticket.state != TICKET_STATE_EXPIRED:
                    raise

    async def create(self, tournament_id: str, terms: pb.TournamentTerms, why: str) -> pb.Tournament:
        """For an operator. `tournament_terms` makes the terms."""
        request = pb.CreateTournamentRequest(tournament_id=tournament_id, terms=terms, why=why)
        return (await self._connection.call(self.stub.CreateTournament, request)).tournament

    async def cancel(self, tournament_id: str, why: str) -> pb.Tournament:
        """For an operator: call it off, and refund every entry."""
        request = pb.CancelTournamentRequest(tournament_id=tournament_id, why=why)
        return (await self._connection.call(self.stub.CancelTournament, request)).tournament

    async def schedule(
        self, schedule_id: str, terms: pb.TournamentTerms, why: str, *, every_seconds: int = 0
    ) -> pb.Schedule:
        """For an operator: hold it again and again. Without `every_seconds`, a knockout opens as the last fills."""
        schedule = pb.Schedule(id=schedule_id, terms=terms, every_seconds=every_seconds)
        request = pb.CreateScheduleRequest(schedule=schedule, why=why)
        return (await self._connection.call(self.stub.CreateSchedule, request)).schedule

    async def schedules(self) -> Sequence[pb.Schedule]:
        """For an operator."""
        return (await self._connection.call(self.stub.ListSchedules, pb.ListSchedulesRequest())).schedules

    async def stop_schedule(self, schedule_id: str, why: str) -> None:
        """For an operator."""
        await self._connection.call(
            self.stub.StopSchedule, pb.StopScheduleRequest(schedule_id=schedule_id, why=why)
        )


def tournament_terms(
    kind: Literal["knockout", "arena"],
    game: str,
    **terms: int | str | Sequence[int] | Mapping[str, int] | None,
) -> pb.TournamentTerms:
    """`terms` are the other fields of `TournamentTerms`."""
    if kind not in _KINDS:
        raise ValueError(f"kind is knockout or arena, not {kind!r}.")
    return pb.TournamentTerms(kind=_KINDS[kind], game=game, **terms)  # type: ignore[arg-type]
