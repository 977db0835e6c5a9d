"""Channels, the token, and trying again."""

import asyncio
import copy
import itertools
import random
import secrets
import time
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Self, TypeVar

import grpc
from grpc import StatusCode

from tapete.v1 import jackpot_pb2_grpc, lobby_pb2_grpc, table_pb2_grpc, wallet_pb2_grpc
from tapete.v1.lobby_pb2 import Session
from tapete.v1.table_pb2 import Attach
from tapete_client.transports import Tls, open_channels
from tapete_rpc.channels import bearer
from tapete_rpc.errors import TapeteError, unavailable

Request = TypeVar("Request")
Response = TypeVar("Response")

CALL_SECONDS = 10
SILENCE_SECONDS = 12
"""Idle streams have a heartbeat every five seconds, so one that is silent for this long is dead."""
LONG_SILENCE_SECONDS = 45
"""The same, for the streams whose heartbeat comes every 20 seconds."""
_LONGEST_PAUSE = 1
_RENEWING: "ContextVar[Connection | None]" = ContextVar("renewing", default=None)
"""Set inside a renewal, whose own calls must not wait for it."""


@dataclass(frozen=True)
class Addresses:
    """For services that are not behind one address. Each is as `Connection` takes it, or several with commas."""

    lobby: str
    table: str
    wallet: str
    jackpot: str


class Connection:
    def __init__(
        self,
        address: str | Addresses = "127.0.0.1:7400",
        *,
        token: str = "",
        tls: Tls = False,
        server_name: str = "",
        patience: float = 60,
        structured_moves: bool = False,
        people: bool = False,
    ) -> None:
        """`address` is `host:port` for gRPC, or the web port's `ws://host:port` or `wss://host:port` for the socket.

        `patience` is how many seconds a call or stream goes on being retried before its error is raised.
        `structured_moves` and `people` ask every table for those, as an app that draws it wants.
        """
        self.addresses = Addresses(*[address] * 4) if isinstance(address, str) else address
        self.token = token
        self.player_id = ""
        self.patience = patience
        self.structured_moves = structured_moves
        self.people = people
        self._channels = open_channels(asdict(self.addresses), tls, server_name)
        self._sign_in: Callable[[], Awaitable[Session]] | None = None
        self._renewal: asyncio.Task[None] | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._id, self._attempts = secrets.token_urlsafe(12), itertools.count(1)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for channel in set(self._channels.values()):
            await channel.close()

    def channel(self, service: str) -> grpc.aio.Channel:
        return self._channels[service]

    def leave_connection(self, service: str) -> None:
        """The next call to the service makes a new one, to another address if there is one."""
        channel: Any = self._channels[service]
        channel.leave()

    @cached_property
    def lobby(self) -> lobby_pb2_grpc.LobbyServiceStub:
        return lobby_pb2_grpc.LobbyServiceStub(self.channel("lobby"))

    @cached_property
    def table(self) -> table_pb2_grpc.TableServiceStub:
        return table_pb2_grpc.TableServiceStub(self.channel("table"))

    @cached_property
    def wallet(self) -> wallet_pb2_grpc.WalletServiceStub:
        return wallet_pb2_grpc.WalletServiceStub(self.channel("wallet"))

    @cached_property
    def jackpot(self) -> jackpot_pb2_grpc.JackpotServiceStub:
        return jackpot_pb2_grpc.JackpotServiceStub(self.channel("jackpot"))

    @property
    def metadata(self) -> tuple[tuple[str, str], ...]:
        return bearer(self.token) if self.token else ()

    def _metadata_for(self, request: Any) -> tuple[tuple[str, str], ...]:
        return self.metadata

    async def call(
        self,
        method: "grpc.aio.UnaryUnaryMultiCallable[Request, Response]",
        request: Request,
        *,
        headers: tuple[tuple[str, str], ...] = (),
    ) -> Response:
        """Any unary RPC, such as `client.wallet.GetBalance`, with the token and retries. Raises TapeteError."""
        retries = Retries(self)
        while True:
            metadata = self._metadata_for(request) + headers
            try:
                return await method(
                    request, metadata=metadata, timeout=min(CALL_SECONDS, max(self.patience, 3))
                )
            except grpc.aio.AioRpcError as failure:
                await retries.after(TapeteError.of(failure))

    async def pages(
        self,
        method: "grpc.aio.UnaryUnaryMultiCallable[Request, Response]",
        request: Request,
        *,
        headers: tuple[tuple[str, str], ...] = (),
    ) -> AsyncGenerator[Response, None]:
        """Every page of any list RPC."""
        asked: Any = copy.copy(request)
        while True:
            page: Any = await self.call(method, asked, headers=headers)
            yield page
            if not page.next_page_token:
                return
            asked.page_token = page.next_page_token

    def follow(
        self,
        method: "grpc.aio.UnaryStreamMultiCallable[Request, Response]",
        request: Callable[[], Request],
        silence: float = SILENCE_SECONDS,
    ) -> AsyncGenerator[Response, None]:
        """Any streaming RPC that has heartbeats and can be made again. `request` gives the request for each try."""
        return self._stream(method, request, silence, can_resume=True)

    def once(
        self,
        method: "grpc.aio.UnaryStreamMultiCallable[Request, Response]",
        request: Request,
        silence: float = 600,
    ) -> AsyncGenerator[Response, None]:
        """A streaming RPC that cannot be resumed. It is retried only until its first response."""
        return self._stream(method, lambda: request, silence, can_resume=False)

    async def _stream(
        self,
        method: "grpc.aio.UnaryStreamMultiCallable[Request, Response]",
        request: Callable[[], Request],
        silence: float,
        *,
        can_resume: bool,
    ) -> AsyncGenerator[Response, None]:
        retries, may_retry = Retries(self), True
        while True:
            asked = request()
            call = method(asked, metadata=self._metadata_for(asked))
            try:
                while (response := await read(call, silence)) is not None:
                    retries.reset()
                    may_retry = can_resume
                    yield response
                return
            except TapeteError as error:
                if not may_retry:
                    raise
                await retries.after(error)
            finally:
                call.cancel()

    async def keep_signed_in(self, sign_in: Callable[[], Awaitable[Session]]) -> Session:
        """Sign in now, and in the same way whenever the token is refused."""
        self._sign_in = self._renewal = None
        session = await sign_in()
        self.token, self.player_id, self._sign_in = session.token, session.player_id, sign_in
        return session

    async def sign_in_again(self) -> bool:
        """Renew the token, and tell whether that is possible. All who ask meanwhile share the one sign-in."""
        if self._sign_in is None or _RENEWING.get() is self:
            return False
        if self._renewal is None or self._renewal.done():
            self._renewal = self.spawn(self._renew(self._sign_in))
        await asyncio.shield(self._renewal)
        return True

    async def _renew(self, sign_in: Callable[[], Awaitable[Session]]) -> None:
        _RENEWING.set(self)
        session = await sign_in()
        if self._sign_in is not sign_in:  # the app has signed in by itself meanwhile
            return
        if session.player_id != self.player_id:
            sentence = (
                f"Signing in again gave another player than {self.player_id}, whose account may have been"
                " deleted. Sign in anew to go on as someone else."
            )
            raise TapeteError(StatusCode.UNAUTHENTICATED, "PLAYER_CHANGED", sentence)
        self.token = session.token

    def numbered(self, attach: Attach) -> Attach:
        """So that a stream that was given up, and arrives late, cannot take the seat from its successor."""
        attach.client_id, attach.attempt = self._id, next(self._attempts)
        return attach

    def spawn(self, work: Any) -> "asyncio.Task[None]":
        """A task that ends when the connection is closed."""
        task: asyncio.Task[None] = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task


