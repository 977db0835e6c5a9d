"""Filling in a request from its descriptor."""

from random import Random
from typing import Any

from google.protobuf import message_factory
from google.protobuf.descriptor import FieldDescriptor, MethodDescriptor
from google.protobuf.message import Message

from fuzz.known import WITH_TOURNAMENTS, Known, Sender, kind_of
from fuzz.odd_values import forged_page_token, odd_length, odd_number, odd_text
from tapete.v1.lobby_pb2 import JoinRequest
from tapete.v1.table_pb2 import AbortRequest, OpenRequest
from tapete.v1.tournaments_pb2 import TOURNAMENT_KIND_ARENA, TOURNAMENT_KIND_KNOCKOUT, TournamentTerms
from tapete.v1.wallet_pb2 import RecordTournamentRequest
from tapete_log.tournaments import steps
from tapete_rules import GAMES
from tapete_runtime.clock import now_ms
from tapete_runtime.config.settings import SERVICES

_OPTIONS = sorted({option.name for game in GAMES.values() for option in game.options})
_USUAL: dict[str, tuple[Any, ...]] = {
    "game": tuple(GAMES),
    "service": tuple(SERVICES),
    "text": ("Hello",),
    "why": ("a test",),
    "stake": (0, 0, 100, 500),
    "amount": (1, 100, -100),
    "number": (1, 1, 2, 3),
    "clock_percent": (10, 100),
    "ready_ms": (100, 1000),
    "rake": (0,),
    "jackpot_share": (0,),
    "prizes": (10_000, 10_000, 5000),
    "most_entrants": (2, 4, 8),
    "every_seconds": (0, 60, 60),
    "steps": (
        steps.Entered(at=1, player="nobody", partner="", hold="none").model_dump_json(),
        steps.CalledOff(at=1, by="fuzz", why="a test").model_dump_json(),
    ),
}
_NEEDED = {
    *_USUAL,
    "table_id",
    "ticket_id",
    "tournament_id",
    "schedule_id",
    "hold_id",
    "player_id",
    "key",
    "device_secret",
    "display_name",
    "old_code",
}
"""Without these most requests are refused at once."""
_BATCHES = (100, 101, 200, 201, 1000, 1001, 5000)
_MOST_FIELDS = 6000


