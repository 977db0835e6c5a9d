import pytest

from tapete.v1 import accounts_pb2 as pb
from tapete.v1.lobby_pb2 import TICKET_STATE_WAITING
from tapete_client import TapeteError
from tapete_lobby.accounts.names import checked_name
from tapete_lobby.model.players import Player
from tapete_lobby.storage import schema
from tests.lobby.running_lobby import GRANT, becomes, on_sqlite, one_table, reason_of


@pytest.mark.parametrize(
    "name",
    [
        "",
        "李雷",
        "\u0645\u06cc\u200c\u0631\u0648\u0645",
        "👩\u200d👩\u200d👧",
        "<b>'; DROP --",
        "=SUM(A1)",
        "x" * 32,
    ],
)
def test_a_name_of_any_script_stays_as_it_is(name):
    assert checked_name(name) == name


def test_a_name_is_composed_and_trimmed_before_it_is_measured():
    assert checked_name(" " + "e\u0301" * 32 + " ") == "é" * 32


@pytest.mark.parametrize(
    "name",
    [
        "x" * 33,
        "x" * 9999,
        "a\0",
        "a\nb",
        "\x1b[31m",
        "\x9b31m",
        "a\u202eb",
        "a\u2066b",
        "a\u2028b",
        " ",
        "\u200d",
    ],
)
def test_a_name_that_is_too_long_or_is_not_plain_text_is_refused(name):
    with pytest.raises(TapeteError) as refused:
        checked_name(name)
    assert refused.value.metadata == {"field": "display_name"}


async def test_a_deleted_account_leaves_only_its_id(lobby):
    secret = "the secret of ana's telephone"
    ana, ben = await lobby.guest(secret), await lobby.guest()
    assert (await ana.set_display_name(" 李雷 ")).display_name == "李雷"
    assert list((await ben.display_names([ana.player_id, ben.player_id, "", "nobody"])).keys()) == [
        ana.player_id
    ]
    await ana.block(ben.player_id)
    waiting = await ana.queue(stake=100)
    assert await reason_of(ben.delete_account(ana.player_id)) == "NOT_YOURS"
    assert await reason_of(lobby.operator.delete_account(ana.player_id)) == "why"

    await ana.delete_account()
    await ana.delete_account()
    assert (await waiting.last()).cancel_reason == "ACCOUNT_DELETED"
    await becomes(ana.coins, (GRANT, 0))
    (row,) = [row for row in await lobby.rows(schema.players) if row.id == ana.player_id]
    assert (row.secret_hash, row.subject_hash, row.name) == (None, None, "")
    assert await lobby.rows(schema.blocks) == []
    for call in (ana.queue(), ana.account(), ana.set_display_name("Ana"), ana.block(ben.player_id)):
        assert await reason_of(call) == "ACCOUNT_DELETED"
    assert (await lobby.guest(secret)).player_id != ana.player_id

    await lobby.operator.delete_account(ben.player_id, "He wrote to ask.")
    assert (await lobby.operator.inspect_player(ben.player_id)).deleted


@on_sqlite
async def test_blocked_players_share_only_rooms_until_the_block_is_taken_back(lobby):
    ana, ben = await lobby.guests(2)
    for _ in range(2):
        await ana.block(ben.player_id)
    assert (await ana.blocked(), await ben.blocked()) == ([ben.player_id], [])
    await lobby.void(await lobby.seat([ana, ben], "bingo60", seats=2))

    streams = [await each.queue("domino", seats=2) for each in (ben, ana)]
    await ben.unblock(ana.player_id)
    assert [ticket.state for ticket in await ben.tickets()] == [TICKET_STATE_WAITING]
    assert len(lobby.plans) == 1
    await ana.unblock(ben.player_id)
    assert await one_table(streams)


@on_sqlite
async def test_the_limits_on_blocks_and_on_names_looked_up(lobby):
    ana = await lobby.guest()
    others = [f"p{number:03}" for number in range(501)]
    async with lobby.runtime.db.write() as connection:
        await connection.insert(schema.players, [vars(Player(id=other, name=other)) for other in others])
        await connection.insert(
            schema.blocks, [{"player": ana.player_id, "other": other} for other in others[:499]]
        )
    await ana.block("p499")
    await ana.block("p499")
    assert await reason_of(ana.block("p500")) == "TOO_MANY_BLOCKS"
    assert await ana.blocked() == others[:500]
    assert await reason_of(ana.block("nobody")) == "UNKNOWN_PLAYER"
    assert await reason_of(ana.block(ana.player_id)) == "player_id"

    assert await ana.display_names(others) == {other: other for other in others}
    too_many = pb.GetDisplayNamesRequest(player_ids=others[:201])
    assert await reason_of(ana.call(ana.accounts.GetDisplayNames, too_many)) == "player_ids"
