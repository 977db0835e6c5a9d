"""Deleting an account leaves only what is listed here. Each SQL table of the lobby's must be in one of the lists."""

import tapete_lobby.service  # noqa: F401 - it defines every table
from tapete_lobby.storage.schema import metadata
from tests.lobby.running_lobby import on_sqlite

ERASED = """
    tickets profiles notifications friendships friend_codes presences
    invitations places chat_messages mutes entries"""
"""Each has something of Ana's before she deletes her account, and nothing after.

An entry to a tournament that has begun would keep her id, as its steps do.
"""
KEEPS_THE_ID = {
    "players": "so that a credential brings back its suspension and limits",
    "feed": "results, which the audit and other players' histories need",
    "history": "made from the feed",
    "statistics": "made from the feed",
    "prizes": "made from the feed",
    "public_matches": "made from the feed",
    "ratings": "made from the feed",
    "tournament_steps": "which the ledger has too, and from which other players' standings follow",
    "standings": "made from the feed, and hidden",
    "planned_tables": "until a match in play has ended",
    "closed_tickets": "for a day",
    "allowances": "counts, for a day at most",
    "inboxes": "empty, for a while, so that no late notification opens it again",
    "bar_changes": "until the wallet has been told",
    "bar_list": "while a token may work",
    "online_players": "until the player's streams have ended",
    "player_totals": "made from the feed",
    "pairs": "made from the feed",
    "blocks": "other players' blocks, which are theirs",
}
KEEPS_AN_OPEN_REPORT = "reports report_quotes"
NOTHING_PERSONAL = """
    mark_key paused_games releases unsettled cursors rungs announcements told_credits chats presence_replicas
    tournaments schedules staff_tokens webhooks game_totals"""


WORDS = {"Anastasia", "anastasia", "quoted words", "passing words", "a complaint by Ana"}


async def found_in(lobby, wanted):
    """By table, which of the texts are in it. Protobuf stores text as it is, so bytes are searched too."""
    stored = {
        name: repr(list(map(tuple, await lobby.rows(table)))) for name, table in metadata.tables.items()
    }
    return {
        name: found for name, rows in stored.items() if (found := {each for each in wanted if each in rows})
    }


def test_every_table_is_in_one_list():
    listed = [*ERASED.split(), *KEEPS_THE_ID, *KEEPS_AN_OPEN_REPORT.split(), *NOTHING_PERSONAL.split()]
    assert sorted(listed) == sorted(metadata.tables)


@on_sqlite
async def test_only_what_is_listed_outlives_an_account(town):
    lobby, ana = town.lobby, town.ana
    player = ana.player_id
    (row,) = [each for each in await lobby.rows(metadata.tables["players"]) if each.id == player]
    wanted = {player, row.secret_hash, await ana.friends.code(), *WORDS}
    before = await found_in(lobby, wanted)
    assert set().union(*before.values()) == wanted
    assert before.keys() >= set(ERASED.split())
    assert not before.keys() & set(NOTHING_PERSONAL.split())

    await ana.delete_account()
    after = await found_in(lobby, wanted)
    left = {name: texts for name, texts in after.items() if not (name in KEEPS_THE_ID and texts == {player})}
    assert left == {"reports": {player, "Anastasia"}, "report_quotes": {player, "quoted words"}}
    assert [tuple(each) for each in await lobby.rows(metadata.tables["blocks"])] == [
        (town.cai.player_id, player)
    ]
