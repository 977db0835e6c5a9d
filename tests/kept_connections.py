"""Connections to the shared PostgreSQL that outlive a test, since a server opens dozens, and each is a new process."""

from contextlib import suppress

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus

_connect = psycopg.AsyncConnection.connect.__func__


class _Kept(psycopg.AsyncConnection):
    async def close(self):
        """One that is in a statement or a transaction is really closed, which is what ends those."""
        if self.info.transaction_status != TransactionStatus.IDLE:
            await super().close()
        elif self not in self.spare:
            self.spare.append(self)


class KeptConnections:
    def __init__(self, url):
        self._place = conninfo_to_dict(url)
        self._spare = []

    async def connect(self, *arguments, **options):
        """Stands for psycopg's. Only the stores' own connections are kept, and each is reset before its next use."""
        is_elsewhere = any(str(options.get(name)) != value for name, value in self._place.items())
        if is_elsewhere or "application_name" not in options:
            return await _connect(psycopg.AsyncConnection, *arguments, **options)
        while self._spare:
            with suppress(psycopg.OperationalError):  # a test has had the server end it
                await (kept := self._spare.pop()).execute("DISCARD ALL")
                await kept.execute(
                    "SELECT set_config('application_name', %s, false)", [options["application_name"]]
                )
                return kept
        kept = await _connect(_Kept, *arguments, **options)
        kept.spare = self._spare
        return kept

    def close(self):
        for kept in self._spare:
            kept.pgconn.finish()
