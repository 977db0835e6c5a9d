"""What a tournament is played for, and how. It is all fixed when the tournament opens."""

from typing import Literal

from tapete_log.accounts import MOST_COINS
from tapete_log.opening import Whole
from tapete_log.record import Record
from tapete_rules import Game, StakeKind
from tapete_rules.core.outcome import WHOLE

MOST_ENTRANTS = 2048
MOST_PRIZES = 256
LONGEST_ARENA_MS = 24 * 3_600_000
LONGEST_CALL_MS = 600_000


class BadTerms(ValueError):
    def __init__(self, field: str, sentence: str) -> None:
        super().__init__(sentence)
        self.field = field


class TournamentTerms(Record):
    format: Literal[1]
    """Of the tournament's rules and steps."""
    name: str
    kind: Literal["knockout", "arena"]
    game: str
    rules: int
    options: dict[str, int]
    clock_percent: Whole
    table_sizes: list[int]
    """The seat counts that its tables may have, smallest first. The last is a full table."""
    in_pairs: bool
    entry: int
    rake: int
    prizes: list[int]
    added: int
    fewest_entrants: int
    most_entrants: int
    starts_at: int
    """0 for a knockout that waits until it is full."""
    lasts_ms: int
    call_ms: int
    """In a knockout, how long a player has to come. In an arena, how long one who walks out is not seated."""
    linked_only: bool

    @property
    def seats(self) -> int:
        return self.table_sizes[-1]

    @property
    def ends_at(self) -> int:
        """Of an arena."""
        return self.starts_at + self.lasts_ms

    def rake_on(self, entrants: int) -> int:
        return self.entry * entrants * self.rake // WHOLE

    def prize_coins(self, entrants: int) -> int:
        return self.entry * entrants - self.rake_on(entrants) + self.added

    def check(self) -> None:
        """Raises BadTerms for those that no tournament may have. The fields are named as in the API."""
        sizes, prizes, is_arena = self.table_sizes, self.prizes, self.kind == "arena"
        if (
            not sizes
            or sizes != sorted(set(sizes))
            or not 2 <= sizes[0] <= sizes[-1] <= MOST_ENTRANTS
            or (self.in_pairs and sizes != [4])
        ):
            raise BadTerms(
                "seats", f"A table has from 2 to {MOST_ENTRANTS} seats, and four in a game of pairs."
            )
        fewest = 0 if is_arena else 4 if self.in_pairs else 2
        least_room = max(self.fewest_entrants, self.seats if is_arena else fewest)
        for is_right, field, sentence in (
            (0 <= self.entry <= MOST_COINS, "entry", f"The entry runs from 0 to {MOST_COINS} coins."),
            (0 <= self.added <= MOST_COINS, "added", f"The house can add from 0 to {MOST_COINS} coins."),
            (0 <= self.rake <= WHOLE // 2, "rake", "The rake runs from 0 to 5000 basis points."),
            (len(prizes) <= MOST_PRIZES, "prizes", f"There can be {MOST_PRIZES} prizes at most."),
            (sum(prizes) == WHOLE, "prizes", "The prizes must add up to 100%, which is 10000 basis points."),
            (
                prizes == sorted(prizes, reverse=True) and min(prizes, default=0) > 0,
                "prizes",
                "Each prize must be above 0, and no larger than the one before.",
            ),
            (
                fewest <= self.fewest_entrants <= MOST_ENTRANTS,
                "fewest_entrants",
                f"The fewest entrants must be from {fewest} to {MOST_ENTRANTS}.",
            ),
            (
                least_room <= self.most_entrants <= MOST_ENTRANTS,
                "most_entrants",
                f"The most entrants must be from {least_room} to {MOST_ENTRANTS}.",
            ),
            (
                is_arena or not (self.in_pairs and self.most_entrants % 2),
                "most_entrants",
                "A knockout for pairs needs room for an even number of players.",
            ),
            (self.starts_at >= is_arena, "starts_ms", "An arena needs a time to start."),
            (is_arena or not self.lasts_ms, "seconds", "Only an arena runs for a set time."),
            (
                not is_arena or 0 < self.lasts_ms <= LONGEST_ARENA_MS,
                "seconds",
                "An arena needs a time to run for, of up to a day.",
            ),
            (0 < self.call_ms <= LONGEST_CALL_MS, "call_seconds", "A call lasts from 1 to 600 seconds."),
        ):
            if not is_right:
                raise BadTerms(field, sentence)


def has_tournaments(game: Game) -> bool:
    return game.stake is StakeKind.POT and not game.room


def table_sizes(game: Game, seats: int, options: dict[str, int]) -> list[int]:
    """Players who entered alone are never seated as pairs, and pairs never apart."""
    if game.has_pairs(seats, options):
        return [seats]
    return [size for size in sorted(game.seats) if 2 <= size <= seats and not game.has_pairs(size, options)]
