import asyncio

import pytest

from tapete.v1 import staff_pb2 as pb
from tapete_client import TapeteError
from tapete_lobby.operations.schema import staff_tokens
from tapete_runtime.auth.tokens import Role
from tapete_runtime.rpc import named_tokens
from testkit.harness import eventually
from tests.lobby.operations.desk import listed, named
from tests.lobby.running_lobby import never_arrives, on_sqlite, reason_of


@pytest.fixture(autouse=True)
def _always_ask(monkeypatch):
    monkeypatch.setattr(named_tokens, "FRESH_SECONDS", 0)


def use(caller, code):
    return caller.call(caller.staff.stub.UseConsoleLink, pb.UseConsoleLinkRequest(code=code))


async def test_one_token_is_revoked_with_its_streams_and_the_others_go_on(lobby):
    player = await lobby.guest()
    (shop, added), (other, _) = (
        await named(lobby, Role.BACK_END, "shop"),
        await named(lobby, Role.BACK_END, "shop"),
    )
    assert await shop.adjust(player.player_id, 5, "an order") == 10_005
    watching = asyncio.create_task(anext(shop.watch_feed()))
    await eventually(lambda: lobby.system.server.dispatcher.streams.named)

    for _ in range(2):
        await lobby.operator.staff.revoke(added.token.id, "leaked")
    assert await reason_of(shop.adjust(player.player_id, 5, "an order")) == "TOKEN_INVALID"
    assert await reason_of(watching) == "TOKEN_INVALID"
    assert await other.adjust(player.player_id, 5, "an order") == 10_010
    again = pb.AddStaffTokenRequest(token=shop.token, why="back")
    assert (
        await reason_of(lobby.operator.call(lobby.operator.staff.stub.AddStaffToken, again)) == "TOKEN_SPENT"
    )

    tokens = await listed(lobby.operator.staff.tokens())
    assert sorted((each.name, each.role, each.added_by, bool(each.revoked_ms)) for each in tokens) == [
        ("shop", "back_end", "olga", False),
        ("shop", "back_end", "olga", True),
    ]
    changes = await listed(lobby.operator.staff.changes(target=added.token.id))
    assert [each.action for each in changes] == [
        "revoke back_end token of shop",
        "add back_end token for shop",
    ]


async def test_a_link_signs_in_once_and_the_store_never_has_its_token(lobby):
    sam, added = await named(lobby, as_link=True)
    assert sam.token not in repr(await lobby.rows(staff_tokens))
    browser = lobby.caller()
    assert await reason_of(use(browser, added.link_code[:-1])) == "LINK_INVALID"
    tries = await asyncio.gather(*(use(browser, added.link_code) for _ in range(4)), return_exceptions=True)
    assert [each.reason for each in tries if isinstance(each, TapeteError)] == ["LINK_INVALID"] * 3
    (browser.token,) = (each.token for each in tries if not isinstance(each, TapeteError))

    own = (await browser.call(browser.staff.stub.GetOwnToken, pb.GetOwnTokenRequest())).token
    assert (own.id, own.name, own.role) == (added.token.id, "sam", "support")
    await browser.call(browser.staff.stub.SignOut, pb.SignOutRequest())
    assert await reason_of(browser.status()) == "TOKEN_INVALID"


@on_sqlite
async def test_a_link_ends_with_its_time_or_its_token(server_clock, lobby):
    (_, late), (_, revoked) = await named(lobby, as_link=True), await named(lobby, as_link=True)
    await lobby.operator.staff.revoke(revoked.token.id, "sent to the wrong address")
    assert await reason_of(use(lobby.caller(), revoked.link_code)) == "LINK_INVALID"
    server_clock.advance(3601)
    assert await reason_of(use(lobby.caller(), late.link_code)) == "LINK_INVALID"


@on_sqlite
async def test_a_named_token_works_only_while_the_lobby_vouches_for_it(lobby, monkeypatch):
    unlisted = lobby.caller()
    unlisted.token = lobby.system.tokens.issue(Role.OPERATOR, "eve", 600, token_id="never-added")
    assert await reason_of(unlisted.status()) == "TOKEN_INVALID"

    sam, _ = await named(lobby)
    await sam.status()
    lobby.faults["CheckStaffTokenRequest"] = never_arrives
    monkeypatch.setattr(named_tokens, "STALE_SECONDS", 3600)
    await sam.status()
    monkeypatch.setattr(named_tokens, "STALE_SECONDS", 0)
    assert await reason_of(sam.status()) == "SERVICE_UNAVAILABLE"

    issue, stub = lobby.system.tokens.issue, lobby.operator.staff.stub
    for field, request in (
        ("token", {"token": "nonsense"}),
        ("token", {"token": issue(Role.SUPPORT, "sam", 600)}),
        ("token", {"token": issue(Role.SERVICE, "sam", 600, token_id="a")}),
        ("as_link", {"token": issue(Role.BACK_END, "shop", 600, token_id="b"), "as_link": True}),
    ):
        adding = lobby.operator.call(stub.AddStaffToken, pb.AddStaffTokenRequest(why="a test", **request))
        assert await reason_of(adding) == field
