"""Answering the pings of one `Play` stream."""

import time

from tapete_runtime.limits.metering import MESSAGE_IN, MESSAGE_OUT
from tapete_runtime.rpc.access import Caller
from tapete_runtime.rpc.feeds import Feed
from tapete_table.streams.subscriber import HEARTBEAT

_FREE_EVERY_SECONDS = 1


class Pings:
    """The answer waits for no commit. One ping a second is free, and more cost what any message does."""

    def __init__(self, feed: Feed, caller: Caller) -> None:
        self._feed = feed
        self._caller = caller
        self._free_at = 0.0

    def answer(self) -> None:
        self._feed.push(HEARTBEAT)
        if (now := time.monotonic()) >= self._free_at:
            self._free_at = now + _FREE_EVERY_SECONDS
            self._caller.charge(-MESSAGE_IN - MESSAGE_OUT)
