"""A seat at a table, or a place to watch from. It reconnects, resumes and repeats by itself."""

import asyncio
import itertools
import secrets
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import nullcontext
from typing import Any

import grpc

from tapete.games.v1.common_pb2 import Param
from tapete.v1 import table_pb2 as pb
from tapete_client.connection import Connection, Retries, reading
from tapete_client.messages import view_of
from tapete_client.pings import Pings
from tapete_client.support import client_support
from tapete_rpc.errors import TapeteError

_PING = pb.PlayRequest(ping=pb.Ping())


class MoveRefused(Exception):
    """The table refused an action, and nothing has changed. `code` and `params` are for translating it."""

    def __init__(self, code: str, sentence: str, params: dict[str, int | str] | None = None) -> None:
        super().__init__(sentence)
        self.code = code
        self.sentence = sentence
        self.params = params or {}

    @classmethod
    def of(cls, refusal: pb.Refusal) -> "MoveRefused":
        return cls(refusal.code, refusal.sentence, plain_params(refusal.params))


def plain_params(params: Mapping[str, Param]) -> dict[str, int | str]:
    return {name: getattr(value, value.WhichOneof("value") or "text") for name, value in params.items()}


class Table:
    def __init__(
        self, connection: Connection, table_id: str, *, seed: bytes = b"", spectate: bool = False
    ) -> None:
        """`Client.join`, `resume` and `watch` make these."""
        self.id = table_id
        self.seed = seed
        self.info = pb.TableInfo()
        """The table as it was first described, before the seed was revealed."""
        self.latest = pb.Update()
        """The newest current update."""
        self.receipts: dict[int, bytes] = {}
        """The hash of each entry heard of, by seq."""
        self.confirmed: dict[int, str] = {}
        """This seat's moves that the server confirmed, by seq."""
        self.on_emote: Callable[[pb.Emote], object] | None = None
        self.people: dict[int, pb.Person] = {}
        """By seat, if the client asks for `people`."""
        self.on_person: Callable[[pb.Person], object] | None = None
        """Called when a seat's name changes, or its connection drops or returns."""
        self.is_connected = False
        self._connection = connection
        self._spectate = spectate
        self._unread: deque[pb.Update] = deque()
        self._shown = pb.Update()
        self._pending: dict[str, tuple[pb.PlayRequest, asyncio.Future[pb.Answer | None]]] = {}
        self._ids = map(f"{secrets.token_urlsafe(6)}{{}}".format, itertools.count())
        self._call: Any = None
        self._writing = asyncio.Lock()
        self._pings = Pings()
        self._changed = asyncio.Event()
        self._error: Exception | None = None
        self._heard: int | None = None
        self._has_left = self._has_ended = False
        self._task = connection.spawn(self._run())

    @property
    def seat(self) -> int | None:
        return self.info.your_seat if self.info.HasField("your_seat") else None

    @property
    def view(self) -> Any:
        """The game's own view message, as of `latest`; None before the match starts."""
        return view_of(self.latest, self.info)

    @property
    def ending(self) -> pb.Ending | None:
        return self.latest.ending if self.latest.HasField("ending") else None

    async def updates(self) -> AsyncIterator[pb.Update]:
        """Every update, in order, until the match ends or this seat leaves. Good for drawing."""
        while await self._wait(lambda: bool(self._unread)):
            self._shown = self._unread.popleft()
            yield self._shown

    async def turns(self, see: Callable[[Any], object] | None = None) -> AsyncIterator[pb.Update]:
        """The newest update, whenever it has legal moves. `see` is given the view of every update on the way."""
        async for update in self.updates():
            if see and update.HasField("view"):
                see(view_of(update, self.info))
            if update.legal_moves and not self._unread:
                yield update

    async def play(
        self, choose: Callable[[Any, Sequence[str]], str | None], see: Callable[[Any], object] | None = None
    ) -> pb.Ending | None:
        """Play to the end with a function of the view and the legal moves. None if the seat left before it."""
        async for turn in self.turns(see):
            if move := choose(view_of(turn, self.info), turn.legal_moves):
                try:
                    await self.move(move)
                except MoveRefused:
                    if (
                        move not in turn.legal_moves
                    ):  # a listed one was only overtaken, and a new update follows
                        raise
        return self.ending

    async def move(self, move: str) -> pb.Answer:
        """Returns once the move is in the database, or raises MoveRefused.

        A move on the seat's own turn is tied to the update last given out, so it never lands on a later turn.
        """
        shown = self._shown if self._shown.HasField("view") else self.latest
        is_turn = self.seat in shown.waiting_for and shown.phase == pb.PHASE_PLAYING
        return await self._act(pb.Action(move=move, seq=shown.seq if is_turn else None))

    async def ready(self) -> None:
        await self._act(pb.Action(ready=pb.Ready(seed=self.seed)))

    async def come_back(self) -> None:
        await self._act(pb.Action(back=pb.Back()))

    async def emote(self, phrase: pb.Phrase.ValueType) -> None:
        await self._act(pb.Action(emote=phrase), waits_for_limit=False)

    async def leave(self) -> None:
        """For good. The player may join another table at once."""
        try:
            await self._act(pb.Action(leave=pb.Leave()))
        except MoveRefused as refusal:
            if refusal.code != "match_over":
                raise
        self.close()

    async def described(self) -> None:
        """Until `info` and `latest` are set."""
        await self._wait(lambda: bool(self.info.table_id))

    async def started(self) -> None:
        """Until the match is in play, or over."""
        await self._wait(lambda: self.latest.phase in (pb.PHASE_PLAYING, pb.PHASE_OVER))

    def close(self) -> None:
        """Stop following the table, without giving up the seat."""
        self._task.cancel()
        self._end()

    async def _wait(self, is_so: Callable[[], bool]) -> bool:
        """False if the stream has ended without it."""
        while not is_so():
            if self._error:
                raise self._error
            if self._has_ended:
                return False
            self._changed.clear()
            await self._changed.wait()
        return True

    async def _act(self, action: pb.Action, *, waits_for_limit: bool = True) -> pb.Answer:
        action.id = next(self._ids)
        while (answer := await self._answer_to(action)).HasField("refusal"):
            if not (waits_for_limit and answer.refusal.code == "rate_limited"):
                raise MoveRefused.of(answer.refusal)
            await asyncio.sleep(answer.refusal.params["retry_ms"].number / 1000)
        if answer.seq:
            self.receipts[answer.seq] = answer.receipt
            if action.HasField("move"):
                self.confirmed[answer.seq] = action.move
        return answer

    async def _answer_to(self, action: pb.Action) -> pb.Answer:
        request = pb.PlayRequest(action=action)
        answered: asyncio.Future[pb.Answer | None] = asyncio.get_running_loop().create_future()
        self._pending[action.id] = request, answered
        try:
            if self._call:
                await self._write(self._call, request)
            if (answered.done() or not self._has_ended) and (answer := await answered):
                return answer
        finally:
            del self._pending[action.id]
        if self._error:
            raise self._error
        # The stream has ended, and only the table knows whether this action was in time.
        asking = pb.MoveRequest(table_id=self.id, action=action)
        return (await self._connection.call(self._connection.table.Move, asking)).answer

    async def _write(self, call: Any, request: pb.PlayRequest) -> None:
        """A failure is the reader's to hear of. What is pending is sent again on the next stream."""
        async with self._writing:
            try:
                if not call.done():
                    await call.write(request)
            except (grpc.aio.AioRpcError, grpc.aio.BaseError, asyncio.InvalidStateError):
                pass
            except asyncio.CancelledError:
                if (task := asyncio.current_task()) and task.cancelling():
                    raise

    async def _run(self) -> None:
        retries = Retries(self._connection)
        try:
            while not (self.ending or self._has_left):
                try:
                    await self._follow(retries)
                except TapeteError as error:
                    if not self._spectate and self._pings.should_leave(error):
                        self._connection.leave_connection("table")
                    await retries.after(error)
        except Exception as error:
            self._error = error
        finally:
            self._end()

    def _end(self) -> None:
        self._has_ended = True
        for _, answered in self._pending.values():
            if not answered.done():
                answered.set_result(None)
        self._changed.set()

    async def _follow(self, retries: Retries) -> None:
        call = self._connection.table.Play(metadata=self._connection.metadata)
        attach = pb.Attach(table_id=self.id, spectate=self._spectate, after_seq=self._heard)
        if self._spectate:
            attach.support.CopyFrom(client_support())
        attach.structured_moves, attach.people = self._connection.structured_moves, self._connection.people
        # A spectator has no turn to lose, and a server of 0.1.0 would end its stream at a ping.
        watching = self._pings.watching(lambda: self._connection.spawn(self._write(call, _PING)))
        try:
            async with reading(call) as next_message, nullcontext() if self._spectate else watching:
                await self._write(call, pb.PlayRequest(attach=self._connection.numbered(attach)))
                while not self._has_left and (response := await next_message()) is not None:
                    self._pings.heard_at = time.monotonic()
                    self._take(response)
                    if not self.is_connected and response.update.HasField("table"):
                        retries.reset()
                        self._call, self.is_connected = call, True
                        for request, _ in [] if self.ending else list(self._pending.values()):
                            await self._write(call, request)
        finally:
            self._call, self.is_connected = None, False
            call.cancel()

    def _take(self, response: pb.PlayResponse) -> None:
        if response.HasField("update"):
            self._take_update(response.update)
        if response.HasField("answer"):
            _, answered = self._pending.get(response.answer.action_id, (None, None))
            if answered and not answered.done():
                answered.set_result(response.answer)
        elif response.HasField("emote") and self.on_emote:
            self.on_emote(response.emote)
        elif not response.HasField("update"):
            self._take_people(response.people)

    def _take_people(self, people: Sequence[pb.Person]) -> None:
        for person in people:
            known, self.people[person.seat] = self.people.get(person.seat), person
            if self.on_person and person != known:
                self.on_person(person)

    def _take_update(self, update: pb.Update) -> None:
        self.receipts.setdefault(update.seq, update.receipt)
        self._heard = update.seq
        if not update.missed:
            self.latest = update
        if update.HasField("table"):
            self.info = self.info if self.info.table_id else update.table
            self._has_left = self.seat is not None and update.table.seats[self.seat].left
        elif (
            update.notice.kind == pb.SeatNotice.KIND_LEFT
            and update.notice.seat == self.seat
            and not update.missed
        ):
            self._has_left = True
        self._unread.append(update)
        self._changed.set()
