"""Access, limits, errors and metrics around every method, whichever protocol it is called by."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from typing import Any

import grpc
import structlog
from google.protobuf import message_factory
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.message import DecodeError, Message
from grpc import StatusCode
from prometheus_client import Counter, Histogram

from tapete_rpc.errors import TapeteError, unavailable
from tapete_runtime.auth.tokens import Identity, Role, Tokens
from tapete_runtime.config.settings import SERVICES, Limits
from tapete_runtime.garbage_collection import forget_origin
from tapete_runtime.limits.budget import OVERDRAFT
from tapete_runtime.limits.budgets import Budgets
from tapete_runtime.limits.metering import metered
from tapete_runtime.limits.rate_limit import RateLimit, past_limit
from tapete_runtime.limits.sharing import LOOK_SECONDS, AddressSharing
from tapete_runtime.rpc.access import Caller
from tapete_runtime.rpc.addresses import network_of
from tapete_runtime.rpc.barred import BarredPlayers
from tapete_runtime.rpc.named_tokens import NamedTokens
from tapete_runtime.rpc.open_streams import SWEEP_SECONDS, OpenStreams, Stream

_LIGHT_CALLS_PER_SECOND = 5
_log = structlog.get_logger()
_CALLS = Counter("tapete_calls", "Calls that have ended.", ["method", "code"])
_SECONDS = Histogram("tapete_call_seconds", "How long unary calls take.", ["method"])


class Method:
    """An RPC, and the API's method for it, whose name is in snake case.

    A stream yields messages, their bytes, or a `Feed`. A two-way stream takes `Requests` in place of its request.
    """

    def __init__(self, descriptor: MethodDescriptor, api: object) -> None:
        self.descriptor = descriptor
        self.path = f"/{descriptor.containing_service.full_name}/{descriptor.name}"
        self.body: Any = getattr(api, re.sub(r"(?<=.)([A-Z])", r"_\1", descriptor.name).lower(), None)
        self.roles: frozenset[Role] | None = getattr(self.body, "roles", frozenset())
        self.barred_services = frozenset(SERVICES) - getattr(self.body, "services", frozenset())
        self.is_own_match: Callable[[Any], bool] | None = getattr(self.body, "is_own_match", None)
        self.may_overdraw = self.is_own_match is not None
        self.request: type[Message] = message_factory.GetMessageClass(descriptor.input_type)
        self._request_name = descriptor.input_type.name
        self.response: type[Message] = message_factory.GetMessageClass(descriptor.output_type)
        self.seconds = _SECONDS.labels(descriptor.name)
        self.succeeded = _CALLS.labels(descriptor.name, "OK")

    def read(self, raw: bytes) -> Message:
        try:
            return self.request.FromString(raw)
        except DecodeError:
            raise self.unreadable() from None

    def takes(self, identity: Identity) -> bool:
        """Release 0.1.0's services give no name. Only a shared secret can sign such a token."""
        is_barred = identity.role is Role.SERVICE and identity.id in self.barred_services
        return not is_barred and identity.only_for in ("", self._request_name)

    def unreadable(self) -> TapeteError:
        sentence = f"The request is not a {self.request.DESCRIPTOR.full_name}."
        return TapeteError(StatusCode.INVALID_ARGUMENT, "UNREADABLE_REQUEST", sentence)

    def failed(self, error: Exception) -> TapeteError:
        """Counts a failure, and gives what the caller may be told of it."""
        if isinstance(error, grpc.aio.AioRpcError) and TapeteError.of(error).is_passing:
            error = unavailable(
                "SERVICE_UNAVAILABLE", "Another service cannot be reached just now. Try again.", 0.25
            )
        if not isinstance(error, TapeteError):
            _log.error("a call failed", method=self.descriptor.name, exc_info=error)
            error = TapeteError(StatusCode.INTERNAL, "SERVER_FAULT", "The server failed. Its log says why.")
        _CALLS.labels(self.descriptor.name, error.code.name).inc()
        forget_origin(error)
        return error


def methods_of(service: ServiceDescriptor, api: object) -> list[Method]:
    return [Method(descriptor, api) for descriptor in service.methods]


def wire_form(response: Message | bytes) -> bytes:
    return response if isinstance(response, bytes) else response.SerializeToString()


