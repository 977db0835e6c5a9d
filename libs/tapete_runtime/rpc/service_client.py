"""Calling the other services."""

import time
from typing import Any, TypeVar

import grpc

from tapete_rpc.channels import bearer, open_channel
from tapete_rpc.errors import TapeteError
from tapete_runtime.auth.tokens import Role, Tokens
from tapete_runtime.config.pem_files import read_pem
from tapete_runtime.config.settings import Settings, Tls
from tapete_runtime.limits.metering import SERVICE_CALL, charge_running

Request = TypeVar("Request")
Response = TypeVar("Response")

_TOKEN_SECONDS = 600
_TOKEN_RENEWAL_SECONDS = 5  # a revoked key is out of use this soon


class ServiceClient:
    def __init__(self, settings: Settings, tokens: Tokens, addresses: dict[str, str]) -> None:
        self._tls = settings.tls
        self._tokens = tokens
        self._addresses = addresses
        self._channels: dict[str, grpc.aio.Channel] = {}
        self._token, self._renew_at = "", 0.0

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
            return await method(request, metadata=self.metadata(), timeout=timeout)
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

    def metadata(self) -> Any:
        """The header with a service's token."""
        if time.time() >= self._renew_at:  # by the clock that it expires by, which can be stepped
            self._token = self._tokens.issue(Role.SERVICE, "service", _TOKEN_SECONDS)
            self._renew_at = time.time() + _TOKEN_RENEWAL_SECONDS
        return bearer(self._token)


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
