"""What the catalogue says of a game. The services know games through this alone."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction

from tapete_rules.core.chance import Chance
from tapete_rules.core.match import Match
from tapete_rules.core.options import Flag, Number, Option, Setup

ONE_ENTRY = Number("entry", "Each seat pays the stake once.", default=1, low=1, high=1)


class StakeKind(StrEnum):
    """What a game is played for: a pot that the seats put up, chips against the house, or nothing."""

    POT = "pot"
    PRIVATE_POT = "private_pot"  # a script plays it perfectly, so strangers never play it for coins
    BANKED = "banked"
    NONE = "none"


class JackpotKind(StrEnum):
    """How a game's jackpot is won, if it has one."""

    NONE = "none"
    CALL = "call"  # won inside a match: `Outcome.jackpot_seats`
    STREAK = "streak"  # won by winning several matches in a row


@dataclass(frozen=True)
class CallOdds:
    """How likely a jackpot is that is won inside a match."""

    option: Number
    """The option that makes the jackpot likelier as it rises."""
    chance: Callable[[int], Fraction]
    """Given the option's value, the exact chance that one entry wins. With n entries it is at most n times that."""


@dataclass(frozen=True)
class Game:
    """A game as the services know it: its seats, options and stakes, and how to start a match of it.

    `id` is stored in every log, so it never changes. It is lower-case letters, digits and hyphens.
    """

    id: str
    name: str
    seats: tuple[int, ...]
    rules: Mapping[int, Callable[[Setup], Match]]
    """Every version of the rules that a log may name. An old one is never changed or removed."""
    options: tuple[Option, ...] = ()
    entry: Number = ONE_ENTRY
    stake: StakeKind = StakeKind.POT
    jackpot: JackpotKind = JackpotKind.NONE
    in_pairs: bool = False
    """At its usual table. `has_pairs` answers for any table."""
    room: bool = False
    """Played by a crowd on the house's clock. It starts on a countdown, goes on without a seat that is not
    ready, and a seat is away whenever it has no connection as a deadline passes."""
    check_options: Callable[[Mapping[str, int]], None] | None = None
    """Raises ValueError for options that are each in range but do not go together."""
    lowest_entry: Number | None = None
    """The option that an entry must reach, for its seat to be able to play at all."""
    house_risk: tuple[Number, ...] = ()
    """In a banked game, the options that raise what the house can lose. Only the operator may raise them."""
    house_edge: float = 0
    """In a banked game, the part of its bets that good play loses on average. 0 if none has been shown."""
    call_odds: CallOdds | None = None
    """For a jackpot of the kind CALL."""
    prizes: tuple[tuple[str, Number], ...] = ()
    """Where the pot is divided: each `Share`'s name, and the option that has its basis points. For apps to show."""
    seats_since: Mapping[int, int] = field(default_factory=dict)
    """For each of `seats` that version 1 lacks, the first version that has it. Players get those only by asking."""
    pairs_option: Flag | None = None
    """In a game of pairs, the flag without which four seats play each for themselves."""

    @property
    def version(self) -> int:
        """The newest version of the rules. A match that names none is played under the oldest that fits it."""
        return max(self.rules)

    @property
    def usual_seats(self) -> int:
        """The most that version 1 allows, up to four."""
        return max(seats for seats in self.seats if seats <= 4 and seats not in self.seats_since)

    def as_of(self, version: int) -> "Game":
        """The game without the rules, seat counts and options that came after this version."""
        if version >= self.version:
            return self
        return replace(
            self,
            rules={number: rules for number, rules in self.rules.items() if number <= version},
            seats=tuple(seats for seats in self.seats if self.seats_since.get(seats, 1) <= version),
            options=tuple(option for option in self.options if option.since <= version),
        )

    def oldest_version(self, seats: int, options: Mapping[str, int]) -> int:
        """The first version of the rules that can play such a table. An option left out is at its default."""
        changed = (
            each.since for each in self.options if options.get(each.name, each.default) != each.default
        )
        return max([self.seats_since.get(seats, 1), *changed])

    def options_as_of(self, version: int, options: Mapping[str, int]) -> dict[str, int]:
        """`options` without those that came after this version."""
        later = {option.name for option in self.options if option.since > version}
        return {name: value for name, value in options.items() if name not in later}

    def has_pairs(self, seats: int, options: Mapping[str, int]) -> bool:
        """Whether seats 0 and 2 play against 1 and 3 at such a table."""
        flag = self.pairs_option
        return self.in_pairs and seats == 4 and (flag is None or bool(options.get(flag.name, flag.default)))

    def complete(self, options: Mapping[str, int] | None) -> dict[str, int]:
        """Every option with its value, the defaults filled in."""
        given = dict(options or {})
        values = {
            option.name: option.check(given.pop(option.name, option.default)) for option in self.options
        }
        if given:
            known = ", ".join(values) or "none"
            raise ValueError(f"{self.name} has no option {next(iter(given))!r}. Its options: {known}.")
        if self.check_options:
            self.check_options(values)
        return values

    def from_numbers(self, options: Mapping[str, int]) -> dict[str, int]:
        """As `complete`, for options from a proto, where a flag is 0 or 1."""
        flags = {option.name for option in self.options if isinstance(option, Flag)}
        return self.complete(
            {
                name: bool(value) if name in flags and value in (0, 1) else value
                for name, value in options.items()
            }
        )

    def check_entry(self, entry: int, options: Mapping[str, int]) -> int:
        """Raises ValueError for an entry that cannot sit at a table with these options, given complete."""
        self.entry.check(entry)
        if self.lowest_entry and entry < (lowest := options[self.lowest_entry.name]):
            raise ValueError(
                f"{self.entry.name} must be at least {self.lowest_entry.name} ({lowest}), not {entry}."
            )
        return entry

    def cost(self, stake: int, entry: int) -> int:
        """The coins that a seat puts up."""
        return entry if stake and self.stake is StakeKind.BANKED else stake * entry

    def start(
        self,
        seats: int,
        chance: Chance,
        options: Mapping[str, int] | None = None,
        entries: Sequence[int] | None = None,
        version: int | None = None,
    ) -> Match:
        if type(seats) is not int or seats not in self.seats:
            raise ValueError(f"{self.name} is for {self.seat_counts()} seats, not {seats!r}.")
        values = self.complete(options)
        oldest = self.oldest_version(seats, values)
        rules = self.rules.get(oldest if version is None else version)
        if rules is None:
            raise ValueError(
                f"{self.name} has no version {version!r} of its rules; the newest is {self.version}."
            )
        if version is not None and version < oldest:
            raise ValueError(
                f"{self.name} needs version {oldest} of its rules for these seats and options, not {version}."
            )
        return rules(Setup(seats, chance, values, self._entries(seats, entries, values)))

    def seat_counts(self) -> str:
        """As a person writes them: `4`, `2-8` or `2, 4, 5`."""
        first, last = self.seats[0], self.seats[-1]
        if first < last == first + len(self.seats) - 1:
            return f"{first}-{last}"
        return ", ".join(map(str, self.seats))

    def _entries(
        self, seats: int, entries: Sequence[int] | None, options: Mapping[str, int]
    ) -> tuple[int, ...]:
        if entries is None:
            entries = (self.entry.default,) * seats
        if len(entries) != seats:
            raise ValueError(f"entries must have one value a seat: {seats}, not {len(entries)}.")
        try:
            return tuple(self.check_entry(entry, options) for entry in entries)
        except ValueError as error:
            raise ValueError(f"entries: {error}") from None
