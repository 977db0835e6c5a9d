"""A game's typed options, and what a match is set up with."""

from collections.abc import Mapping
from dataclasses import dataclass

from tapete_rules.core.chance import Chance


@dataclass(frozen=True)
class Flag:
    """An option that is on or off. List it in `Game.options`, and read it with `Setup.flag`."""

    name: str
    description: str
    default: bool = False
    since: int = 1
    """The first version of the rules that has it. Earlier ones play as its default does."""

    def check(self, value: object) -> bool:
        if not isinstance(value, bool):
            raise ValueError(f"{self.name} must be true or false, not {value!r}.")
        return value


@dataclass(frozen=True)
class Number:
    """An option from `low` to `high`, both included. List it in `Game.options`, and read it with `Setup.number`."""

    name: str
    description: str
    default: int
    low: int
    high: int
    since: int = 1
    """The first version of the rules that has it. Earlier ones play as its default does."""

    def check(self, value: object) -> int:
        if type(value) is not int or not self.low <= value <= self.high:
            raise ValueError(
                f"{self.name} must be a whole number from {self.low} to {self.high}, not {value!r}."
            )
        return value


Option = Flag | Number


@dataclass(frozen=True)
class Setup:
    """Checked and complete: every option has its value, and every seat its entry."""

    seats: int
    chance: Chance
    options: Mapping[str, int]
    entries: tuple[int, ...]

    def flag(self, option: Flag) -> bool:
        """This match's value of one of its game's flags."""
        return bool(self.options[option.name])

    def number(self, option: Number) -> int:
        """This match's value of one of its game's numbers."""
        return self.options[option.name]
