"""The lobby's scopes, and what each guards. A write that takes none of the others' runs beside them.

Two things are in no scope. A player's row is guarded by its version, which a new ticket raises too, so that a player
has one at most. A seated ticket, like a live table, can only be deleted, and whoever does so first has done it.

What is rare, such as an operator's change, takes the whole store.
"""

from collections.abc import Collection

ACCOUNTS = "accounts"
"""Who has which credential or mark, the counts of new players, and the bars that are still to be carried."""
FEED = "feed"
"""The feed's positions, and the unsettled matches."""
PROJECTIONS = "projections"
"""All that is made from the feed, and the list of bars."""
SCHEDULES = "schedules"
"""The schedules of tournaments."""
RELEASES = "releases"
"""Striking off the holds that have been given back, and the tournaments' steps that the ledger has."""


def of_queue(queue: str) -> str:
    """A queue's tickets until they are seated, its tables until they are open, and its invitation or tournament."""
    return f"queue:{queue}"


def of_player(player: str) -> str:
    """A player's blocks, mutes and friends, and their counts of messages, reports, requests, entries and guesses."""
    return f"player:{player}"


def of_chat(table_id: str) -> str:
    """A table's chat: its positions, and its count of messages."""
    return f"chat:{table_id}"


class Overlap(Exception):
    """Another write may have changed what this one read. It must start again, with these scopes as well."""

    def __init__(self, scopes: Collection[str] = ()) -> None:
        self.scopes = scopes
