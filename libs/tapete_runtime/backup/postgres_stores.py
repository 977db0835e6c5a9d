"""Dumping the four PostgreSQL schemas from one snapshot, and putting them back in one transaction."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import IO, Any, Final

import psycopg
from psycopg import sql
from psycopg.conninfo import make_conninfo

from tapete_runtime.backup.service_roles import grants_after_restore
from tapete_runtime.config.errors import SetupError
from tapete_runtime.config.settings import SERVICES, Settings
from tapete_runtime.db.failover.url import hosts_in, parameters_of

_DUMP = "postgresql.dump"
_HEAD_LINES, _ONLY_FROM_17 = 30, b"SET transaction_timeout = 0;\n"
"""Of all that pg_restore 17 writes, this one line keeps it from restoring into PostgreSQL 15 or 16."""
_LOST_CONNECTIONS = {
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 4,
}
_SCHEMAS = "SELECT nspname FROM pg_namespace WHERE nspname = ANY(%s)"
_CONNECTED = (
    "SELECT DISTINCT split_part(application_name, '/', 1) FROM pg_stat_activity"
    " WHERE datname = current_database() AND split_part(application_name, '/', 1) = ANY(%s) ORDER BY 1"
)
_SET_ASIDE = sql.SQL("ALTER SCHEMA {} RENAME TO {};")
_RECORD = sql.SQL(
    "INSERT INTO {schema}.changes (number, at, who, action, target, why)"
    " SELECT coalesce(max(number), 0) + 1, {at}, {who}, {action}, {target}, {why} FROM {schema}.changes;"
)


class PostgresStores:
    kind: Final = "postgresql"
    files = (_DUMP,)

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._schemas = [f"{settings.namespace}_{service}" for service in SERVICES]
        given = parameters_of(settings.database_url)
        primary = {"target_session_attrs": "read-write"} if len(hosts_in(given)) > 1 else {}
        self._connection: dict[str, Any] = {**_LOST_CONNECTIONS, **primary, **given}

    def exist(self) -> bool:
        return bool(self._names(_SCHEMAS))

    @contextmanager
    def to_ourselves(self) -> Iterator[None]:
        if running := [schema.rpartition("_")[2] for schema in self._names(_CONNECTED)]:
            raise SetupError(
                f"Stop every service first. Still connected to the database: {', '.join(running)}."
            )
        yield

    def copy_to(self, folder: Path) -> None:
        schemas = [f"--schema={schema}" for schema in self._schemas]
        options = ["--format=custom", "--strict-names", f"--file={folder / _DUMP}"]
        with self._running("pg_dump", *self._target(), *schemas, *options):
            pass

    def restore_from(self, folder: Path, change: Mapping[str, object], stamp: str) -> str:
        """`change` is recorded in each. Gives where the schemas that were there have gone.

        The COMMIT is ours, and is sent last. So a restore that breaks off anywhere changes nothing.
        """
        aside = {schema: f"{schema}_{stamp}" for schema in self._names(_SCHEMAS)}
        before = [_SET_ASIDE.format(*map(sql.Identifier, names)) for names in aside.items()]
        after = [_RECORD.format(schema=sql.Identifier(schema), **change) for schema in self._schemas]
        with self.connected() as connection:
            grants = grants_after_restore(connection, self._settings)
        options = ["--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", f"--output={os.devnull}"]
        reading = ["--no-owner", "--no-privileges", "--file=-", str(folder / _DUMP)]
        with self._running("psql", *self._target(), *options) as (script, _):
            _send(script, sql.SQL("BEGIN;"), *before)
            with self._running("pg_restore", *reading) as (_, dumped):
                script.writelines(line for line in islice(dumped, _HEAD_LINES) if line != _ONLY_FROM_17)
                shutil.copyfileobj(dumped, script)
            _send(script, *after, *grants, sql.SQL("COMMIT;"))
        return f"the schemas {', '.join(sorted(aside.values()))}" if aside else ""

    def _names(self, query: str) -> list[str]:
        with self.connected() as connection:
            return [name for (name,) in connection.execute(query.encode(), [self._schemas])]

    @contextmanager
    def connected(self) -> Iterator[psycopg.Connection]:
        try:
            with psycopg.connect(**self._connection, autocommit=True) as connection:
                yield connection
        except psycopg.OperationalError as error:
            raise SetupError(f"Cannot use the database: {str(error).splitlines()[0]}") from None

    def _target(self) -> list[str]:
        """Without the password, since any user of the machine can read a command line."""
        public = {name: value for name, value in self._connection.items() if name != "password"}
        return ["--no-password", f"--dbname={make_conninfo(**public)}"]

    @contextmanager
    def _running(self, program: str, *arguments: str) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        """Gives the program's standard input and output."""
        if not shutil.which(program):
            raise SetupError(f"{program} is not on PATH. Install PostgreSQL's client, as new as the server.")
        password = {"PGPASSWORD": self._connection["password"]} if "password" in self._connection else {}
        with tempfile.TemporaryFile() as errors:
            process = subprocess.Popen(
                [program, *arguments],
                env=os.environ | password,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
            )
            assert process.stdin
            assert process.stdout
            try:
                yield process.stdin, process.stdout
            finally:
                with suppress(BrokenPipeError):
                    process.stdin.close()
                process.stdout.close()
                # If psql gives up, whatever feeds it fails too. Its own complaint is the one to show.
                if process.wait():
                    errors.seek(0)
                    raise SetupError(
                        f"{program} failed: {' '.join(errors.read(1000).decode(errors='replace').split())}"
                    )


def _send(script: IO[bytes], *statements: sql.Composable) -> None:
    script.write(b"".join(statement.as_bytes(None) + b"\n" for statement in statements))
    script.flush()
