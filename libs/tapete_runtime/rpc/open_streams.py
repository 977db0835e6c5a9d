"""The streams that are open: pacing each, and ending those that may not go on."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

from grpc import StatusCode
from prometheus_client import Counter

from tapete_rpc.errors import TapeteError
from tapete_runtime.auth.tokens import Role, Tokens
from tapete_runtime.limits import metering, unused
from tapete_runtime.limits.budget import OVERDRAFT
from tapete_runtime.limits.rate_limit import past_limit
from tapete_runtime.rpc.access import Caller
from tapete_runtime.rpc.barred import BarredPlayers

SWEEP_SECONDS = 0.5
STREAMS_PER_ADDRESS = 200
"""Of those that need no token: health and reflection."""
_MOST_PUT_OFF = 4

_ENDED = Counter("tapete_streams_ended", "Streams that the server ended early.", ["reason"])


class Stream:
    """Whoever moves its messages tells it of each, and then waits for `pace` if it says so."""

    def __init__(self, caller: Caller, is_own_match: bool) -> None:
        self.caller = caller
        self.is_own_match = is_own_match
        self.writing_since = 0.0
        """When the write began that has yet to finish, or 0."""
        self.put_off = 0
        self.error: TapeteError | None = None
        self.limit: asyncio.Timeout | None = None
        self._budget = caller.budget

    def wait(self) -> float:
        """Seconds until the caller's debt lets it be read or written again."""
        return self._budget.wait(OVERDRAFT) if self._budget else 0

    def received(self, size: int) -> None:
        if budget := self._budget:
            budget.actions += 1
            budget.charge(metering.MESSAGE_IN + size * metering.BYTE)

    def pay_to_send(self, size: int) -> bool:
        """For a write that cannot wait. False if the caller's debt forbids it."""
        if budget := self._budget:
            if budget.wait(OVERDRAFT):
                return False
            budget.charge(metering.MESSAGE_OUT + size * metering.BYTE)
        return True

    def sending(self, size: int) -> None:
        self.writing_since = time.monotonic()
        if self._budget:
            self._budget.charge(metering.MESSAGE_OUT + size * metering.BYTE)

    def sent(self) -> bool:
        self.writing_since = 0
        return self.wait() > 0

    async def pace(self) -> None:
        if self._budget:
            await self._budget.pace(OVERDRAFT)

    def end(self, error: TapeteError) -> None:
        if self.error is None:
            assert self.limit
            _ENDED.labels(error.reason).inc()
            self.error = error
            self.limit.reschedule(0)


@contextmanager
def counted(caller: Caller) -> Iterator[None]:
    """Counts as one of the caller's open streams."""
    if caller.budget:
        caller.budget.streams += 1
    try:
        yield
    finally:
        if caller.budget:
            caller.budget.streams -= 1


class OpenStreams:
    def __init__(self, tokens: Tokens, barred: BarredPlayers, streams_per_player: int) -> None:
        self._tokens = tokens
        self._barred = barred
        self._per_player = streams_per_player
        self._open: set[Stream] = set()
        self._unchecked: set[Stream] = set()
        """Those that may have lost their right to go on. To check thousands at each sweep would stall the process."""
        self.named: dict[Stream, str] = {}
        """Those of named tokens, with each token's id."""
        self._checked_against: tuple[int, list[str]] | None = None

    def __len__(self) -> int:
        return len(self._open)

    @asynccontextmanager
    async def serving(self, caller: Caller, *, is_own_match: bool) -> AsyncIterator[Stream]:
        """Around a whole stream. If the stream must end, the block is cancelled, and this raises the reason."""
        stream = Stream(caller, is_own_match)
        if refusal := self._bar_of(stream) or self._excess_of(caller):
            raise refusal
        self._open.add(stream)
        self._unchecked.add(stream)
        if caller.identity and caller.identity.token_id:
            self.named[stream] = caller.identity.token_id
        try:
            with counted(caller):
                async with asyncio.timeout(None) as stream.limit:
                    yield stream
        except TimeoutError:
            if stream.error:
                raise stream.error from None
            raise
        finally:
            stream.limit = None  # it holds the task, which holds the stream once it has been cancelled
            self._open.discard(stream)
            self._unchecked.discard(stream)
            self.named.pop(stream, None)

    def sweep(self) -> None:
        stalled = time.monotonic() - unused.UNUSED_SECONDS
        for stream in self._open:
            if stream.writing_since and stream.writing_since <= stalled:
                sentence = "You have stopped reading this stream. Open it again."
                stream.end(TapeteError(StatusCode.RESOURCE_EXHAUSTED, "TOO_SLOW", sentence, retry_after=0.1))
        self._check_rights()

    def _check_rights(self) -> None:
        """A token that merely expires ends nothing: clients are promised that."""
        bars_and_keys = self._barred.position, list(self._tokens.keys.token_keys)
        streams = self._unchecked if bars_and_keys == self._checked_against else self._open
        signed_out = []
        for stream in streams:
            identity = stream.caller.identity
            if refusal := self._bar_of(stream):
                stream.end(refusal)
            elif identity and not stream.error and self._tokens.is_revoked(identity):
                signed_out.append(stream)
        self._checked_against, self._unchecked = bars_and_keys, set(signed_out)
        self._end_in_turn(signed_out)

    def _end_in_turn(self, streams: list[Stream]) -> None:
        """One of a player's at a time, the match first: 0.1.0's SDK fails a stream that ends during a sign-in."""
        ended = set()
        for stream in sorted(streams, key=lambda each: not each.is_own_match):
            stream.put_off += 1
            if stream.caller.id not in ended or stream.put_off > _MOST_PUT_OFF:
                ended.add(stream.caller.id)
                try:
                    self._tokens.check(stream.caller.headers["authorization"])
                except TapeteError as refusal:
                    stream.end(refusal)

    def _bar_of(self, stream: Stream) -> TapeteError | None:
        is_subject = stream.caller.role is Role.PLAYER and not stream.is_own_match
        return self._barred.refusal(stream.caller.id) if is_subject else None

    def _excess_of(self, caller: Caller) -> TapeteError | None:
        streams = caller.budget.streams if caller.budget else 0
        if caller.identity:
            return (
                past_limit("streams_per_player", self._per_player, 1) if streams >= self._per_player else None
            )
        return (
            past_limit("streams_per_address", STREAMS_PER_ADDRESS, 1)
            if streams >= STREAMS_PER_ADDRESS
            else None
        )