class Retries:
    """The pauses between the tries of one call."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._token = connection.token
        """The one that the last try was made with."""
        self.reset()

    def reset(self) -> None:
        self._failures, self._since, self._signed_in = 0, 0.0, False

    async def after(self, error: TapeteError) -> None:
        """Returns when it is time to try again, or raises the error."""
        if not (error.code is StatusCode.UNAUTHENTICATED and await self._has_new_token()):
            await self._pause(error)
        self._token = self._connection.token

    async def _has_new_token(self) -> bool:
        if self._token != self._connection.token:
            return True
        has_tried, self._signed_in = self._signed_in, True
        return not has_tried and await self._connection.sign_in_again()

    async def _pause(self, error: TapeteError) -> None:
        self._since = self._since or time.monotonic()
        backoff = min(_LONGEST_PAUSE, 0.025 * 1.5 ** min(self._failures, 20))
        pause = max(error.retry_after or 0, backoff) * random.uniform(1, 1.5)
        self._failures += 1
        if not error.is_passing or time.monotonic() + pause > self._since + self._connection.patience:
            raise error
        await asyncio.sleep(pause)


async def read(call: Any, silence: float = SILENCE_SECONDS) -> Any:
    """The stream's next message, or None at its end. Raises TapeteError."""
    async with reading(call, silence) as next_message:
        return await next_message()


@asynccontextmanager
async def reading(call: Any, silence: float = SILENCE_SECONDS) -> AsyncIterator[Callable[[], Awaitable[Any]]]:
    """As `read`, for a loop. A timer for each message would cost a tenth of a client's CPU."""
    clock = asyncio.get_running_loop().time
    heard = clock()

    async def next_message() -> Any:
        nonlocal heard
        response = await call.read()
        if clock() > heard + 1 and not limit.expired():
            heard = clock()
            limit.reschedule(heard + silence)
        return None if response is grpc.aio.EOF else response

    try:
        async with asyncio.timeout(silence) as limit:
            yield next_message
    except TimeoutError:
        raise unavailable("SILENCE", "The server has gone silent.", 0) from None
    except grpc.aio.AioRpcError as failure:
        raise TapeteError.of(failure) from None
