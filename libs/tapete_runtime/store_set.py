"""The four stores as one set: refusing to start if one is lost or foreign, and making only those that never were.

Each store has a random id, and notes the ids of the others once they all exist. So a store that another remembers
has been lost, and one that none remembers belongs to a first start that broke off.
"""

import secrets
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field

import sqlalchemy as sa

from tapete_runtime.config.errors import SetupError
from tapete_runtime.config.settings import SERVICES, Settings
from tapete_runtime.db.database import Database
from tapete_runtime.db.failures import Cause, StoreFailure
from tapete_runtime.db.migrate import check_schema, migrate, stored_revision
from tapete_runtime.db.schema import known_stores, oldest_reader
from tapete_runtime.service import Service

_RESTORE = "Put it back, or restore a backup with `tapete admin restore`. Nothing was changed."
_KNOWN = sa.select(known_stores)


@dataclass
class _Found:
    """What a store says of itself."""

    revision: int = 0
    """0 if it is missing or empty."""
    id: str = ""
    others: dict[str, str] = field(default_factory=dict)
    is_used: bool = False


async def have_been_used(settings: Settings, services: Sequence[Service]) -> bool:
    async with _opened(settings) as stores:
        return any(each.is_used for each in (await _survey(stores, services)).values())


async def prepare_stores(
    settings: Settings, services: Sequence[Service], *, may_migrate: bool
) -> dict[str, int]:
    """Check these services' stores, and migrate them if allowed. Gives the revision at which each was found."""
    async with _opened(settings) as stores:
        found = await _survey(stores, services)
        for service in services:
            _refuse_if_lost(stores[service.name], found)
        for service in services:
            await (migrate if may_migrate else check_schema)(stores[service.name], service.migrations)
        if may_migrate:
            await _introduce([stores[service.name] for service in services], found)
    return {service.name: found[service.name].revision for service in services}


@asynccontextmanager
async def _opened(settings: Settings) -> AsyncIterator[dict[str, Database]]:
    async with AsyncExitStack() as stack:
        stores = {name: Database(settings, name) for name in SERVICES}
        for db in stores.values():
            stack.push_async_callback(db.close)
        yield stores


async def _survey(stores: Mapping[str, Database], services: Sequence[Service]) -> dict[str, _Found]:
    own, found = {service.name: service for service in services}, {}
    for name in sorted(stores, key=lambda name: name not in own):
        try:
            found[name] = await _look_at(stores[name], own.get(name))
        except (StoreFailure, sa.exc.ProgrammingError) as error:
            if name not in own:  # another service's trouble, or a schema that this user may not read
                continue
            if isinstance(error, StoreFailure) and error.cause in (Cause.CORRUPT, Cause.MISSING):
                raise SetupError(
                    f"The {name} database, {stores[name].place}, {error.cause} ({error.detail}). {_RESTORE}"
                ) from None
            raise
    return found


async def _look_at(db: Database, own: Service | None) -> _Found:
    # To open a missing file would make it, and to open an empty one would delete its write-ahead log.
    if not (db.is_postgres or (db.file.exists() and db.file.stat().st_size)):
        return _Found()
    found = _Found(await stored_revision(db))
    async with db.read() as connection:
        if own and not db.is_postgres:
            ((verdict,), *_) = await connection.sql("PRAGMA quick_check(1)")
            if verdict != "ok":
                raise StoreFailure(db.service, Cause.CORRUPT, verdict.splitlines()[-1])
        if found.revision > 1:
            rows = await connection.rows(_KNOWN)
            found.id = next((row.id for row in rows if row.is_own), "")
            found.others = {row.service: row.id for row in rows if not row.is_own}
            found.is_used = bool(await connection.value(sa.select(oldest_reader.c.checks)))
        if found.revision and own and own.sign_of_use and not found.is_used:
            table = sa.Table(own.sign_of_use, sa.MetaData())
            found.is_used = bool(await connection.rows(sa.select(sa.true()).select_from(table).limit(1)))
    return found


def _refuse_if_lost(db: Database, found: Mapping[str, _Found]) -> None:
    own = found[db.service]
    remembered = [each.others[db.service] for each in found.values() if db.service in each.others]
    # Release 0.1.0 noted no ids, but it had all four stores before anyone could use one.
    if not own.revision and (
        remembered or any(each.revision == 1 and each.is_used for each in found.values())
    ):
        raise SetupError(
            f"The {db.service} database, {db.place}, is missing or empty, and the others are not. {_RESTORE}"
        )
    if remembered.count(own.id) * 2 < len(
        remembered
    ):  # a foreign store disowns all the rest, and is outvoted
        raise SetupError(
            f"The {db.service} database, {db.place}, is not the one that the others were used with. {_RESTORE}"
        )


async def _introduce(stores: Sequence[Database], found: Mapping[str, _Found]) -> None:
    """Every store has its id before any other notes it, so this can break off anywhere."""
    ids = {name: each.id for name, each in found.items() if each.id}
    for db in stores:
        if db.service not in ids:
            ids[db.service] = (await _note(db, {db.service: secrets.token_hex(16)}))[db.service]
    for db in stores:
        if ids.keys() - found[db.service].others.keys() - {db.service}:
            await _note(db, ids)


async def _note(db: Database, ids: Mapping[str, str]) -> dict[str, str]:
    """Add those that it lacks. Gives all that it has then."""
    async with db.write() as connection:
        known = {row.service: row.id for row in await connection.rows(_KNOWN)}
        new = [
            {"service": name, "id": ids[name], "is_own": name == db.service}
            for name in ids.keys() - known.keys()
        ]
        await connection.insert(known_stores, new)
    return {**ids, **known}
