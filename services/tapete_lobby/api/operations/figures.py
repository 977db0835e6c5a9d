"""FigureService."""

import re
from datetime import date

from tapete.v1 import figures_pb2 as pb
from tapete.v1.wallet_pb2 import ListDayTotalsRequest
from tapete.v1.wallet_pb2_grpc import WalletServiceStub
from tapete_lobby.catalogue import known_game
from tapete_lobby.figures import pairs, totals
from tapete_lobby.figures.days import figures_of
from tapete_lobby.figures.schema import CURSOR
from tapete_lobby.records.history import NEWEST
from tapete_lobby.records.projections import is_catching_up
from tapete_log.rulings import DAY_MS
from tapete_rpc.errors import invalid
from tapete_runtime.clock import now_ms
from tapete_runtime.rpc.access import STAFF, Caller, allow
from tapete_runtime.rpc.fields import checked_id, page_of, page_size, place_in
from tapete_runtime.service import ServiceRuntime

MOST_DAYS, USUAL_DAYS = 366, 30
_MOST_PAIR_MATCHES = 50
"""Both may have sat in full bingo rooms, whose results are about 20 kB each."""
_PERIOD = re.compile(r"[0-9]{4}-(0[1-9]|1[0-2])(-[0-3][0-9])?")


class FigureApi:
    def __init__(self, runtime: ServiceRuntime) -> None:
        self._db = runtime.db
        self._services = runtime.service_client
        self._wallet = WalletServiceStub(runtime.service_client.channel("wallet"))

    @allow(*STAFF)
    async def get_figures(self, request: pb.GetFiguresRequest, caller: Caller) -> pb.GetFiguresResponse:
        last = _day_number("last_day", request.last_day) if request.last_day else now_ms() // DAY_MS
        first = _day_number("first_day", request.first_day) if request.first_day else last - USUAL_DAYS + 1
        if not 0 < len(days := range(first, last + 1)) <= MOST_DAYS:
            raise invalid("first_day", f"Ask for 1 to {MOST_DAYS} days, with the first not after the last.")
        asked = ListDayTotalsRequest(first_day=first, last_day=last)
        coins = await self._services.call(self._wallet.ListDayTotals, asked)
        async with self._db.read() as connection:
            played = await totals.of_days(connection, [totals.day_of(day * DAY_MS) for day in days])
            is_behind = await is_catching_up(connection, CURSOR)
        figures = figures_of(days, played, coins)
        figures.catching_up = is_behind or coins.catching_up
        return figures

    @allow(*STAFF)
    async def list_winners(self, request: pb.ListWinnersRequest, caller: Caller) -> pb.ListWinnersResponse:
        if not _PERIOD.fullmatch(period := request.period or totals.day_of(now_ms())[:7]):
            raise invalid("period", "Write a day as 2026-12-29, or a month as 2026-12.")
        game, most = request.game and known_game(request.game).id, page_size(request.most)
        async with self._db.read() as connection:
            return pb.ListWinnersResponse(winners=await totals.winners(connection, period, game, most))

    @allow(*STAFF)
    async def list_pairs(self, request: pb.ListPairsRequest, caller: Caller) -> pb.ListPairsResponse:
        player, size = (
            request.player_id and checked_id("player_id", request.player_id),
            page_size(request.page_size),
        )
        coins, last = place_in(request.page_token, 2**62, "")
        async with self._db.read() as connection:
            found = await pairs.listed(connection, player, coins, last, size + 1)
            page, token = page_of(found, size, lambda pair: [pair.given - pair.given_back, pair.id])
            return pb.ListPairsResponse(pairs=await pairs.shown(connection, page), next_page_token=token)

    @allow(*STAFF)
    async def list_pair_matches(
        self, request: pb.ListPairMatchesRequest, caller: Caller
    ) -> pb.ListPairMatchesResponse:
        giver, taker = checked_id("giver_id", request.giver_id), checked_id("taker_id", request.taker_id)
        size, (at, last) = (
            min(page_size(request.page_size), _MOST_PAIR_MATCHES),
            place_in(request.page_token, *NEWEST),
        )
        async with self._db.read() as connection:
            found = await pairs.matches_of(connection, giver, taker, at, last, size + 1)
        page, token = page_of(found, size, lambda each: [each.match.ended_ms, each.match.table_id])
        return pb.ListPairMatchesResponse(matches=page, next_page_token=token)


def _day_number(field: str, day: str) -> int:
    try:
        if (number := (date.fromisoformat(day) - date(1970, 1, 1)).days) >= 0:
            return number
    except ValueError:
        pass
    raise invalid(field, "Write a day since 1970 as year, month and day: 2026-12-29.")
