"""Passing tournaments' steps on to the ledger, in order. Any replica may, since the wallet takes each step once."""

import sqlalchemy as sa

from tapete.v1.wallet_pb2 import RecordTournamentRequest
from tapete.v1.wallet_pb2_grpc import WalletServiceStub
from tapete_lobby.storage.scopes import RELEASES
from tapete_lobby.tournaments.schema import tournament_steps as steps
from tapete_log.tournaments.steps import Played, step_in
from tapete_rpc.errors import TapeteError
from tapete_runtime.db.statements import Connection
from tapete_runtime.service import ServiceRuntime

_MOST_SENT = 200
_is_unsent = steps.c.unsent_at.is_not(None)
_is_own = steps.c.tournament == sa.bindparam("name")
UNSENT = sa.select(steps.c.tournament).where(_is_unsent).distinct()
_ALL_UNSENT = sa.select(steps.c.step).where(_is_unsent)
_NEXT = (
    sa.select(steps.c.seq, steps.c.step).where(_is_unsent, _is_own).order_by(steps.c.seq).limit(_MOST_SENT)
)
_MARK_SENT = (
    steps.update().where(_is_unsent, _is_own, steps.c.seq <= sa.bindparam("last")).values(unsent_at=None)
)


async def oldest_unsent_result(connection: Connection, _: int) -> int | None:
    """When the first match ended whose result has yet to reach the ledger."""
    unsent = (step_in(row.step) for row in await connection.rows(_ALL_UNSENT))
    return min((step.result.ended_at for step in unsent if isinstance(step, Played)), default=None)


class StepRelay:
    def __init__(self, runtime: ServiceRuntime) -> None:
        self._db, self._services = runtime.db, runtime.service_client
        self._wallet = WalletServiceStub(self._services.channel("wallet"))

    async def relay_steps(self) -> None:
        """A tournament whose step the wallet refuses holds up no other, and makes this job fail."""
        async with self._db.read() as connection:
            behind = [row.tournament for row in await connection.rows(UNSENT)]
        refusals = []
        for tournament in behind:
            try:
                await self.relay(tournament)
            except TapeteError as error:
                if error.is_passing:
                    raise
                refusals.append(error)
        if refusals:
            raise refusals[0]

    async def relay(self, tournament: str) -> None:
        while True:
            async with self._db.read() as connection:
                rows = await connection.rows(_NEXT, name=tournament)
            if rows:
                texts = [row.step for row in rows]
                request = RecordTournamentRequest(
                    tournament_id=tournament, first_seq=rows[0].seq, steps=texts
                )
                await self._services.call(self._wallet.RecordTournament, request)
                async with self._db.write([RELEASES]) as connection:
                    await connection.run(_MARK_SENT, name=tournament, last=rows[-1].seq)
            if len(rows) < _MOST_SENT:
                return
