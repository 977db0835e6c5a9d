"""What a client says that it can play: the level of the API that it was written for, and its versions of the rules."""

from grpc import StatusCode

from tapete.v1.lobby_pb2 import ClientSupport
from tapete_rpc.errors import TapeteError
from tapete_rules.catalogue import BUILT_IN

CLIENT_LEVEL = 2
"""This release's. A client that gives none is of level 1, release 0.1.0's."""
_PLUG_INS_LEVEL = 2


def known_rules(support: ClientSupport, game: str) -> int:
    """The newest version of a game's rules that the client knows. 0 if it could not even show the game.

    From level 2 a client can play a plug-in that it lacks, since the table describes the view.
    """
    if game not in BUILT_IN and support.level < _PLUG_INS_LEVEL:
        return 0
    return max(1, support.rules.get(game, 1))


def check_knows_rules(support: ClientSupport, game: str, needed: int) -> None:
    """Refuses a client that could not draw or check a table that needs this version of the rules."""
    if known_rules(support, game) < needed:
        sentence = "This app is too old for such a table. Update it."
        metadata = {"game": game, "rules_version": needed}
        raise TapeteError(StatusCode.FAILED_PRECONDITION, "CLIENT_TOO_OLD", sentence, metadata=metadata)
