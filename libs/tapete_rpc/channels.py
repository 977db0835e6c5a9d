"""Opening a channel to a service, or to several of its replicas."""

import socket
from functools import partial

import grpc

from tapete_rpc.addresses import check_address
from tapete_rpc.renewable_channel import RenewableChannel

PROBLEM_HEADER = "tapete-problem"
"""The trailer in which a health check says why a service is not serving."""
SMALL_MESSAGES = (
    # Probing for a better window costs a ping and its answer beside most moves. A fixed one serves exports too.
    ("grpc.http2.bdp_probe", 0),
    ("grpc.http2.lookahead_bytes", 1024 * 1024),
    ("grpc.enable_channelz", 0),
)
"""For both ends of a connection."""

_OPTIONS = (
    *SMALL_MESSAGES,
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
    ("grpc.dns_min_time_between_resolutions_ms", 1000),
    ("grpc.min_reconnect_backoff_ms", 3000),  # which is really how long one try to connect may take
    ("grpc.dns_ares_query_timeout", 3000),
    ("grpc.http2.max_pings_without_data", 0),
    # Callers retry for themselves, and each channel is a connection of its own.
    ("grpc.enable_retries", 0),
    ("grpc.use_local_subchannel_pool", 1),
)
_ROUND = ("grpc.lb_policy_name", "round_robin")
_STICKY = ("grpc.service_config", '{"loadBalancingConfig": [{"pick_first": {"shuffleAddressList": true}}]}')
# A replica that is frozen, or has vanished, closes nothing: only an unanswered ping takes it out of the round.
_PINGS = (
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.keepalive_timeout_ms", 5000),
    ("grpc.http2.ping_timeout_ms", 5000),
)
_PINGS_BETWEEN_SERVICES = (
    ("grpc.keepalive_time_ms", 2000),  # a server of 0.1.0 would take any more for an attack
    ("grpc.keepalive_timeout_ms", 1500),
    ("grpc.http2.ping_timeout_ms", 1500),
)


def open_channel(
    address: str,
    tls: grpc.ChannelCredentials | None = None,
    *,
    server_name: str = "",
    between_services: bool = False,
    sticky: bool = False,
) -> grpc.aio.Channel:
    """`address` is `host:port`, or several with commas between. Calls go round every address that it resolves to.

    `server_name` is the name to expect in the certificate, where that is not the host. With `sticky`, calls keep to
    one address, chosen at random, until its connection ends.
    """
    check_address(address)
    target = address
    if "," in address:
        replicas = [replica.strip().rpartition(":") for replica in address.split(",")]
        target = "ipv4:" + ",".join(f"{socket.gethostbyname(host)}:{port}" for host, _, port in replicas)
        server_name = server_name or replicas[0][0]
    options = (
        *_OPTIONS,
        _STICKY if sticky else _ROUND,
        *(_PINGS_BETWEEN_SERVICES if between_services else _PINGS),
    )
    named = (("grpc.ssl_target_name_override", server_name),) if server_name else ()
    return RenewableChannel(
        partial(grpc.aio.secure_channel, target, tls, (*options, *named))
        if tls
        else partial(grpc.aio.insecure_channel, target, options)
    )


def bearer(token: str) -> tuple[tuple[str, str], ...]:
    return (("authorization", f"Bearer {token}"),)
