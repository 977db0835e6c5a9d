"""`client.settings`."""

from tapete.v1 import operations_pb2 as pb
from tapete.v1.operations_pb2_grpc import OperationsServiceStub
from tapete_client.connection import Connection
from tapete_rpc.addresses import routed

_OWNERS = ("lobby", "wallet")


class LiveSettings:
    """The settings that can be changed without a restart."""

    def __init__(self, connection: Connection) -> None:
        self._call = connection.call
        self._stubs = {service: OperationsServiceStub(connection.channel(service)) for service in _OWNERS}

    async def all(self) -> list[pb.LiveSetting]:
        return [setting for service in _OWNERS for setting in await self._of(service)]

    async def change(self, name: str, value: str | None, why: str) -> pb.LiveSetting:
        """`value` is written as in a variable. None goes back to what the replicas were started with."""
        service = "lobby" if any(each.name == name for each in await self._of("lobby")) else "wallet"
        request = pb.ChangeSettingRequest(service=service, name=name, value=value, why=why)
        return (
            await self._call(self._stubs[service].ChangeSetting, request, headers=routed(service))
        ).setting

    async def _of(self, service: str) -> list[pb.LiveSetting]:
        request = pb.ListSettingsRequest(service=service)
        return list(
            (await self._call(self._stubs[service].ListSettings, request, headers=routed(service))).settings
        )
