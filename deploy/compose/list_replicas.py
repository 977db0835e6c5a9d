"""Tells the gateway where each replica is, from DNS, so that it needs no Docker socket.

Given only a service's name, Traefik would keep one HTTP/2 connection to one replica, and send every call down it.
"""

import json
import os
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

SERVICES = ("lobby", "table", "wallet", "jackpot")
WEB_OFFSET = 100


def replicas_of(service: str) -> list[tuple[str, int]]:
    """Those that take connections: a container has its name before it listens."""
    listed = (
        each.strip().rpartition(":") for each in os.environ[f"TAPETE_{service.upper()}_ADDRESS"].split(",")
    )
    found = {(address, int(port)) for host, _, port in listed for address in addresses_of(host)}
    return sorted(filter(listens, found))


def addresses_of(host: str) -> list[str]:
    try:
        return socket.gethostbyname_ex(host)[2]
    except OSError:
        return []


def listens(replica: tuple[str, int]) -> bool:
    with socket.socket() as probe:
        probe.settimeout(0.5)
        return probe.connect_ex(replica) == 0


def balancers() -> dict[str, Any]:
    """Traefik's services. One with no replica answers 503, which clients retry."""
    urls = {}
    with ThreadPoolExecutor() as pool:
        for service, replicas in zip(SERVICES, pool.map(replicas_of, SERVICES), strict=True):
            urls[service] = [f"h2c://{host}:{port}" for host, port in replicas]
            urls[f"{service}-web"] = [f"http://{host}:{port + WEB_OFFSET}" for host, port in replicas]
    return {
        name: {"loadBalancer": {"servers": [{"url": url} for url in each]}} for name, each in urls.items()
    }


class Listing(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        body = json.dumps({"http": {"services": balancers()}}).encode()
        self.send_response(200)
        self.end_headers()
        self.wfile.write(body)

    def log_request(self, *_: object) -> None:
        """It is asked every second."""


if __name__ == "__main__":
    host, _, port = sys.argv[1].rpartition(":")
    ThreadingHTTPServer((host, int(port)), Listing).serve_forever()
