"""The Python SDK. It hides tokens, seeds, retries and resuming.

The names exported here are its public face. The modules behind them may change.
"""

from tapete_client.client import Client
from tapete_client.connection import Addresses
from tapete_client.joining import TicketClosed
from tapete_client.messages import events_of, view_of
from tapete_client.proving import Proved, check_proof, prove
from tapete_client.table import MoveRefused, Table
from tapete_client.tournaments import tournament_terms
from tapete_client.verifying import Unverified, Verified, save_seal, verify
from tapete_rpc.errors import TapeteError
from tapete_rules.structured_moves import expand, spell

__all__ = [
    "Addresses",
    "Client",
    "MoveRefused",
    "Proved",
    "Table",
    "TapeteError",
    "TicketClosed",
    "Unverified",
    "Verified",
    "check_proof",
    "events_of",
    "expand",
    "prove",
    "save_seal",
    "spell",
    "tournament_terms",
    "verify",
    "view_of",
]
