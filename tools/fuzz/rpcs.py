"""Every RPC that a server answers, found from the descriptors."""

import importlib
import pkgutil

from google.protobuf.descriptor import MethodDescriptor
from grpc_health.v1 import health_pb2
from grpc_reflection.v1alpha import reflection_pb2

import tapete.v1


def every_rpc() -> list[MethodDescriptor]:
    names = sorted(
        each.name for each in pkgutil.iter_modules(tapete.v1.__path__) if each.name.endswith("_pb2")
    )
    modules = [*(importlib.import_module(f"tapete.v1.{name}") for name in names), health_pb2, reflection_pb2]
    return [
        rpc
        for module in modules
        for service in module.DESCRIPTOR.services_by_name.values()
        for rpc in service.methods
        if rpc.full_name != "grpc.health.v1.Health.List"  # which grpcio does not implement
    ]


def path_of(rpc: MethodDescriptor) -> str:
    return f"/{rpc.containing_service.full_name}/{rpc.name}"
