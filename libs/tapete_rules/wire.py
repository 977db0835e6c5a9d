"""Putting any game's view or event into the one message that carries them all."""

from collections.abc import Mapping

from google.protobuf.message import Message

from tapete.games.v1 import common_pb2, games_pb2
from tapete_rules.refusal import Parameter

_VIEW_FIELD = {
    field.message_type.full_name: field.name
    for field in games_pb2.View.DESCRIPTOR.fields
    if field.message_type
}
_EVENT_FIELDS = {
    kind.message_type.full_name: (family.name, kind.name)
    for family in games_pb2.Event.DESCRIPTOR.fields
    if family.message_type
    for kind in family.message_type.fields
    if kind.message_type
}


def put_view(target: games_pb2.View, view: Message) -> None:
    getattr(target, _VIEW_FIELD[view.DESCRIPTOR.full_name]).CopyFrom(view)


def put_event(target: games_pb2.Event, event: Message) -> None:
    family, kind = _EVENT_FIELDS[event.DESCRIPTOR.full_name]
    getattr(getattr(target, family), kind).CopyFrom(event)


def typed(params: Mapping[str, Parameter]) -> dict[str, common_pb2.Param]:
    """A refusal's or score line's parameters, as the protos carry them."""
    return {
        name: common_pb2.Param(text=value) if isinstance(value, str) else common_pb2.Param(number=value)
        for name, value in params.items()
    }
