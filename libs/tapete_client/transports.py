"""A channel to each service: by gRPC for `host:port`, and by the socket for a `ws://` or `wss://` address."""

import ssl
from collections.abc import Mapping
from typing import Any, TypeAlias, cast

import grpc

from tapete_rpc.channels import open_channel

Tls: TypeAlias = bool | grpc.ChannelCredentials | ssl.SSLContext
"""True trusts the public authorities. To trust your own, give gRPC credentials, or for the socket an SSL context."""


def open_channels(addresses: Mapping[str, str], tls: Tls, server_name: str) -> dict[str, grpc.aio.Channel]:
    """Services at one address share a gRPC channel. Each has a socket of its own, since a gateway routes it whole."""
    shared = {
        # A seat whose table has moved asks the replica that told it so. The next in a round may have vanished.
        address: _by_grpc(address, tls, server_name, sticky=address == addresses["table"])
        for address in set(addresses.values())
        if not address.startswith(("ws://", "wss://"))
    }
    return {
        service: shared.get(address) or _by_socket(service, address, tls, server_name)
        for service, address in addresses.items()
    }


def _by_grpc(address: str, tls: Tls, server_name: str, *, sticky: bool) -> grpc.aio.Channel:
    if isinstance(tls, ssl.SSLContext):
        raise ValueError(
            f"An SSL context is for a wss:// address. For {address}, `tls` takes gRPC's credentials."
        )
    credentials = grpc.ssl_channel_credentials() if tls is True else tls or None
    return open_channel(address, credentials, server_name=server_name, sticky=sticky)


def _by_socket(service: str, address: str, tls: Tls, server_name: str) -> grpc.aio.Channel:
    from tapete_rpc.socket_channel import (
        SocketChannel,
    )  # most commands never need it, and it takes time to load
    from tapete_rpc.socket_client import socket_path

    if isinstance(tls, grpc.ChannelCredentials):
        raise ValueError(
            f"gRPC's credentials are for a `host:port`. For {address}, `tls` takes an SSL context."
        )
    if tls and address.startswith("ws://"):
        raise ValueError(f"{address} has no TLS. Write it with wss://.")
    options: dict[str, Any] = {"ssl": tls} if isinstance(tls, ssl.SSLContext) else {}
    if server_name and address.startswith("wss://"):
        options["server_hostname"] = server_name
    path = socket_path(f"tapete.v1.{service.capitalize()}Service")
    urls = [each.strip().rstrip("/") + path for each in address.split(",")]
    return cast("grpc.aio.Channel", SocketChannel(urls, **options))
