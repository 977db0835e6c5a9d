"""Matches and tournaments that are played properly, so that there are real seats, stakes and entries to aim at."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, contextmanager
from random import Random

from fuzz.known import WITH_TOURNAMENTS, Known, Sender
from tapete.v1 import lobby_admin_pb2, table_pb2
from tapete_client import Client, MoveRefused, Table, TapeteError, TicketClosed, tournament_terms
from tapete_rules import GAMES
from tapete_runtime.clock import now_ms

_LONGEST_MATCH = 6
_THINKING = 0.05
_ENTRANTS = 4


@contextmanager
def _disturbed() -> Iterator[None]:
    """The bad requests take seats, void matches and suspend players. A fault among these is found in the log."""
    try:
        yield
    except* (TapeteError, MoveRefused, TicketClosed, TimeoutError):
        pass


class Matches:
    def __init__(self, address: str, operator_token: str, known: Known) -> None:
        self.moves = self._moves_at_rest = 0
        self.tournament_seats = self._seats_at_rest = 0
        self._address = address
        self._operator_token = operator_token
        self._known = known

    async def keep_playing(self, play: Callable[[Random], Awaitable[None]], rng: Random) -> None:
        while True:
            with _disturbed():
                async with asyncio.timeout(_LONGEST_MATCH):
                    await play(rng)
            await asyncio.sleep(0.1)

    async def have_begun(self) -> bool:
        return self.moves > self._moves_at_rest and self.tournament_seats > self._seats_at_rest

    async def guest(self, client: Client) -> Sender:
        await client.sign_in_guest()
        self._known.players.append(sender := Sender(client.token, client.player_id))
        self._known.note("player_id", client.player_id)
        return sender

    async def end_all(self) -> None:
        self._moves_at_rest, self._seats_at_rest = self.moves, self.tournament_seats
        self._known.players.clear()
        async with Client(self._address, token=self._operator_token) as operator:
            for schedule in await operator.tournaments.schedules():
                await operator.tournaments.stop_schedule(schedule.id, "The run is at rest.")
            async for tournament in operator.tournaments.all():
                with _disturbed():
                    await operator.tournaments.cancel(tournament.id, "The run is at rest.")
            async for page in operator.pages(
                operator.table.ListLiveTables, table_pb2.ListLiveTablesRequest()
            ):
                for table in page.tables:
                    with _disturbed():
                        request = table_pb2.VoidRequest(table_id=table.table_id, why="The run is at rest.")
                        await operator.call(operator.table.Void, request)

    async def play_a_match(self, rng: Random) -> None:
        game, stake = GAMES[rng.choice(list(GAMES))], rng.choice((0, 100))
        async with AsyncExitStack() as stack:
            await self._operator_of(game.id, stack)
            await self.guest(
                await stack.enter_async_context(Client(self._address))
            )  # one who is free to join
            seats = min(game.usual_seats, 4)
            clients = [await stack.enter_async_context(Client(self._address)) for _ in range(seats)]
            code: asyncio.Future[str] = asyncio.Future()
            is_private = rng.random() < 0.3 and seats > 1

            def invite(invitation: str) -> None:
                self._known.note("code", invitation)
                if not code.done():
                    code.set_result(invitation)

            async def take_part(client: Client) -> None:
                sender = await self.guest(client)
                if not is_private:
                    sender.table = await client.join(
                        game.id, stake, seats=seats, on_ticket=self._known.note_all
                    )
                elif client is clients[0]:
                    sender.table = await client.host(game.id, stake, seats=seats, on_code=invite)
                else:
                    await asyncio.sleep(0.5)  # while the invitation is open to the bad requests
                    sender.table = await client.accept(await code, stake, on_ticket=self._known.note_all)
                with _disturbed():
                    await self._play(sender.table, rng)

            async with asyncio.TaskGroup() as group:
                for client in clients:
                    group.create_task(take_part(client))

    async def play_a_tournament(self, rng: Random) -> None:
        """It has room for the bad requests' players too. It goes on when its own have gone, and they forfeit."""
        game, name, is_arena = rng.choice(WITH_TOURNAMENTS), f"{rng.getrandbits(64):x}", rng.random() < 0.5
        terms = tournament_terms(
            "arena" if is_arena else "knockout",
            game,
            entry=rng.choice((0, 100)),
            starts_ms=now_ms() + 1000,
            seconds=3 * is_arena,
            call_seconds=1,
        )

        async def take_part(client: Client) -> None:
            sender = await self.guest(client)
            sender.tournament_id = name
            with _disturbed():
                await client.tournaments.enter(name)
                while table := await client.tournaments.next_table(name, self._known.note_all):
                    sender.table = table
                    self.tournament_seats += 1
                    await self._play(table, rng)

        async with AsyncExitStack() as stack:
            operator = await self._operator_of(game, stack)
            self._known.note_all(await operator.tournaments.create(name, terms, "For the bad requests."))
            async with asyncio.TaskGroup() as group:
                for _ in range(_ENTRANTS):
                    group.create_task(take_part(await stack.enter_async_context(Client(self._address))))

    async def _operator_of(self, game: str, stack: AsyncExitStack) -> Client:
        """One who has seen to it that the game can be played."""
        operator = await stack.enter_async_context(Client(self._address, token=self._operator_token))
        resuming = lobby_admin_pb2.ResumeGameRequest(game=game, why="A request may have paused it.")
        await operator.call(operator.lobby_admin.ResumeGame, resuming)
        await operator.set_maintenance(False, "A request may have begun it.")
        return operator

    async def _play(self, table: Table, rng: Random) -> None:
        self._known.note("table_id", table.id)
        async for turn in table.turns():
            self._known.note("legal_moves", move := rng.choice(list(turn.legal_moves)))
            await asyncio.sleep(_THINKING)
            try:
                await table.move(move)
            except MoveRefused:
                continue
            self.moves += 1
