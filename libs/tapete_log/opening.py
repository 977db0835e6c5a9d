"""The first entry of a log: every term on which the match is played and paid."""

from functools import lru_cache
from typing import Annotated, Literal

from pydantic import Field

from tapete.v1.table_pb2 import TablePlan
from tapete_log.record import Record
from tapete_rules import GAMES, Game, JackpotKind, StakeKind
from tapete_rules.catalogue import find_game
from tapete_rules.core.chance import Chance
from tapete_rules.core.outcome import WHOLE

STREAK_WINS = 5

Whole = Annotated[int, Field(ge=0, lt=2**63)]


class Seat(Record):
    player: str
    """Empty for a house bot."""
    entry: Whole
    hold: str
    number: Whole
    eligible: bool
    seed_hash: str


class Opening(Record):
    format: Literal[1]
    game: str
    rules: int
    payout: Literal[1]
    options: dict[str, bool | int]
    clock_percent: Whole
    ready_ms: Whole
    private: bool
    stake: Whole
    rake: Whole
    jackpot_share: Whole
    streak_wins: Whole
    streak_opponents: Whole
    commitment: str
    seats: list[Seat]

    @property
    def kind(self) -> Game:
        return GAMES[self.game]

    @property
    def pool(self) -> str:
        """The pool that this table feeds and can win, or ""."""
        feeds = (
            self.stake and not self.private and self.game in GAMES and self.kind.jackpot != JackpotKind.NONE
        )
        return pool_name(self.game, self.stake) if feeds else ""

    def cost(self, seat: int) -> int:
        return self.kind.cost(self.stake, self.seats[seat].entry)

    def check(self) -> None:
        """Raises ValueError for terms that no table may have."""
        game = find_game(self.game)
        options = tuple((name, isinstance(value, bool), value) for name, value in self.options.items())
        _check_deal(self.game, self.rules, options, tuple(seat.entry for seat in self.seats))
        players = [seat.player for seat in self.seats if seat.player]
        holds = {seat.hold for seat in self.seats if seat.hold and seat.player and seat.number}
        has_pot = self.stake and game.stake is not StakeKind.BANKED
        may_stake = game.stake is not StakeKind.NONE and (
            self.private or game.stake is not StakeKind.PRIVATE_POT
        )
        for is_wrong, problem in (
            (
                game.options_as_of(self.rules, self.options) != self.options,
                "An option is newer than the table's rules.",
            ),
            (len(set(players)) < len(players), "A player has two seats."),
            (self.stake and not may_stake, f"{game.name} is not played for a stake at such a table."),
            (
                self.stake and len(holds) < len(self.seats),
                "A staked seat needs a player, a hold and a number.",
            ),
            (self.rake + self.jackpot_share > (WHOLE if has_pot else 0), "More is taken than the pot holds."),
            (
                self.jackpot_share and not self.pool,
                "A share is taken for a jackpot that the table cannot win.",
            ),
            (
                self.streak_wins != _streak_wins(game, bool(self.pool)),
                "The streak's length is not the game's.",
            ),
            (not self.clock_percent or not self.ready_ms, "A clock has no time on it."),
        ):
            if is_wrong:
                raise ValueError(problem)


@lru_cache(maxsize=256)
def _check_deal(
    game: str, rules: int, options: tuple[tuple[str, bool, int], ...], entries: tuple[int, ...]
) -> None:
    """Most tables repeat another's terms. An option says whether it is a flag, or `true` would pass for 1."""
    GAMES[game].start(len(entries), Chance(b""), {name: value for name, _, value in options}, entries, rules)


def pool_name(game: str, stake: int) -> str:
    return f"{game}:{stake}"


def _streak_wins(game: Game, has_pool: bool) -> int:
    return STREAK_WINS if has_pool and game.jackpot is JackpotKind.STREAK else 0


def opening_of(plan: TablePlan, commitment: str) -> Opening:
    """The plan as it stands, which is enough for an abort to account for its match numbers."""
    return Opening(
        format=1,
        game=plan.game,
        rules=0,
        payout=1,
        options=dict(plan.options),
        clock_percent=plan.clock_percent,
        ready_ms=plan.ready_ms,
        private=plan.private,
        stake=plan.stake,
        rake=0,
        jackpot_share=0,
        streak_wins=0,
        streak_opponents=0,
        commitment=commitment,
        seats=[
            Seat(
                player=seat.player_id,
                entry=seat.entry,
                hold=seat.hold_id,
                number=seat.match_number,
                eligible=seat.jackpot_eligible,
                seed_hash=seat.seed_hash.hex(),
            )
            for seat in plan.seats
        ],
    )


def playable_opening(plan: TablePlan, commitment: str) -> Opening:
    """The plan with its rules, every option, and those of its money terms that apply to the game."""
    game, opening = find_game(plan.game), opening_of(plan, commitment)
    opening.rules = plan.rules_version or 1
    opening.options = game.as_of(opening.rules).from_numbers(plan.options)
    if plan.stake and game.stake is not StakeKind.BANKED:
        opening.rake = plan.rake
    if opening.pool:
        opening.jackpot_share = plan.jackpot_share
        opening.streak_wins = _streak_wins(game, has_pool=True)
        opening.streak_opponents = plan.streak_opponents if opening.streak_wins else 0
    return opening
