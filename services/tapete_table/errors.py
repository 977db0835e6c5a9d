"""The table's refusals of a whole call. A refused action is an answer instead, and leaves its stream open."""

from grpc import StatusCode

from tapete_rpc.errors import TapeteError


def unknown_table() -> TapeteError:
    return TapeteError(StatusCode.NOT_FOUND, "UNKNOWN_TABLE", "There is no such table.")


def not_seated() -> TapeteError:
    return TapeteError(StatusCode.PERMISSION_DENIED, "NOT_SEATED", "You have no seat at this table.")


def private_table() -> TapeteError:
    return TapeteError(StatusCode.PERMISSION_DENIED, "PRIVATE_TABLE", "A private table has no spectators.")


def set_aside() -> TapeteError:
    sentence = "This match cannot go on. The operator has been told, and can refund it."
    return TapeteError(StatusCode.FAILED_PRECONDITION, "TABLE_SET_ASIDE", sentence)


def still_in_play() -> TapeteError:
    return TapeteError(
        StatusCode.FAILED_PRECONDITION, "MATCH_IN_PLAY", "A log is given out once its match is over."
    )


def already_over() -> TapeteError:
    return TapeteError(
        StatusCode.FAILED_PRECONDITION, "MATCH_OVER", "The match has ended, so it cannot be voided."
    )


def seq_ahead(last: int) -> TapeteError:
    sentence = f"after_seq must be from 0 to {last}, the table's last entry."
    return TapeteError(StatusCode.OUT_OF_RANGE, "UNKNOWN_SEQ", sentence, metadata={"last_seq": last})
