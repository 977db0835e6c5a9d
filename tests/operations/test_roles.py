"""Every method that reflection lists, called with every role and with none."""

import asyncio

import grpc
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from grpc_reflection.v1alpha.reflection_pb2 import ServerReflectionRequest
from grpc_reflection.v1alpha.reflection_pb2_grpc import ServerReflectionStub

from tapete_client import TapeteError
from tapete_runtime.auth.tokens import Role
from testkit.harness import GRPC, tapete
from tests.transports import each_transport

GRPCS_OWN = ("Check", "Watch@Health", "ServerReflectionInfo")
OPEN_TO = {
    "nobody player auditor operator support back_end service": """
        Check Watch@Health ServerReflectionInfo SignInGuest SignInWithJwt UseConsoleLink""",
    "player auditor operator support service": """
        ListGames ListRooms ListPublicTables GetDisplayNames GetLeaderboard ListKeys ListPools WatchPools
        ListQueues ListTournaments GetTournament WatchTournament ListStandings ListBracket""",
    "player": """
        SetDailyLimit ExcludeSelf
        Join WatchTicket CancelTicket ListTickets GetInvitation LinkAccount GetAccount SetDisplayName BlockPlayer
        SetAvatar EnterTournament WithdrawFromTournament ClaimTopUp GetGrants
        ListInvitations WatchInvitation ChooseSeat AllowShortStart InviteFriend LeaveInvitation RemoveGuest
        StartInvitation CloseInvitation
        UnblockPlayer ListBlockedPlayers Play Move Watch WatchBalance ClaimDailyGrant
        SendChat WatchChat GetChatRules MutePlayer UnmutePlayer ListMutedPlayers ReportPlayer
        GetFriendCode RenewFriendCode ListRecentOpponents RequestFriend AcceptFriendRequest DeclineFriendRequest
        WithdrawFriendRequest RemoveFriend ListFriends WatchFriends SetPresenceHidden
        WatchNotifications ListNotifications MarkNotificationsRead""",
    "player operator": "DeleteAccount DownloadOwnData",
    "player operator support": "GetRank GetStatistics ListMatches GetPlayLimits GetProfile GetProfiles",
    "player operator support service": "GetBalance ListStatement ListStreaks",
    "player auditor operator support": "GetLog Replay",
    "player auditor operator": "GetProof",
    "auditor operator": "ListChanges ExportLogs ExportLedger ExportJournal GetUpgrade",
    "auditor operator service": "GetLastPeriod GetPeriod GetOutstanding ListSegments",
    "auditor operator back_end": "ReadFeed WatchFeed",
    "auditor operator support": "GetOwnToken SignOut SearchChanges",
    "operator back_end": "Adjust AdjustMany",
    "operator support": """
        FindPlayers InspectPlayer GetStatus ListReports GetReport CloseReport ListSchedules ListAnnouncements
        InspectTable ListLiveTables ListEndedMatches GetEndedMatch ListLosses RefundSeat
        GetFigures ListWinners ListPairs ListPairMatches ListParkedEvents GetHealth""",
    "operator support service": "ListSettings",
    "operator": """
        SuspendPlayer ReinstatePlayer PauseGame ResumeGame RebuildLeaderboards CloseRestoredTickets
        CreateTournament CancelTournament CreateSchedule StopSchedule
        Announce WithdrawAnnouncement ResetName RenamePlayer
        Void SetPool RetryParkedEvents ListLaunchChecks FinishUpgrade GetRetention PruneLogs
        AddStaffToken ListStaffTokens RevokeStaffToken SetMaintenance ChangeSetting ListWebhooks ResumeWebhook""",
    "service": """
        Open Abort CheckTables FindLink OpenAccount SetBars ListBars Hold Release FindMutes
        ReadPlayLimits ChangePlayLimits RecordTournament CheckStaffToken FindChanges ListDayTotals OpenPools""",
}


async def reflected_methods(channel):
    async def ask(**request):
        (answer,) = [each async for each in reflect(iter([ServerReflectionRequest(**request)]))]
        return answer

    reflect = ServerReflectionStub(channel).ServerReflectionInfo
    for listed in (await ask(list_services="")).list_services_response.service:
        described = (await ask(file_containing_symbol=listed.name)).file_descriptor_response
        for service in FileDescriptorProto.FromString(described.file_descriptor_proto[0]).service:
            for method in service.method:
                yield listed.name, method.name


async def is_admitted(client, service, method):
    """On the wire every kind of call is a stream. An empty request may pass the role check and still be refused."""
    call = client.channel("lobby").unary_stream(f"/{service}/{method}")(b"", metadata=client.metadata)
    try:
        await call.read()
    except grpc.aio.AioRpcError as failure:
        reason = TapeteError.of(failure).reason
        assert reason not in ("SERVER_FAULT", "UNIMPLEMENTED", "UNKNOWN"), method
        return reason not in ("TOKEN_MISSING", "WRONG_ROLE")
    finally:
        call.cancel()
    return True


@each_transport
async def test_each_method_is_open_to_its_roles_and_to_no_other(sqlite_store):
    async with tapete(sqlite_store, limits={"work_burst_ms": 600_000}) as system:  # so that only roles refuse
        clients = {"nobody": system.client(), **{role.value: system.client(role) for role in Role}}
        methods = [each async for each in reflected_methods(system.client(transport=GRPC).channel("lobby"))]

        methods.remove(("grpc.health.v1.Health", "List"))  # grpcio describes it, and does not implement it
        unserved = (
            [] if system.transport == GRPC else [each for each in methods if each[0].startswith("grpc.")]
        )

        async def admitted(service, method):
            answers = await asyncio.gather(*(is_admitted(each, service, method) for each in clients.values()))
            name = "Watch@Health" if (service, method) == ("grpc.health.v1.Health", "Watch") else method
            return name, " ".join(role for role, is_in in zip(clients, answers, strict=True) if is_in)

        found = [await admitted(*method) for method in methods if method not in unserved]
    assert sorted(found) == sorted(
        (name, roles)
        for roles, names in OPEN_TO.items()
        for name in names.split()
        if not (unserved and name in GRPCS_OWN)
    )
