"""Collecting the events of the step that is being taken."""

from collections.abc import Collection

from google.protobuf.message import Message

from tapete_rules.core.steps import Event


class Events(list[Event]):
    """What has happened so far in this step. A match shares it with its parts, and empties it for each step."""

    def tell(self, message: Message) -> None:
        self.append(Event(message))

    def tell_only(self, seats: Collection[int], message: Message, otherwise: Message | None = None) -> None:
        """Tell these seats a secret. Everyone else is told `otherwise`, if it is given."""
        self.append(Event(message, seats, otherwise))
