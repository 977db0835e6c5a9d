"""Calls to the web port, as a browser makes them."""

from connectrpc.client import ConnectClient
from connectrpc.compat import google_protobuf_binary_codec, google_protobuf_json_codec
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.protocol import ProtocolType
from google.protobuf import message_factory

PROTOCOLS = {
    "connect-json": (ProtocolType.CONNECT, google_protobuf_json_codec()),
    "connect-binary": (ProtocolType.CONNECT, google_protobuf_binary_codec()),
    "grpc-web": (ProtocolType.GRPC_WEB, google_protobuf_binary_codec()),
}


def web_url(system, path=""):
    return f"http://127.0.0.1:{system.server.web_port}{path}"


class Browser:
    def __init__(self, url, protocol="connect-json", token="", **options):
        kind, codec = PROTOCOLS[protocol]
        self._client = ConnectClient(url, protocol=kind, codec=codec, send_compression=None, **options)
        self.headers = {"authorization": f"Bearer {token}"} if token else {}

    def call(self, request):
        """The method is the one that takes this request. Await a unary one, and iterate over a stream."""
        (method,) = (
            method
            for service in request.DESCRIPTOR.file.services_by_name.values()
            for method in service.methods
            if method.input_type is request.DESCRIPTOR
        )
        info = MethodInfo(
            name=method.name,
            service_name=method.containing_service.full_name,
            input=type(request),
            output=message_factory.GetMessageClass(method.output_type),
            idempotency_level=IdempotencyLevel.UNKNOWN,
            stream_type=StreamType.SERVER_STREAM if method.server_streaming else StreamType.UNARY,
        )
        execute = (
            self._client.execute_server_stream if method.server_streaming else self._client.execute_unary
        )
        return execute(request=request, method=info, headers=self.headers)
