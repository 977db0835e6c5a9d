"""Naming the cause of a store's failure."""

from enum import StrEnum

from grpc import StatusCode
from sqlalchemy import exc

from tapete_rpc.errors import TapeteError

DATABASE_DOWN = "DATABASE_UNAVAILABLE"


class Cause(StrEnum):
    """Each ends a sentence that begins with the store."""

    UNREACHABLE = "cannot be reached"
    BUSY = "is locked or too busy"
    DISK_FULL = "cannot be written, because its disk is full"
    DISK_ERROR = "cannot be read or written, because its disk has failed or a quota is used up"
    READ_ONLY = "is read-only"
    CORRUPT = "is corrupt"
    MISSING = "is missing, in whole or in part"


_BY_SQLITE_CODE = {
    "BUSY": Cause.BUSY,
    "LOCKED": Cause.BUSY,
    "FULL": Cause.DISK_FULL,
    "IOERR": Cause.DISK_ERROR,
    "READONLY": Cause.READ_ONLY,
    "CORRUPT": Cause.CORRUPT,
    "NOTADB": Cause.CORRUPT,
}
_BY_SQLSTATE = {
    "40P01": Cause.BUSY,
    "53100": Cause.DISK_FULL,
    "58030": Cause.DISK_ERROR,
    "25006": Cause.READ_ONLY,
    "XX001": Cause.CORRUPT,
    "XX002": Cause.CORRUPT,
    "3F000": Cause.MISSING,
    "42P01": Cause.MISSING,
}


class StoreFailure(TapeteError):
    """A passing error. `detail` is the driver's own words, which are for the log and not for clients."""

    def __init__(self, service: str, cause: Cause, detail: str) -> None:
        super().__init__(
            StatusCode.UNAVAILABLE,
            DATABASE_DOWN,
            f"The {service} database {cause}.",
            retry_after=0.25,
            metadata={"cause": cause.name.lower()},
        )
        self.cause = cause
        self.detail = detail


def failure_of(service: str, error: exc.DBAPIError | exc.TimeoutError) -> StoreFailure | None:
    """None if the statement was at fault, and not the store."""
    original = getattr(error, "orig", error)
    detail = str(original).partition("\n")[0]
    if isinstance(error, exc.TimeoutError):
        return StoreFailure(service, Cause.BUSY, detail)
    sqlite_code = getattr(original, "sqlite_errorname", "_").split("_")[1]
    cause = _BY_SQLITE_CODE.get(sqlite_code) or _BY_SQLSTATE.get(getattr(original, "sqlstate", ""))
    if detail.startswith("no such table"):
        cause = Cause.MISSING
    if cause is None and (isinstance(error, exc.OperationalError) or error.connection_invalidated):
        cause = Cause.UNREACHABLE
    return StoreFailure(service, cause, detail) if cause else None
