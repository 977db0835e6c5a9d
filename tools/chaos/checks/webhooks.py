"""Receiving a webhook, and holding what came to the feed."""

import base64
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

import standardwebhooks
from google.protobuf.json_format import ParseDict, ParseError

from chaos.waiting import comes_true
from tapete.v1.records_pb2 import FeedEntry
from tapete_client import Client
from testkit.hosts import Host


class WebhookCheck:
    def __init__(self) -> None:
        self.secret = f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"
        self.may_skip = 0
        """The entries that the feed can have had before the webhook was set."""
        self._posts: list[tuple[str, FeedEntry]] = []
        self._refused: list[str] = []

    @contextmanager
    def receiving(self, host: Host) -> Iterator[dict[str, Any]]:
        """Gives the settings that send the feed here."""
        with _Receiver(host, self) as receiver:
            threading.Thread(target=receiver.serve_forever, args=[0.05], daemon=True).start()
            try:
                url = f"http://{host.ip}:{receiver.server_port}/"
                yield {"webhooks": {"chaos": {"url": url, "secret": self.secret}}}
            finally:
                receiver.shutdown()

    def take(self, headers: dict[str, str], body: bytes) -> None:
        try:
            message = standardwebhooks.Webhook(self.secret).verify(body, headers)
            self._posts.append((headers["webhook-id"], ParseDict(message["data"], FeedEntry())))
        except (standardwebhooks.WebhookVerificationError, ParseError) as error:
            self._refused.append(f"A webhook's request was not valid: {error}")

    @property
    def posts(self) -> int:
        return len(self._posts)

    async def problems(self, operator: Client, patience: float) -> list[str]:
        feed = await read_feed(operator)

        async def has_caught_up() -> bool:
            return max((entry.position for _, entry in self._posts), default=0) >= len(feed)

        await comes_true(has_caught_up, patience)
        return list(self.differences(feed))

    def differences(self, feed: list[FeedEntry]) -> Iterator[str]:
        """An entry may come again, but never before the one that it follows."""
        yield from self._refused
        ids: dict[int, str] = {}
        highest = min(self.may_skip, self._posts[0][1].position - 1) if self._posts else 0
        for message_id, entry in self._posts:
            position = entry.position
            if position > highest + 1:
                yield f"The webhook was sent entry {position} straight after {highest}."
            if feed[position - 1 : position] != [entry]:
                yield f"The webhook was sent an entry {position} that is not the feed's."
            if ids.setdefault(position, message_id) != message_id:
                yield f"The webhook was sent entry {position} under two ids."
            highest = max(highest, position)
        if len(set(ids.values())) < len(ids):
            yield "The webhook was sent two entries under one id."
        if highest < len(feed):
            yield f"The webhook was never sent the feed's last {len(feed) - highest} entries."


async def read_feed(operator: Client) -> list[FeedEntry]:
    feed: list[FeedEntry] = []
    while entries := await operator.read_feed(len(feed)):
        feed += entries
    return feed


class _Receiver(ThreadingHTTPServer):
    def __init__(self, host: Host, check: WebhookCheck) -> None:
        super().__init__((host.ip, 0), _Handler)
        self.check = check

    def handle_error(self, *_: object) -> None:
        """Senders are killed in mid-request. Whatever else goes wrong shows as an entry that never came."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: _Receiver

    def do_POST(self) -> None:
        length = int(self.headers["content-length"])
        if len(body := self.rfile.read(length)) == length:
            self.server.check.take(dict(self.headers), body)
            self.send_response(204)
            self.end_headers()

    def log_message(self, *_: object) -> None:
        pass
