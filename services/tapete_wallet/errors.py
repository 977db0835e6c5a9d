"""Why the wallet says no."""

import json

from grpc import StatusCode

from tapete_rpc.errors import TapeteError


def unknown_player(player: str) -> TapeteError:
    return TapeteError(StatusCode.NOT_FOUND, "UNKNOWN_PLAYER", f"There is no account for player {player}.")


def too_few_coins(needed: int, available: int) -> TapeteError:
    sentence = f"That takes {needed} coins, and the balance is {available}."
    amounts = {"needed": needed, "available": available}
    return TapeteError(StatusCode.FAILED_PRECONDITION, "INSUFFICIENT_COINS", sentence, metadata=amounts)


def too_many_coins() -> TapeteError:
    return TapeteError(StatusCode.OUT_OF_RANGE, "TOO_MANY_COINS", "That would take an account past 64 bits.")


def key_reused(key: str) -> TapeteError:
    return TapeteError(
        StatusCode.ALREADY_EXISTS, "KEY_REUSED", f"The key {key} was used for another request."
    )


def hold_released(hold: str) -> TapeteError:
    return TapeteError(StatusCode.FAILED_PRECONDITION, "HOLD_RELEASED", f"The hold {hold} has been released.")


def no_daily_grant() -> TapeteError:
    return TapeteError(StatusCode.FAILED_PRECONDITION, "NO_DAILY_GRANT", "This server gives no daily grant.")


def no_top_up() -> TapeteError:
    return TapeteError(StatusCode.FAILED_PRECONDITION, "NO_TOP_UP", "This server gives no top-up.")


def not_broke(coins: int, below: int) -> TapeteError:
    sentence = (
        f"A top-up is for those with under {below} coins. You have {coins}, counting stakes and entries."
    )
    amounts = {"coins": coins, "below": below}
    return TapeteError(StatusCode.FAILED_PRECONDITION, "NOT_BROKE", sentence, metadata=amounts)


def nothing_to_refund() -> TapeteError:
    sentence = "That player has lost no coins in that match, or it has yet to be paid."
    return TapeteError(StatusCode.FAILED_PRECONDITION, "NOTHING_TO_REFUND", sentence)


def already_refunded() -> TapeteError:
    return TapeteError(StatusCode.ALREADY_EXISTS, "ALREADY_REFUNDED", "That loss has been refunded already.")


def refund_limit(needed: int, left: int) -> TapeteError:
    sentence = f"That refund is {needed} coins, and you can refund {left} more today. Ask an operator."
    amounts = {"needed": needed, "left": left}
    return TapeteError(StatusCode.FAILED_PRECONDITION, "REFUND_LIMIT", sentence, metadata=amounts)


def step_does_not_fit(key: str, problem: str) -> TapeteError:
    return TapeteError(StatusCode.FAILED_PRECONDITION, "STEP_DOES_NOT_FIT", f"The step {key} {problem}.")


def barred() -> TapeteError:
    sentence = "This account is suspended or deleted, so it gets no grant."
    return TapeteError(StatusCode.PERMISSION_DENIED, "PLAYER_BARRED", sentence)


def event_does_not_fit(sentence: str) -> TapeteError:
    """For an event, which is then parked for an operator to look at."""
    return TapeteError(StatusCode.FAILED_PRECONDITION, "EVENT_DOES_NOT_FIT", sentence)


def stored_form(error: TapeteError) -> str:
    return json.dumps([error.code.name, error.reason, error.sentence, error.metadata])


def from_stored_form(stored: str) -> TapeteError:
    code, reason, sentence, metadata = json.loads(stored)
    return TapeteError(StatusCode[code], reason, sentence, metadata=metadata)
