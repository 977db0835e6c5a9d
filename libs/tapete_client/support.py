"""What this SDK tells a server that it can play and check."""

from functools import cache

from tapete.v1.lobby_pb2 import ClientSupport
from tapete_rpc.client_level import CLIENT_LEVEL
from tapete_rules import GAMES


@cache
def client_support() -> ClientSupport:
    """Not a constant, since working it out loads the plug-ins, and a plug-in may import this SDK."""
    return ClientSupport(
        level=CLIENT_LEVEL,
        rules={game.id: game.version for game in GAMES.values() if game.version > 1},
        log_format=1,
    )
