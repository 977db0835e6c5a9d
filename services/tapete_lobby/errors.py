"""The lobby's errors that are not about one field."""

from grpc import StatusCode

from tapete_rpc.errors import TapeteError


def refused(reason: str, sentence: str, **metadata: object) -> TapeteError:
    return TapeteError(StatusCode.FAILED_PRECONDITION, reason, sentence, metadata=metadata)


def not_found(reason: str, sentence: str) -> TapeteError:
    return TapeteError(StatusCode.NOT_FOUND, reason, sentence)


def forbidden(reason: str, sentence: str, **metadata: object) -> TapeteError:
    return TapeteError(StatusCode.PERMISSION_DENIED, reason, sentence, metadata=metadata)