class Messages:
    """Makes the messages of one call. `oddness` is the chance that a field has a value that no app would send."""

    def __init__(self, rng: Random, known: Known, sender: Sender, oddness: float) -> None:
        self._rng = rng
        self._known = known
        self._sender = sender
        self._oddness = oddness
        self._fullness = rng.choice((0.05, 0.3, 0.8))
        self._fields_left = _MOST_FIELDS
        self._bytes_left = 2**21
        self._is_new = False
        """Whether the request names something that it is to make."""

    def of(self, rpc: MethodDescriptor) -> list[Message]:
        """A stream of requests mostly opens with its first field, and goes on with the others."""
        kind = message_factory.GetMessageClass(rpc.input_type)
        self._is_new = rpc.name == "CreateTournament"
        messages = [kind() for _ in range(self._rng.randint(1, 8) if rpc.client_streaming else 1)]
        for number, message in enumerate(messages):
            if rpc.client_streaming and not self._is_odd():
                first, *others = rpc.input_type.fields
                self._set(message, self._rng.choice(others) if number else first)
            else:
                self._fill(message)
            if isinstance(message, OpenRequest | AbortRequest):
                _keep_to_the_lobbys_word(message, self._rng)
            if isinstance(message, RecordTournamentRequest) and message.tournament_id:
                message.tournament_id += (
                    "_"  # the lobby is trusted, too, to tell a real tournament's steps truly
                )
        return messages

    def _is_odd(self) -> bool:
        return self._rng.random() < self._oddness

    def _fill(self, message: Message) -> None:
        fields: list[Any] = list(message.DESCRIPTOR.fields)
        for field in self._rng.sample(fields, len(fields)):  # so that any member of a oneof can be the last
            is_needed = field.name in _NEEDED or field.name == "move" or field.is_repeated
            is_needed |= bool(field.message_type and not field.containing_oneof)
            is_needed |= field.full_name == "tapete.v1.Schedule.id"
            is_needed &= not (field.name == "tournament_id" and isinstance(message, JoinRequest))
            if self._rng.random() < (0.9 if is_needed else self._fullness) and self._fields_left > 0:
                self._set(message, field)

    def _fill_terms(self, terms: TournamentTerms) -> None:
        """Sound ones, with a field or two changed. Drawn field by field, they would hardly ever be accepted."""
        rng = self._rng
        terms.game, terms.entry = rng.choice(WITH_TOURNAMENTS), rng.choice((0, 100))
        if rng.random() < 0.5:
            terms.kind, terms.most_entrants = TOURNAMENT_KIND_KNOCKOUT, 4
        else:
            terms.kind, terms.starts_ms, terms.seconds = TOURNAMENT_KIND_ARENA, now_ms(), 30
        for field in rng.sample(list(terms.DESCRIPTOR.fields), rng.randint(0, 2)):
            self._set(terms, field)

    def _set(self, message: Message, field: Any) -> None:
        self._fields_left -= 1
        held = getattr(message, field.name)
        if field.is_repeated:
            is_batch = self._is_odd() and self._rng.random() < 0.3
            for _ in range(self._rng.choice(_BATCHES) if is_batch else self._rng.randint(0, 4)):
                if self._fields_left > 0:
                    self._add(held, field)
        elif field.message_type:
            held.SetInParent()
            (self._fill_terms if isinstance(held, TournamentTerms) else self._fill)(held)
        else:
            setattr(message, field.name, self._value(field))

    def _add(self, held: Any, field: Any) -> None:
        self._fields_left -= 1
        if not field.message_type:
            held.append(self._value(field))
        elif field.message_type.GetOptions().map_entry:
            key = self._rng.choice(_OPTIONS if field.name == "options" else _USUAL["game"])
            value = self._value(field.message_type.fields_by_name["value"])
            held[self._odd_text(key) if self._is_odd() else key] = value
        else:
            self._fill(held.add())

    def _value(self, field: Any) -> Any:
        rng, is_odd = self._rng, self._is_odd()
        match field.type:
            case FieldDescriptor.TYPE_STRING:
                if is_odd and field.name == "page_token" and rng.random() < 0.7:
                    return forged_page_token(rng)
                usual = self._usual_text(field.name)
                return self._odd_text(usual) if is_odd else usual
            case FieldDescriptor.TYPE_BYTES:
                return rng.randbytes(self._afford(odd_length(rng)) if is_odd else 32)
            case FieldDescriptor.TYPE_BOOL:
                return rng.random() < 0.5
            case FieldDescriptor.TYPE_ENUM if not is_odd:
                return rng.choice(field.enum_type.values).number
            case _ if is_odd:
                return odd_number(rng, 64 if field.cpp_type == FieldDescriptor.CPPTYPE_INT64 else 32)
            case _ if field.name == "starts_ms":
                return now_ms() + rng.randrange(3000)
            case _:
                return rng.choice(_USUAL.get(field.name, (0, 1, 1, 2, 2, 3, 4)))

    def _usual_text(self, name: str) -> str:
        rng, table = self._rng, self._sender.table
        kind = "move" if name == "move" else kind_of(name)
        own = {"player": self._sender.player_id, "tournament": self._sender.tournament_id}
        if table:
            own |= {"table": table.id, "move": rng.choice(list(table.latest.legal_moves) or [""])}
        if name in _USUAL:
            return str(rng.choice(_USUAL[name]))
        if kind and own.get(kind) and rng.random() < 0.7:
            return own[kind]
        if kind and rng.random() < (0.2 if self._is_new else 0.8):
            return self._known.pick(kind, rng)
        return (
            f"{rng.choice((rng.getrandbits(64), rng.randrange(4))):016x}"  # new, or one that was used before
        )

    def _odd_text(self, usual: str) -> str:
        text = odd_text(self._rng, usual)
        return text[: self._afford(len(text))]

    def _afford(self, length: int) -> int:
        """So that a batch of huge items stays near the size of one."""
        length = min(length, max(self._bytes_left, 70))
        self._bytes_left -= length
        return length


def _keep_to_the_lobbys_word(request: OpenRequest | AbortRequest, rng: Random) -> None:
    """The lobby is trusted to hold a plan's stakes, and to number each player's matches.

    If it has not, the wallet and the jackpot service rightly log an alarm. So no plan has a stake or a real player.
    """
    for plan in request.plans:
        plan.stake = min(plan.stake, 0)
        for seat in plan.seats:
            seat.player_id += f"{rng.getrandbits(64):x}" if seat.player_id else ""
            seat.match_number = seat.match_number or 1
