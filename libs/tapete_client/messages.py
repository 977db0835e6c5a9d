"""Taking a game's own view or event out of the message that carries any game's."""

from functools import lru_cache
from typing import Any

from google.protobuf import descriptor_pool, message_factory
from google.protobuf.any_pb2 import Any as AnyMessage
from google.protobuf.descriptor_pb2 import FileDescriptorSet
from google.protobuf.message import Message

from tapete.games.v1.games_pb2 import Event, View
from tapete.v1.table_pb2 import TableInfo, Update
from tapete_rules.catalogue import PLUG_INS


def view_of(update: Update | View, info: TableInfo | None = None) -> Any:
    """The game's own view message. None if the update has none, or one that is newer than this client.

    A plug-in that is not installed here is read by the descriptors in `info`. Without those its view stays an `Any`.
    One of a replay's `views` can be given in place of an update.
    """
    return _chosen(update if isinstance(update, View) else update.view, info)


def events_of(update: Update, info: TableInfo | None = None) -> list[Any]:
    """The update's events, each read as `view_of` reads a view. Those that cannot be read are left out."""
    events = (_event_in(event, info) for event in update.events)
    return [event for event in events if event is not None and not isinstance(event, AnyMessage)]


@lru_cache(maxsize=64)
def pool_of(descriptors: bytes) -> descriptor_pool.DescriptorPool:
    """The types of `TableInfo.descriptors`. They come from a server, so they are kept apart from this program's."""
    pool = descriptor_pool.DescriptorPool()
    for file in FileDescriptorSet.FromString(descriptors).file:
        pool.Add(file)
    return pool


def _event_in(event: Event, info: TableInfo | None) -> Any:
    family = _chosen(event, info)
    return family if family is None or event.HasField("plug_in") else _chosen(family, info)


def _chosen(message: Message, info: TableInfo | None) -> Any:
    name = message.WhichOneof(message.DESCRIPTOR.oneofs[0].name)
    chosen = getattr(message, name) if name else None
    return _unpacked(chosen, info.descriptors if info else b"") if isinstance(chosen, AnyMessage) else chosen


def _unpacked(packed: AnyMessage, descriptors: bytes) -> Message:
    list(PLUG_INS)  # loading them makes their messages known
    for pool in (descriptor_pool.Default(), pool_of(descriptors)):
        try:
            kind = pool.FindMessageTypeByName(packed.TypeName())
        except KeyError:
            continue
        return message_factory.GetMessageClass(kind).FromString(packed.value)
    return packed
