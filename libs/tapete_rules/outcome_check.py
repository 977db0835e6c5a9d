"""Whether an outcome can be paid. A game may be anyone's code, so a table asks before it logs the deciding move."""

from collections.abc import Sequence

from tapete_rules.core.game import Game, StakeKind
from tapete_rules.core.outcome import WHOLE, Chips, Outcome, Share
from tapete_rules.core.refusal import RulesFault

_LARGEST = 2**53


def check_outcome(game: Game, seats: int, outcome: Outcome) -> None:
    """Raises RulesFault, naming the game and what is wrong."""
    if problem := _wrong_result(seats, outcome) or _wrong_prizes(game.stake, seats, outcome.prizes):
        raise RulesFault(f"The outcome of {game.id} cannot be paid: {problem}.")


def _wrong_result(seats: int, outcome: Outcome) -> str:
    if len(outcome.scores) != seats or not all(_is_whole(score, -_LARGEST) for score in outcome.scores):
        return "it needs a whole number as the score of each seat"
    if not (_are_seats(outcome.winners, seats) and _are_seats(outcome.jackpot_seats, seats)):
        return "its winners are not different seats of the table"
    return ""


def _wrong_prizes(stake: StakeKind, seats: int, prizes: Sequence[Share | Chips]) -> str:
    if stake is StakeKind.NONE:
        return ""
    if stake is StakeKind.BANKED:
        paid = [each.seat for each in prizes if isinstance(each, Chips) and _is_whole(each.amount, 0)]
        is_right = len(paid) == len(prizes) == seats and _are_seats(paid, seats)
        return "" if is_right else "its prizes are not one amount of chips for each seat"
    shares = [each for each in prizes if isinstance(each, Share) and _is_whole(each.basis_points, 0)]
    if len(shares) < len(prizes) or not all(each.seats and _are_seats(each.seats, seats) for each in shares):
        return "a prize is not a share of the pot for some different seats of the table"
    total = sum(share.basis_points for share in shares)
    return "" if total == WHOLE else f"its shares come to {total} basis points, and the pot is {WHOLE}"


def _is_whole(number: object, least: int) -> bool:
    return type(number) is int and least <= number < _LARGEST


def _are_seats(named: Sequence[int], seats: int) -> bool:
    return len(set(named)) == len(named) and all(_is_whole(seat, 0) and seat < seats for seat in named)
