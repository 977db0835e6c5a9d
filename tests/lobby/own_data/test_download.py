import asyncio
import json

from tapete_lobby.api.social import own_data
from tapete_lobby.own_data import document
from tapete_runtime.db.schema import changes
from testkit.processes import command
from tests.lobby.running_lobby import never_arrives, on_sqlite, reason_of


async def text_of(client, *whose):
    return "".join([piece async for piece in client.own_data.pieces(*whose)])


async def test_a_player_gets_all_that_is_theirs_and_nothing_of_others(town, monkeypatch):
    monkeypatch.setattr(document, "PAGE", 1)
    monkeypatch.setattr(own_data, "PIECE_CHARACTERS", 500)
    pieces = [piece async for piece in town.ana.own_data.pieces()]
    text, dan = "".join(pieces), town.dan.player_id
    own = json.loads(text)

    assert len(pieces) > 5
    assert (own["format"], own["account"]["display_name"], own["profile"]) == (
        1,
        "Anastasia",
        {"avatar_id": 7},
    )
    assert [match["table_id"] for match in own["matches"]] == town.tables[::-1]
    assert sorted(each["table_id"] for each in own["tickets"]) == sorted(["", *town.tables])
    assert [int(line["amount"]) for line in own["statement"]] == [-100, 5, 100, -100, 100, -100, 10_000]
    assert own["balance"] == {"available": "9905", "held": "100", "entered": "0"}
    assert (own["limits"]["stake"]["left"], own["tournament_ids"]) == ("4900", ["cup"])
    assert sorted(each["text"] for each in own["chat"]["messages"]) == [
        "more passing words",
        "passing words ñ",
        "quoted words",
    ]
    assert own["blocked_player_ids"] == own["chat"]["muted_player_ids"] == [dan]
    assert [each["comment"] for each in own["reports"]["filed"]] == ["a complaint by Ana"]
    assert [each["player_id"] for each in own["friends"]["friends"]] == [town.ben.player_id]
    assert town.hosted.invitation_code in [each["code"] for each in own["invitations"]["private_tables"]]
    assert [
        each["seat_ready"]["table_id"] for each in own["notifications"] if "seat_ready" in each
    ] == town.tables

    assert text.isascii()
    for hidden in ("words of another", "by Cai", "by the operator", "olga", "secret", "hash"):
        assert hidden not in text
    del own["matches"]  # where she sat with Cai
    assert town.cai.player_id not in json.dumps(own)


@on_sqlite
async def test_who_may_download_and_how_often(lobby, tmp_path):
    ana, ben = await lobby.guests(2)
    assert await reason_of(text_of(ben, ana.player_id)) == "NOT_YOURS"
    lobby.faults["ListStatementRequest"] = never_arrives
    (folder := tmp_path / "downloads").mkdir()
    assert await reason_of(ben.own_data.save(folder / "ben.json")) == "UNAVAILABLE"
    assert list(folder.iterdir()) == []
    lobby.faults = {"GetBalanceRequest": never_arrives}
    assert await reason_of(text_of(ana)) == "UNAVAILABLE"  # which is not counted
    lobby.faults.clear()

    await lobby.operator.suspend_player(ana.player_id, "cheating")
    await lobby.system.server.dispatcher._barred.ask_for_bars()
    for _ in range(5):
        assert json.loads(await text_of(ana))["account"]["suspended"]
    assert await reason_of(text_of(ana)) == "RATE_LIMITED"
    await ben.delete_account()
    assert await reason_of(text_of(ben)) == "ACCOUNT_DELETED"

    assert await reason_of(text_of(lobby.operator, ana.player_id)) == "why"
    await ana.limits.set_loss(1500)
    await ana.limits.set_loss(None)
    settings = {"address": lobby.system.address, "keys": str(lobby.settings.keys_file)}

    def admin(*arguments):
        return asyncio.to_thread(command, "admin", *arguments, settings=settings)

    done = await admin("player-data", ana.player_id, folder / "ana.json", "--why", "she asked")
    assert done.returncode == 0, done.stderr
    assert json.loads((folder / "ana.json").read_text())["account"]["player_id"] == ana.player_id
    recorded = [(row.target, row.why) for row in await lobby.rows(changes) if row.action == "download data"]
    assert recorded == [(ana.player_id, "she asked")]
    assert (
        "Own loss limit: 1,500 a day, with 1,500 left. It ends at"
        in (await admin("player", ana.player_id)).stdout
    )
