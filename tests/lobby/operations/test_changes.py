from tapete.v1.jackpot_pb2 import SetPoolRequest
from tapete.v1.staff_pb2 import SearchChangesRequest
from tapete_runtime.auth.key_file import rotate_keys
from tapete_runtime.auth.tokens import Role
from tests.lobby.operations.desk import listed
from tests.lobby.running_lobby import reason_of


async def test_the_changes_of_every_service_are_one_record_that_can_be_searched(server_clock, lobby):
    olga, shop, ana = lobby.operator, lobby.caller(Role.BACK_END, "shop"), (await lobby.guest()).player_id
    server_clock.stop()
    await olga.pause_game("tute", "Avería 50%")
    await olga.adjust(ana, 7, "goodwill")
    await shop.adjust(ana, -3, "a hat", key="GPA.1234")
    await olga.call(
        olga.jackpot.SetPool, SetPoolRequest(game="bingo75", stake=100, start=3000, why="a launch")
    )
    server_clock.advance(1)
    await olga.suspend_player(ana, "goodwill ran out")
    server_clock.advance(1)
    rotate_keys(lobby.settings.keys_file, after_s=300, who="root", why="yearly")
    lobby.system.tokens.reload_keys()

    async def found(text="", **more):
        return [each.action for each in await listed(olga.staff.changes(text, **more))]

    every = ["rotate keys", "suspend player", "pause game", "debit 3 coins", "credit 7 coins", "set pool"]
    pages = olga.pages(olga.staff.stub.SearchChanges, SearchChangesRequest(page_size=1))
    changes = [each async for page in pages for each in page.changes]
    assert [each.action for each in changes] == every  # four of them in one millisecond
    assert (
        await found(target=ana) == await found(ana) == ["suspend player", "debit 3 coins", "credit 7 coins"]
    )
    assert await found("GOODWILL") == ["suspend player", "credit 7 coins"]
    assert await found("goodwill credit") == await found("Credit 7 coins") == ["credit 7 coins"]
    assert await found(who="Shop") == await found("gpa.1234") == ["debit 3 coins"]
    assert await found("Avería") == await found("%") == ["pause game"]
    assert await found("yearly", who="root") == ["rotate keys"]
    assert await found(from_ms=changes[1].time_ms, before_ms=changes[0].time_ms) == ["suspend player"]
    assert await reason_of(found("a b c d e f g")) == await reason_of(found("\x00")) == "text"
