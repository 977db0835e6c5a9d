"""The refusals that follow from a player's own limits. The wallet decides them, and the lobby passes them on."""

from grpc import StatusCode

from tapete_rpc.errors import TapeteError

SENTENCES = {
    "SELF_EXCLUDED": "You have excluded yourself, so for now you can neither stake coins nor get the daily grant.",
    "STAKE_LIMIT": "That would pass the limit that you have set on what you stake in a day.",
    "LOSS_LIMIT": "That could pass the limit that you have set on what you lose in a day.",
}


def past_play_limit(reason: str) -> TapeteError:
    return TapeteError(StatusCode.FAILED_PRECONDITION, reason, SENTENCES[reason])
