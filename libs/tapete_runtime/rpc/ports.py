"""The ports that a process listens on, and its hold on the data folder."""

import fcntl
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import grpc
import structlog

from tapete_rpc.channels import SMALL_MESSAGES
from tapete_runtime.config.errors import SetupError
from tapete_runtime.config.settings import Settings
from tapete_runtime.limits import unused
from tapete_runtime.rpc.metrics_server import MetricsServer
from tapete_runtime.rpc.service_client import server_tls

Bound = TypeVar("Bound")

LARGEST_REQUEST = 1024 * 1024
METRICS_OFFSET = 200
HANDSHAKE_SECONDS = 5.0
"""Short, because gRPC cannot make a silent connection give way to a new one."""
CONNECTION_SECONDS = 60.0
"""A caller looks its service's name up again only when a connection ends. So after this long it is asked to make
its new calls on a new one. The calls under way go on for as long as they like."""
_SPARE_FILES = 200
_EVERY_ADDRESS = ("0.0.0.0", "::")
_OPTIONS = (
    *SMALL_MESSAGES,
    ("grpc.so_reuseport", 0),  # or a second server would share the port in silence
    ("grpc.max_receive_message_length", LARGEST_REQUEST),
    # Between these two numbers of calls not yet taken, gRPC cancels a growing share of new ones.
    ("grpc.server.max_pending_requests", 1000),
    ("grpc.server.max_pending_requests_hard_limit", 3000),
    ("grpc.keepalive_time_ms", 20_000),
    ("grpc.keepalive_timeout_ms", 10_000),
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.min_ping_interval_without_data_ms", 1000),
    ("grpc.http2.max_pings_without_data", 0),
)
_log = structlog.get_logger()


def host_and_port(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def bind_grpc(
    settings: Settings, port: int, interceptor: grpc.aio.ServerInterceptor
) -> tuple[grpc.aio.Server, int]:
    files, unused_ms = unused.most_files(), round(unused.UNUSED_SECONDS * 1000)
    limits = (
        ("grpc.max_allowed_incoming_connections", max(files - _SPARE_FILES, files // 2)),
        ("grpc.server_handshake_timeout_ms", round(HANDSHAKE_SECONDS * 1000)),
        ("grpc.http2.settings_timeout", unused_ms),
        # No max_connection_idle_ms: it would close used connections too, and grpcio prints each such closing.
    )
    may_have_replicas = bool(settings.database_url)
    age = [("grpc.max_connection_age_ms", round(CONNECTION_SECONDS * 1000))] * may_have_replicas
    server, address, tls = (
        grpc.aio.server(interceptors=[interceptor], options=(*_OPTIONS, *limits, *age)),
        host_and_port(settings.host, port),
        server_tls(settings.tls),
    )
    try:
        return server, server.add_secure_port(address, tls) if tls else server.add_insecure_port(address)
    except RuntimeError:
        cause = "Another program has the port" + (
            ", or the TLS key does not fit its certificate" if tls else ""
        )
        raise SetupError(f"Cannot listen on {address}. {cause}; choose another with --port.") from None


def loopback_host(settings: Settings) -> str:
    """Where this process reaches itself."""
    return "127.0.0.1" if settings.host in _EVERY_ADDRESS else settings.host


def advertised_host(settings: Settings) -> str:
    if settings.advertise or settings.host not in _EVERY_ADDRESS:
        return settings.advertise or settings.host
    try:
        return socket.gethostbyname(socket.gethostname())
    except OSError:
        raise SetupError("This machine's name has no address. Set TAPETE_ADVERTISE.") from None


def bind_beside(setting: str, chosen: int | None, usual: int, bind: Callable[[int], Bound]) -> Bound:
    """Bind a port that goes with the gRPC one. A chosen port must be free; the usual one gives way to any."""
    try:
        return bind(usual if chosen is None else chosen)
    except (OSError, OverflowError) as error:
        if chosen is not None:
            raise SetupError(f"The setting {setting} is wrong: cannot listen on {chosen}: {error}.") from None
    _log.warning("the usual port is taken, so another is used", setting=setting, port=usual)
    return bind(0)


@contextmanager
def serving_metrics(settings: Settings, grpc_port: int) -> Iterator[int]:
    """Gives the port."""
    server = bind_beside(
        "metrics_port",
        settings.metrics_port,
        grpc_port + METRICS_OFFSET if settings.port != 0 else 0,
        lambda port: MetricsServer(settings.host, port),
    )
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield server.server_port
    finally:
        server.shutdown()
        server.server_close()


@contextmanager
def holding_folder(folder: Path) -> Iterator[None]:
    """SQLite stores have one server. The system frees the lock if the process is killed."""
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        lock = (folder / "lock").open("w")
    except OSError as error:
        raise SetupError(f"Cannot use {folder} as the data folder: {error.strerror}.") from None
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise SetupError(
                f"Another Tapete is using {folder}. Stop it, or choose another --data."
            ) from None
        yield
