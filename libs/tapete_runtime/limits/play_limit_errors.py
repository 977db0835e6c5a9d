"""The refusals that follow from a player's own limits. The wallet decides them, and the lobby passes them on."""

from grpc import StatusCode

from tapete_rpc.errors import TapeteError

PLAY_LIMIT_REASONS = ("SELF_EXCLUDED", "STAKE_LIMIT", "LOSS_LIMIT")


def past_play_limit(reason: str) -> TapeteError:
    if reason == "STAKE_LIMIT":
        sentence = "That would pass the limit that you have set on what you stake in a day."
        return TapeteError(StatusCode.FAILED_PRECONDITION, "STAKE_LIMIT", sentence)
    if reason == "LOSS_LIMIT":
        sentence = "That could pass the limit that you have set on what you lose in a day."
        return TapeteError(StatusCode.FAILED_PRECONDITION, "LOSS_LIMIT", sentence)
    sentence = "You have excluded yourself, so for now you can neither stake coins nor get the daily grant."
    return TapeteError(StatusCode.FAILED_PRECONDITION, "SELF_EXCLUDED", sentence)
