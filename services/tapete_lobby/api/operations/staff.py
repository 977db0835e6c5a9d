"""StaffService."""

from tapete.v1 import staff_pb2 as pb
from tapete.v1.operations_pb2 import OperatorChange
from tapete_lobby.operations.change_search import NEWEST, search_changes
from tapete_lobby.operations.staff_tokens import StaffTokens
from tapete_rpc.errors import TapeteError, invalid
from tapete_runtime.auth.tokens import Identity, Role
from tapete_runtime.db.operator_changes import place_of
from tapete_runtime.rpc.access import STAFF, Caller, allow, without_token
from tapete_runtime.rpc.fields import check_filter, checked_id, checked_why, page_of, page_size, place_in
from tapete_runtime.service import ServiceRuntime


class StaffApi:
    def __init__(self, runtime: ServiceRuntime) -> None:
        self._runtime = runtime
        self._tokens = StaffTokens(runtime.db)

    @allow(Role.OPERATOR)
    async def add_staff_token(
        self, request: pb.AddStaffTokenRequest, caller: Caller
    ) -> pb.AddStaffTokenResponse:
        identity, why = self._named_identity(request.token), checked_why(request.why)
        if request.as_link and identity.role not in STAFF:
            raise invalid("as_link", "Only operators and support can use the console.")
        await self._runtime.upgrade.require("named tokens")
        added = await self._tokens.add(identity, caller.id, why, request.token if request.as_link else "")
        added.web_port = self._runtime.web_port
        return added

    @allow(Role.OPERATOR)
    async def list_staff_tokens(
        self, request: pb.ListStaffTokensRequest, caller: Caller
    ) -> pb.ListStaffTokensResponse:
        size = page_size(request.page_size)
        found = await self._tokens.before(place_in(request.page_token, 2**62, ""), size + 1)
        page, token = page_of(found, size, lambda each: [each.added_ms, each.id])
        return pb.ListStaffTokensResponse(tokens=page, next_page_token=token)

    @allow(Role.OPERATOR)
    async def revoke_staff_token(
        self, request: pb.RevokeStaffTokenRequest, caller: Caller
    ) -> pb.RevokeStaffTokenResponse:
        await self._tokens.revoke(checked_id("id", request.id), caller.id, checked_why(request.why))
        return pb.RevokeStaffTokenResponse()

    @without_token
    async def use_console_link(
        self, request: pb.UseConsoleLinkRequest, caller: Caller
    ) -> pb.UseConsoleLinkResponse:
        return pb.UseConsoleLinkResponse(token=await self._tokens.use_link(request.code))

    @allow(*STAFF, Role.AUDITOR)
    async def get_own_token(self, request: pb.GetOwnTokenRequest, caller: Caller) -> pb.GetOwnTokenResponse:
        own = caller.identity
        assert own
        token = pb.StaffToken(id=own.token_id, name=own.id, role=own.role, expires_ms=int(own.expires * 1000))
        return pb.GetOwnTokenResponse(token=token)

    @allow(*STAFF, Role.AUDITOR)
    async def sign_out(self, request: pb.SignOutRequest, caller: Caller) -> pb.SignOutResponse:
        if caller.identity and caller.identity.token_id:
            await self._tokens.revoke(caller.identity.token_id, caller.id, "Signed out")
        return pb.SignOutResponse()

    @allow(Role.SERVICE)
    async def check_staff_token(
        self, request: pb.CheckStaffTokenRequest, caller: Caller
    ) -> pb.CheckStaffTokenResponse:
        return pb.CheckStaffTokenResponse(good=await self._tokens.is_good(checked_id("id", request.id)))

    @allow(*STAFF, Role.AUDITOR)
    async def search_changes(
        self, request: pb.SearchChangesRequest, caller: Caller
    ) -> pb.SearchChangesResponse:
        check_filter(request.filter)
        size, (at, source, number) = page_size(request.page_size), place_in(request.page_token, *NEWEST)
        before = OperatorChange(time_ms=at, source=source, number=number)
        page, token = page_of(
            await search_changes(self._runtime, request.filter, before, size), size, place_of
        )
        return pb.SearchChangesResponse(changes=page, next_page_token=token)

    def _named_identity(self, token: str) -> Identity:
        """A refusal of it must not look like one of the caller's own token."""
        try:
            identity = self._runtime.tokens.check(f"Bearer {token}")
        except TapeteError:
            raise invalid(
                "token", "That token has expired, or was not made with this server's keys."
            ) from None
        if not identity.token_id or identity.role in (Role.PLAYER, Role.SERVICE):
            raise invalid("token", "That is no named token. Make one with `tapete admin staff add`.")
        return identity
