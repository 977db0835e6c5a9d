"""One connection's feed of serialised `PlayResponse`s."""

from tapete_runtime.rpc.feeds import Feed
from tapete_table import metrics

LONGEST_QUEUE = 512
HEARTBEAT = b""


class Subscriber(Feed):
    def __init__(self, seat: int | None, forwarder: str = "", client_id: str = "", attempt: int = 0) -> None:
        super().__init__(LONGEST_QUEUE)
        self.seat = seat
        self.forwarder = forwarder
        self.client_id = client_id
        self.attempt = attempt
        self.player = ""
        """Whose stream it is."""
        self.structured = False
        """Whether it asked for structured moves."""
        self.is_idle = False

    def was_given_up_for(self, other: "Subscriber") -> bool:
        return bool(self.client_id) and self.client_id == other.client_id and self.attempt < other.attempt

    def push(self, message: bytes) -> None:
        self.is_idle = False
        super().push(message)

    def cut_off(self) -> None:
        metrics.CUT_OFF.inc()
        super().cut_off()
