"""Terms that the rules allow, but that no player would expect. Each function gives sentences about one record.

The bounds are far from the defaults, and `docs/auditing.md` lists them.
"""

from collections.abc import Iterator

from tapete_log.export_format import Terms
from tapete_log.jackpots.pools import PoolEntry
from tapete_log.opening import Opening
from tapete_log.tournaments.terms import TournamentTerms

MOST_TAKEN = 2000
"""In basis points of a pot."""
LEAST_CLOCK_PERCENT = 25
MOST_CALLS_MOVED = 4
MOST_COINS = 1_000_000


def of_table(opening: Opening) -> Iterator[str]:
    """For a staked one."""
    if opening.rake + opening.jackpot_share > MOST_TAKEN:
        share = f", and a jackpot share of {opening.jackpot_share / 100:g}%" if opening.jackpot_share else ""
        yield f"A rake of {opening.rake / 100:g}% of the pot{share}."
    yield from _of_clock(opening.clock_percent)
    if not opening.pool:
        return
    if call := opening.options.get("jackpot_call"):
        usual = opening.kind.complete({})["jackpot_call"]
        if abs(call - usual) > MOST_CALLS_MOVED:
            odds = "easier" if call > usual else "harder"
            yield f"A jackpot call of {call} balls in place of {usual}, which makes the jackpot far {odds} to win."
    if opening.streak_opponents > (most := opening.streak_wins * (len(opening.seats) - 1)) > 0:
        yield (
            f"A streak needs {opening.streak_opponents:,} different opponents, and its wins can have only {most}."
            " Nobody can win the jackpot."
        )


def of_tournament(terms: TournamentTerms) -> Iterator[str]:
    if terms.entry and terms.rake > MOST_TAKEN:
        yield f"A rake of {terms.rake / 100:g}% of the entries."
    if terms.entry:
        yield from _of_clock(terms.clock_percent)
    yield from of_coins("The house adds", terms.added)


def of_grants(terms: Terms) -> Iterator[str]:
    yield from of_coins("A starting grant of", terms.starting_grant)
    yield from of_coins("A daily grant of", terms.daily_grant)
    yield from of_coins("A reward of", min(terms.reward, terms.rewards_per_day))
    yield from of_coins("A top-up to", terms.top_up)


def of_pool(entry: PoolEntry) -> Iterator[str]:
    return of_coins("The house starts the pool with", entry.start)


def of_coins(what: str, coins: int) -> Iterator[str]:
    if abs(coins) > MOST_COINS:
        yield f"{what} {abs(coins):,} coins."


def _of_clock(percent: int) -> Iterator[str]:
    if percent < LEAST_CLOCK_PERCENT:
        yield f"Players have {percent}% of the usual time to move, after which the house moves for them."
