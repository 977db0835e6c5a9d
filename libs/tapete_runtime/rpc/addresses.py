"""Which network address a call comes from."""

import functools
import ipaddress
from collections.abc import Iterable
from typing import Any
from urllib.parse import unquote

from tapete_runtime.rpc.access import Caller

_FORWARDED_FOR = "x-forwarded-for"


def headers_of(lines: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Several lines of `x-forwarded-for` are one list. Of any other header, the last line counts."""
    headers: dict[str, Any] = {}
    for name, value in lines:
        is_continued = name == _FORWARDED_FOR and name in headers
        headers[name] = f"{headers[name]},{value}" if is_continued else value
    return headers


def network_of(caller: Caller, trusted_proxies: int) -> str:
    """Each proxy adds the address that it saw, so those further left are the client's own invention.

    A subscriber has a whole IPv6 /64, which counts as one address.
    """
    forwarded = str(caller.headers.get(_FORWARDED_FOR, "")).rsplit(",", trusted_proxies)
    claimed = forwarded[-trusted_proxies:][0].strip()[:100] if trusted_proxies else ""
    return _network(claimed, unquote(caller.peer()).partition(":")[2].rpartition(":")[0])


@functools.lru_cache(10_000)
def _network(claimed: str, connected: str) -> str:
    for host in (claimed, claimed.rpartition(":")[0], connected):
        try:
            address = ipaddress.ip_address(host.strip("[]"))
        except ValueError:
            continue
        if isinstance(address, ipaddress.IPv4Address):
            return str(address)
        return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
    return "unknown"


def peer_of(host: str, port: int) -> str:
    """A connection's address, as gRPC spells it."""
    return f"ipv6:[{host}]:{port}" if ":" in host else f"ipv4:{host}:{port}"
