"""Calling the other services."""

import time
from typing import Any, TypeVar

import grpc
from google.protobuf.message import Message

from tapete_rpc.channels import bearer, open_channel
from tapete_rpc.errors import TapeteError
from tapete_runtime.auth.tokens import Role, Tokens
from tapete_runtime.config.pem_files import read_pem
from tapete_runtime.config.settings import Settings, Tls
from tapete_runtime.limits.metering import SERVICE_CALL, charge_running

Request = TypeVar("Request", bound=Message)
Response = TypeVar("Response")

_TOKEN_SECONDS = 600
_TOKEN_RENEWAL_SECONDS = 5  # a revoked key is out of use this soon
_SAME_TOKEN_SECONDS = 60
"""For this long a renewal gives the same token, since those who check tokens remember each new one."""


class ServiceClient:
    def __init__(self, name: str, settings: Settings, tokens: Tokens, addresses: dict[str, str]) -> None:
        """`name` is that of the service that calls."""
        self._name = name
        self._tls = settings.tls
        self._tokens = tokens
        self._addresses = addresses
        self._channels: dict[str, grpc.aio.Channel] = {}
        self._made: dict[str, tuple[str, float]] = {}
        """For each kind of request, a token and when to renew it."""

    def channel(self, service: str) -> grpc.aio.Channel:
        return self.channel_to(self._addresses[service])

    def channel_to(self, address: str) -> grpc.aio.Channel:
        if address not in self._channels:
            self._channels[address] = open_channel(
                address, client_tls(self._tls), server_name=self._tls.server_name, between_services=True
            )
        return self._channels[address]

    async def forget(self, address: str) -> None:
        """Close the channel to a replica that has gone."""
        if address not in self._addresses.values() and (channel := self._channels.pop(address, None)):
            await channel.close()

    async def call(
        self,
        method: "grpc.aio.UnaryUnaryMultiCallable[Request, Response]",
        request: Request,
        timeout: float = 3,
    ) -> Response:
        """Once, as a service. After a passing TapeteError it may or may not have been done."""
        charge_running(SERVICE_CALL)
        try:
            return await method(request, metadata=self.metadata(request), timeout=timeout)
        except grpc.aio.AioRpcError as failure:
            error = TapeteError.of(failure)
        if (
            error.code is grpc.StatusCode.UNAUTHENTICATED
        ):  # keys are changing, which is no fault of our caller's
            error.code = grpc.StatusCode.UNAVAILABLE
        raise error

    async def close(self) -> None:
        for channel in self._channels.values():
            await channel.close()

    def metadata(self, request: Message) -> Any:
        """The header with this service's token, which is good for such requests alone."""
        kind = request.DESCRIPTOR.name
        token, renew_at = self._made.get(kind, ("", 0))
        if time.time() >= renew_at:  # by the clock that it expires by, which can be stepped
            seconds = _TOKEN_SECONDS - time.time() % _SAME_TOKEN_SECONDS
            token = self._tokens.issue(Role.SERVICE, self._name, seconds, only_for=kind)
            self._made[kind] = token, time.time() + _TOKEN_RENEWAL_SECONDS
        return bearer(token)


def client_tls(tls: Tls) -> grpc.ChannelCredentials | None:
    if not (tls.certificate or tls.authority or tls.server_name):
        return None
    return grpc.ssl_channel_credentials(read_pem("tls.authority", tls.authority) if tls.authority else None)


def server_tls(tls: Tls) -> grpc.ServerCredentials | None:
    if not (tls.certificate and tls.key):
        return None
    return grpc.ssl_server_credentials(
        [(read_pem("tls.key", tls.key), read_pem("tls.certificate", tls.certificate))]
    )
