"""The settings that an operator can change without a restart. A change is kept in its service's store."""

import json
from collections.abc import Awaitable, Callable, Mapping, Sequence

import sqlalchemy as sa

from tapete.v1.operations_pb2 import LiveSetting
from tapete_rpc.errors import invalid
from tapete_runtime.clock import now_ms
from tapete_runtime.config.errors import SetupError
from tapete_runtime.config.settings import Settings
from tapete_runtime.config.sources import with_values
from tapete_runtime.config.values import Section
from tapete_runtime.db.database import Database
from tapete_runtime.db.operator_changes import record_change
from tapete_runtime.db.statements import AnyRow, Connection

LONGEST_VALUE = 300

changed_settings = sa.Table(
    "changed_settings",
    sa.MetaData(),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("value", sa.Text, nullable=False),  # as JSON
    sa.Column("at", sa.BigInteger, nullable=False),
    sa.Column("who", sa.Text, nullable=False),
)
"""Only in the stores of the services that have such settings."""

_ALL = sa.select(changed_settings)
_UNSET = changed_settings.delete().where(changed_settings.c.name == sa.bindparam("unset"))


class LiveSettings:
    def __init__(self, db: Database, started: Settings, names: Sequence[str]) -> None:
        self._db = db
        self._started = started
        self._names = names
        self.with_change: Callable[[Connection, Settings, str, str], Awaitable[None]] | None = None
        """Runs in the write that makes a change. It is given the new settings, who makes it, and why."""
        self.after_change: Callable[[], Awaitable[None]] | None = None
        """Runs after each call to `change`, so that a repeat makes up for a crash."""

    async def changes(self, connection: Connection) -> dict[str, str]:
        return _values(await self._stored(connection))

    def applied(self, changes: Mapping[str, str]) -> Settings:
        return with_values(self._started, changes)

    async def listed(self) -> list[LiveSetting]:
        async with self._db.read() as connection:
            stored = await self._stored(connection)
        current, shown = self.applied(_values(stored)), []
        for name in self._names:
            section, field = _place(current, name)
            description = " ".join(str(type(section).model_fields[field].description).split())
            each = LiveSetting(name=name, value=_value(current, name), description=description)
            each.started_with = _value(self._started, name)
            if row := stored.get(name):
                each.changed_ms, each.changed_by = row.at, row.who
            shown.append(each)
        return shown

    async def change(self, name: str, typed: str | None, who: str, why: str) -> LiveSetting:
        """With None, the setting goes back to what the replicas were started with."""
        if name not in self._names:
            sentence = "That is not among the settings that can change without a restart."
            raise invalid("name", f"{sentence} `tapete admin settings --all` lists them.")
        value = None if typed is None else self._checked(name, typed)
        async with self._db.write() as connection:
            if (before := await self.changes(connection)).get(name) != value:
                if value is None:
                    await connection.run(_UNSET, unset=name)
                else:
                    row = {"name": name, "value": value, "at": now_ms(), "who": who}
                    await connection.upsert(changed_settings, [row])
                settings = self.applied(await self.changes(connection))
                step = f"from {_value(self.applied(before), name)} to {_value(settings, name)}"
                await record_change(connection, who, f"{'set' if value else 'unset'} {step}", name, why)
                if self.with_change:
                    await self.with_change(connection, settings, who, why)
        if self.after_change:
            await self.after_change()
        return next(each for each in await self.listed() if each.name == name)

    def _checked(self, name: str, typed: str) -> str:
        if not (0 < len(typed := typed.strip()) <= LONGEST_VALUE and typed.isprintable()):
            raise invalid("value", f"A value is one line of 1 to {LONGEST_VALUE} characters.")
        try:
            return _value(self.applied({name: typed}), name)
        except SetupError as error:
            raise invalid("value", str(error)) from None

    async def _stored(self, connection: Connection) -> dict[str, AnyRow]:
        """Without those of a plug-in that has been removed."""
        return {row.name: row for row in await connection.rows(_ALL) if row.name in self._names}


def _values(stored: Mapping[str, AnyRow]) -> dict[str, str]:
    return {name: row.value for name, row in stored.items()}


def _place(settings: Settings, name: str) -> tuple[Section, str]:
    section, *game, field = name.split(".")
    return settings.game(*game) if game else getattr(settings, section), field


def _value(settings: Settings, name: str) -> str:
    return json.dumps(getattr(*_place(settings, name)))