class Dispatcher:
    """What all methods of a process share, on both its ports.

    A call is first given to `identify`, then to `admit`, and only then is its request read and answered.
    """

    def __init__(
        self, tokens: Tokens, limits: Limits, barred: BarredPlayers, named_tokens: NamedTokens
    ) -> None:
        self.budgets = Budgets(limits)
        self.sharing = AddressSharing(self.budgets, limits.address_work_percent_in_force)
        self.streams = OpenStreams(tokens, barred, limits.streams_per_player)
        self._tokens = tokens
        self._limits = limits
        self._barred = barred
        self._named_tokens = named_tokens
        self._calls = RateLimit(limits.calls_per_second, 2 * limits.calls_per_second)
        self._light_connections = RateLimit(_LIGHT_CALLS_PER_SECOND, 4 * _LIGHT_CALLS_PER_SECOND)
        self._running: set[asyncio.Future[Any]] = set()

    def identify(self, headers: Mapping[str, Any], peer: Callable[[], str]) -> Caller:
        """Who pays for a call. It refuses nothing."""
        try:
            identity = self._tokens.check(headers.get("authorization", ""))
        except TapeteError:
            caller = Caller(None, "", headers, peer)
            return caller._replace(budget=self.budgets.of_address(self.network_of(caller)))
        budget = self.budgets.of_player(identity) if identity.role is Role.PLAYER else None
        return Caller(identity.role, identity.id, headers, peer, budget, identity)

    def network_of(self, caller: Caller) -> str:
        return network_of(caller, self._limits.trusted_proxies)

    async def admit(
        self, method: Method | None, caller: Caller, discard: Callable[[], Awaitable[object]] | None = None
    ) -> None:
        """Returns when the call may go ahead. With no method it is only paid for. `discard` is as in `Budgets`."""
        if caller.budget:
            if caller.identity:
                may_overdraw = method is not None and method.may_overdraw
            else:  # so that one who floods does not keep the others at that address from signing in
                may_overdraw = not self._light_connections.wait_for(caller.peer())
            await self.budgets.admit(caller.budget, OVERDRAFT * may_overdraw, discard)
        if method is None or method.roles is None:
            return
        if caller.identity is None:
            self._tokens.check(caller.headers.get("authorization", ""))  # raises what is wrong with it
        elif (named := caller.identity.token_id) and (refusal := await self._named_tokens.refusal(named)):
            raise refusal
        if caller.role not in method.roles:
            sentence = f"This method is not open to the role {caller.role}."
            raise TapeteError(StatusCode.PERMISSION_DENIED, "WRONG_ROLE", sentence)
        if caller.identity and not method.takes(caller.identity):
            sentence = f"This method is not open to this token of the {caller.role} {caller.id}."
            raise TapeteError(StatusCode.PERMISSION_DENIED, "WRONG_ROLE", sentence)
        if caller.role is Role.PLAYER and (wait := self._calls.wait_for(caller.id)):
            raise past_limit("calls_per_second", self._limits.calls_per_second, wait)

    async def answer(self, method: Method, request: Message, caller: Caller) -> Any:
        """A unary call. Its handler is cancelled if the client goes, which must not stop a change half way."""
        began = time.perf_counter()
        task = asyncio.ensure_future(metered(method.body(request, caller), caller.budget))
        self._running.add(task)
        task.add_done_callback(self._ended)
        response = await asyncio.shield(task)
        method.seconds.observe(time.perf_counter() - began)
        method.succeeded.inc()
        return response

    @asynccontextmanager
    async def stream(self, method: Method, first_request: Message, caller: Caller) -> AsyncIterator[Stream]:
        """Around a whole stream."""
        is_own_match = method.is_own_match is not None and method.is_own_match(first_request)
        async with self.streams.serving(caller, is_own_match=is_own_match) as stream:
            yield stream
        method.succeeded.inc()

    def keep_watch(self, every: Callable[[float, Callable[[], Awaitable[None]]], None]) -> None:
        """Have `every` repeat the jobs that the limits need."""

        async def end_streams() -> None:
            self.streams.sweep()

        async def end_revoked_streams() -> None:
            for stream, token_id in list(self.streams.named.items()):
                if (refusal := await self._named_tokens.refusal(token_id)) and stream in self.streams.named:
                    stream.end(refusal)

        async def share_out() -> None:
            self.sharing.look()

        async def forget_clients() -> None:
            self.budgets.forget_idle()
            self._barred.forget_expired()
            self._named_tokens.forget_stale()

        every(SWEEP_SECONDS, end_streams)
        every(1, end_revoked_streams)
        every(LOOK_SECONDS, share_out)
        every(10, forget_clients)

    async def finish(self) -> None:
        """Wait for the unary calls whose callers have gone."""
        if self._running:
            await asyncio.wait(self._running, timeout=5)

    def _ended(self, task: asyncio.Future[Any]) -> None:
        self._running.discard(task)
        if not task.cancelled():
            task.exception()  # marks it as seen, in case its caller has gone
