"""Choosing each call, sending it, and keeping count of what came of it."""

import asyncio
import functools
import itertools
import time
from collections import Counter, defaultdict, deque
from contextlib import suppress
from random import Random

from google.protobuf import message_factory
from google.protobuf.descriptor import MethodDescriptor

from fuzz.calls import SILENCE, Call, Manner, Protocol, Reply, body_of, odd_header
from fuzz.known import Known, Sender
from fuzz.messages import Messages
from fuzz.rpcs import every_rpc
from fuzz.server import Server
from fuzz.wire import Wire
from tapete_runtime.auth.tokens import Role

ROLES = (*(role.value for role in Role), "nobody")
SWEPT = (Protocol.GRPC, Protocol.SOCKET)
"""The protocols over which a run must reach every RPC."""

_AT_ONCE = 8
_ANSWER_SECONDS = 20
_STREAM_SECONDS = 0.5
_SWEEPS = 10
_SHUT_OUT = ("TOKEN_MISSING", "WRONG_ROLE")
_NOT_REACHED = (*_SHUT_OUT, "TOKEN_INVALID", "RATE_LIMITED", "OVERLOADED", "UNREADABLE_REQUEST", "NEEDS_GRPC")
_MANNERS = {Manner.WHOLE: 80, Manner.CUT: 6, Manner.LEFT: 6, Manner.HALF_CUT: 4, Manner.HALF_LEFT: 4}


class StoppedAnswering(Exception):
    pass


class Fuzzer:
    def __init__(self, seed: int, server: Server, known: Known) -> None:
        self.rpcs = every_rpc()
        self.reasons: defaultdict[str, Counter[str]] = defaultdict(Counter)
        """By RPC, how often each reply came."""
        self.accepted: Counter[Protocol] = Counter()
        self.faults: dict[str, str] = {}
        """For each different fault, the requests that first met it."""
        self.latest: deque[Call] = deque(maxlen=_AT_ONCE)
        self._seed = seed
        self._server = server
        self._known = known
        self._numbers = itertools.count(1)
        self._reached: set[tuple[str, Protocol]] = set()
        self._shut_out: set[tuple[str, str]] = set()

    def unreached(self, protocol: Protocol) -> list[MethodDescriptor]:
        """Those that it carries, and whose own code has answered none of its requests, to accept or to refuse it."""
        carried = [
            rpc for rpc in self.rpcs if protocol is Protocol.GRPC or rpc.full_name.startswith("tapete.")
        ]
        return [rpc for rpc in carried if (rpc.full_name, protocol) not in self._reached]

    async def sweep(self, wire: Wire) -> None:
        """A well-formed request for every RPC by every role, however long that takes. It shows who may call what."""
        for protocol in SWEPT * _SWEEPS:
            for rpc in self.unreached(protocol):
                roles = [role for role in ROLES if (rpc.full_name, role) not in self._shut_out]
                await asyncio.gather(
                    *(self._send(wire, self._plain_call(rpc, role, protocol)) for role in roles)
                )

    async def send_for(self, seconds: float, wire: Wire) -> None:
        async def send_in_turn() -> None:
            while time.monotonic() < until:
                await self._send(wire, self._odd_call())

        until = time.monotonic() + seconds
        async with asyncio.TaskGroup() as group:
            for _ in range(_AT_ONCE):
                group.create_task(send_in_turn())

    def read_log(self) -> None:
        for traceback in self._server.new_tracebacks():
            suspects = "".join(f"\n    {call}" for call in self.latest)
            self.faults.setdefault(f"The log has a traceback: {traceback}", f"The last requests:{suspects}")

    def _next(self) -> tuple[int, Random]:
        number = next(self._numbers)
        return number, Random(f"{self._seed} {number}")

    def _plain_call(self, rpc: MethodDescriptor, role: str, protocol: Protocol) -> Call:
        number, rng = self._next()
        sender = self._sender(role, rng)
        bodies = [each.SerializeToString() for each in Messages(rng, self._known, sender, 0).of(rpc)]
        headers = _headers(sender, rng)
        return Call(
            number, rpc, role, protocol, Manner.WHOLE, headers, bodies, _ANSWER_SECONDS, rng, is_plain=True
        )

    def _odd_call(self) -> Call:
        number, rng = self._next()
        (rpc,) = rng.choices(self.rpcs, [1 + _count_fields(each) for each in self.rpcs])
        (role,) = rng.choices(ROLES, [1 if (rpc.full_name, each) in self._shut_out else 20 for each in ROLES])
        (protocol,) = rng.choices(list(Protocol), (4, 2, 1, 1, 4))
        (manner,) = rng.choices(list(_MANNERS), list(_MANNERS.values()))
        sender = self._sender(role, rng)
        messages = Messages(rng, self._known, sender, rng.choice((0, 0.1, 0.3, 0.7))).of(rpc)
        bodies = [body_of(each, protocol, rng, spoilt=rng.random() < 0.15) for each in messages]
        headers, is_usual = dict(_headers(sender, rng)), rng.random() > 0.1
        if not is_usual:
            bodies *= rng.choice((0, 1, 1, 1, 2))
            headers.update([odd_header(rng, protocol)])
        must_answer = is_usual and not rpc.server_streaming
        patience = _ANSWER_SECONDS if must_answer else _STREAM_SECONDS
        return Call(number, rpc, role, protocol, manner, list(headers.items()), bodies, patience, rng)

    def _sender(self, role: str, rng: Random) -> Sender:
        if role == Role.PLAYER:
            return rng.choice(self._known.players)
        return Sender(self._server.tokens.get(role, ""))

    async def _send(self, wire: Wire, call: Call) -> None:
        self.latest.append(call)
        reply = Reply("unavailable")
        with suppress(OSError):
            reply = await wire.send(call)
        self._count(call, reply)
        self.read_log()
        if reply.reason == "SERVER_FAULT":
            self.faults.setdefault(f"{call.rpc.name} gave SERVER_FAULT.", f"It was {call}")
        is_unanswered = reply is SILENCE and call.patience == _ANSWER_SECONDS
        if is_unanswered:
            self.faults.setdefault(
                f"{call.rpc.name} gave no answer in {_ANSWER_SECONDS} s.", f"It was {call}"
            )
        if (is_unanswered or reply.reason == "unavailable") and not await self._server.answers():
            raise StoppedAnswering

    def _count(self, call: Call, reply: Reply) -> None:
        self.reasons[call.rpc.full_name][reply.reason] += 1
        self.accepted[call.protocol] += reply.reason == "OK"
        if reply.reason.isupper() and reply.reason not in _NOT_REACHED:
            self._reached.add((call.rpc.full_name, call.protocol))
        if reply.reason in _SHUT_OUT:
            self._shut_out.add((call.rpc.full_name, call.role))
        for response in reply.responses[:2]:
            self._known.note_all(message_factory.GetMessageClass(call.rpc.output_type).FromString(response))


def _headers(sender: Sender, rng: Random) -> list[tuple[str, str]]:
    """As if through a proxy, from one of many addresses."""
    token = [("authorization", f"Bearer {sender.token}")] if sender.token else []
    return [*token, ("x-forwarded-for", f"192.0.2.{rng.randrange(256)}")]


@functools.cache
def _count_fields(rpc: MethodDescriptor) -> int:
    """Of the request and of the messages in it. An RPC with more has more to try."""
    return sum(len(each.message_type.fields) if each.message_type else 1 for each in rpc.input_type.fields)
