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


def log_pruned(period: int) -> TapeteError:
    sentence = (
        f"This match's log is no longer on the server. The operator's export of period {period} has it."
    )
    return TapeteError(StatusCode.FAILED_PRECONDITION, "LOG_PRUNED", sentence, metadata={"period": period})


def period_pruned(asked: int, pruned: int) -> TapeteError:
    sentence = (
        f"Period {asked} cannot be exported again, since logs that it holds have been pruned from period {pruned}."
        " Use the export that was taken before."
    )
    return TapeteError(StatusCode.FAILED_PRECONDITION, "PERIOD_PRUNED", sentence, metadata={"period": pruned})


def not_prunable(asked: int, last: int, why: str) -> TapeteError:
    sentence = f"Logs cannot be pruned through period {asked}. {why}"
    return TapeteError(
        StatusCode.FAILED_PRECONDITION, "PERIOD_NOT_PRUNABLE", sentence, metadata={"prunable_through": last}
    )


def seq_ahead(last: int) -> TapeteError:
    sentence = f"after_seq must be from 0 to {last}, the table's last entry."
    return TapeteError(StatusCode.OUT_OF_RANGE, "UNKNOWN_SEQ", sentence, metadata={"last_seq": last})
