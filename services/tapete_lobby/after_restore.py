"""After a restore: closing open tickets and tournaments, and waiting until their coins are given back."""

import sqlalchemy as sa

from tapete.v1.lobby_admin_pb2 import CloseRestoredTicketsRequest
from tapete.v1.lobby_admin_pb2_grpc import LobbyAdminServiceStub
from tapete_lobby.storage.schema import releases
from tapete_lobby.tournaments.relay import UNSENT
from tapete_runtime.restore_steps import Restore, RestoreSteps


async def _close_tickets(restore: Restore) -> None:
    lobby = LobbyAdminServiceStub(restore.client.channel("lobby"))
    closed = await restore.client.call(
        lobby.CloseRestoredTickets, CloseRestoredTicketsRequest(why=restore.why)
    )
    restore.report.refunded_tickets += closed.refunded_tickets


_OWED = sa.select(sa.union_all(sa.select(releases.c.id), UNSENT).subquery())
AFTER_RESTORE = RestoreSteps(close=_close_tickets, owed=_OWED)
