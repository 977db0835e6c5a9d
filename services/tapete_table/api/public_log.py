"""PublicLogService."""

from tapete.v1 import public_log_pb2 as pb
from tapete_rpc.errors import invalid
from tapete_runtime.auth.tokens import Role
from tapete_runtime.rpc.access import Caller, allow
from tapete_runtime.rpc.fields import checked_id
from tapete_table.match.finished import permitted_head
from tapete_table.storage.log_store import LogStore
from tapete_table.transparency.publisher import Publisher


class PublicLogApi:
    def __init__(self, store: LogStore, publisher: Publisher) -> None:
        self._store = store
        self._publisher = publisher

    @allow(Role.PLAYER, Role.AUDITOR, Role.OPERATOR)
    async def get_proof(self, request: pb.GetProofRequest, caller: Caller) -> pb.GetProofResponse:
        if request.size < 0:
            raise invalid("size", "A checkpoint's size cannot be negative.")
        await permitted_head(
            self._store, checked_id("table_id", request.table_id), caller, may_be_pruned=True
        )
        proof, consistency = await self._publisher.proof(request.table_id, request.origin, request.size)
        return pb.GetProofResponse(proof=str(proof), consistency=consistency)
