"""The witness's HTTP server. Put a proxy in front of it for TLS."""

import socket
import sys
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from tapete_witness.witness import Answer, Witness

LARGEST_REQUEST = 100_000
_MOST_CONNECTIONS = 64
_NOT_FOUND = Answer(
    HTTPStatus.NOT_FOUND, "A witness has POST /add-checkpoint, GET /checkpoint and GET /key.\n"
)


class WitnessServer(ThreadingHTTPServer):
    def __init__(self, witness: Witness, host: str, port: int) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        self.witness = witness
        super().__init__((host, port), _Handler)
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self.server_port}"

    def verify_request(self, request: Any, client_address: Any) -> bool:
        return threading.active_count() <= _MOST_CONNECTIONS

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A caller that hangs up is no news."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: WitnessServer
    protocol_version = "HTTP/1.1"
    timeout = 10

    def do_GET(self) -> None:
        witness = self.server.witness
        if self.path == "/key":
            self._send(Answer(HTTPStatus.OK, f"{witness.key}\n"))
        else:
            self._send(Answer(HTTPStatus.OK, witness.latest()) if self.path == "/checkpoint" else _NOT_FOUND)

    def do_POST(self) -> None:
        length = self.headers.get("content-length", "")
        if not (length.isdecimal() and len(length) < 20 and int(length) <= LARGEST_REQUEST):
            self.close_connection = True
            sentence = f"A request needs a Content-Length of up to {LARGEST_REQUEST:,} bytes.\n"
            return self._send(Answer(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, sentence))
        body = self.rfile.read(int(length))
        return self._send(
            self.server.witness.add_checkpoint(body) if self.path == "/add-checkpoint" else _NOT_FOUND
        )

    def log_message(self, format: str, *args: Any) -> None:
        """A busy log calls every few seconds."""

    def _send(self, answer: Answer) -> None:
        body = answer.text.encode()
        self.send_response(answer.status)
        self.send_header("content-type", answer.content_type)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
