"""Joining the lobby's totals of matches to the wallet's totals of coins."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from tapete.v1 import figures_pb2 as pb
from tapete.v1.wallet_pb2 import ListDayTotalsResponse
from tapete_lobby.figures.totals import ALL_GAMES, GameTotal, day_of
from tapete_log.accounts import HOUSE, ISSUED, POOL_PREFIX, RAKE
from tapete_log.rulings import DAY_MS


def figures_of(
    days: range, played: Iterable[GameTotal], coins: ListDayTotalsResponse
) -> pb.GetFiguresResponse:
    """`days` count from 1970."""
    by_day: defaultdict[str, dict[str, GameTotal]] = defaultdict(dict)
    moved: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for total in played:
        by_day[total.day][total.game] = total
    for change in coins.totals:
        moved[change.day][change.account] = change.amount
    figures, balances = pb.GetFiguresResponse(), Counter(dict(coins.opening))
    for number in days:
        day, changes = day_of(number * DAY_MS), moved[number]
        balances.update(changes)
        pools = {
            name.removeprefix(POOL_PREFIX): owed
            for name, owed in balances.items()
            if name.startswith(POOL_PREFIX)
        }
        nothing = GameTotal("", day, ALL_GAMES)
        whole = by_day[day].pop(ALL_GAMES, nothing)
        figures.days.add(
            day=day,
            players=whole.players,
            matches=whole.matches,
            stakes=whole.stakes,
            rake=changes[RAKE],
            house_result=changes[RAKE] + changes[HOUSE],
            issued=-changes[ISSUED],
            owed_to_pools=sum(pools.values()),
        )
        for game in sorted({*by_day[day], *filter(pools.get, pools)}):
            total = by_day[day].get(game, nothing)
            sums = {name: value for name, value in vars(total).items() if isinstance(value, int)}
            kept = total.stakes - total.prizes - total.forfeits - total.to_pools
            figures.games.add(day=day, game=game, house_result=kept, owed_to_pools=pools.get(game, 0), **sums)
    return figures
