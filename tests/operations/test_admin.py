"""`tapete admin` against a `tapete up` of its own. The commands run in this process, which saves a second each."""

import asyncio
import json
import re
import sqlite3
import time
from contextlib import AsyncExitStack, closing
from urllib.request import urlopen

import pytest
from typer.testing import CliRunner

from tapete_cli.main import app
from tapete_commands.output import sentence_for
from tapete_runtime.auth.keys import Keys
from tapete_runtime.auth.tokens import Tokens
from testkit.harness import Clients, refusal, seated
from testkit.processes import Process
from testkit.servers import free_port, wait_until
from tests.lobby.operations.desk import lost_by


class Operator:
    def __init__(self, data, address):
        self.data, self._address = data, address

    def attempt(self, line, *more):
        variables = {"TAPETE_DATA": str(self.data), "TAPETE_ADDRESS": self._address, "LOGNAME": "ana"}
        return CliRunner().invoke(app, ["admin", *line.split(), *more], env=variables)

    def __call__(self, line, *more):
        done = self.attempt(line, *more)
        assert done.exit_code == 0, (done.output, done.exception)
        return json.loads(done.stdout) if "--json" in line else done.stdout

    def last_change(self):
        (change,) = self("changes --last 1 --json")
        return change["who"], change["action"], change["target"], change["why"]

    def with_clients(self, work):
        async def run():
            async with AsyncExitStack() as stack:
                return await work(Clients(self._address, Tokens(Keys(self.data / "keys.json")), stack))

        return asyncio.run(run())

    def new_player(self):
        return self.with_clients(lambda system: system.guest()).player_id


@pytest.fixture(scope="module")
def admin(tmp_path_factory):
    folder = tmp_path_factory.mktemp("admin")
    server = Process(["up"], {"data": folder / "data", "clocks": {"percent": 10_000}}, folder / "log")
    try:
        server.start()
        yield Operator(folder / "data", server.address)
    finally:
        server.stop()


def test_a_table_is_found_inspected_and_voided(admin):
    async def sit(system):
        return (await seated(await system.guests(4), "brisca", 100))[0].info

    info = admin.with_clients(sit)
    table, player = info.table_id, info.seats[0].player_id
    assert re.search(rf"{table} +brisca", admin("tables"))
    assert "brisca, public, for a stake of 100: playing." in admin(f"table {table}")
    assert f"Now seated: brisca, for a stake of 100, at table {table}." in admin(f"player {player}")
    assert admin(f"player {player} --json")["balance"] == {"available": "9900", "held": "100", "entered": "0"}

    assert "400 coins go back" in admin(f"void {table} --why", "two seats colluded")
    assert admin.last_change() == ("ana", "void", table, "two seats colluded")
    assert admin(f"table {table} --json")["update"]["ending"]["paid"] == ["100"] * 4
    assert "Why: two seats colluded" in admin(f"table {table}")
    assert admin("tables --json") == []


def test_an_announcement_is_made_listed_and_withdrawn_and_a_name_is_reset(admin):
    text = "[red]Closing[/red] at ten"
    assert "Announcement closing is shown until" in admin(
        "announce --key closing --hours 2 --why works", text
    )
    assert text in admin("announcements")
    admin("withdraw-announcement closing --why finished")
    assert admin("announcements --json") == []

    async def named(system):
        guest = await system.guest()
        return (await guest.set_display_name("Rude")).player_id

    player = admin.with_clients(named)
    admin(f"reset-name {player} --why reported")
    assert admin.last_change() == ("ana", "reset name", player, "reported")
    assert admin(f"player {player}").startswith("No name")


def test_credits_and_debits_say_who_and_why_and_a_key_pays_once(admin):
    player = admin.new_player()
    for _ in range(2):
        assert "10,250" in admin(f"credit {player} 250 --key ticket-17 --why goodwill")
    assert "10,200" in admin(f"debit {player} 50 --why chargeback")
    assert admin.attempt(f"debit {player} 10201 --why greed").exception.reason == "INSUFFICIENT_COINS"
    lines = admin(f"player {player} --lines 2 --json")["statement"]
    assert [(line["amount"], line["who"], line["why"]) for line in lines] == [
        ("-50", "ana", "chargeback"),
        ("250", "ana", "goodwill"),
    ]


def test_a_player_is_suspended_and_reinstated(admin):
    player = admin.new_player()
    admin(f"suspend {player} --why abuse")
    assert admin.last_change() == ("ana", "suspend player", player, "abuse")
    assert ", suspended." in admin(f"player {player}")
    admin(f"reinstate {player} --why appeal")
    assert "in good standing" in admin(f"player {player}")


def test_a_game_is_paused_and_resumed(admin):
    def paused():
        return [
            game.id for game in admin.with_clients(lambda system: system.operator().games()) if game.paused
        ]

    admin("pause mus --why fault")
    assert (paused(), admin.last_change()) == (["mus"], ("ana", "pause game", "mus", "fault"))
    admin("resume mus --why mended")
    assert paused() == []


def test_a_pool_is_set_and_leaderboards_are_rebuilt(admin):
    admin("set-pool bingo75 500 --start 60000 --why feast")
    pools = {(pool["game"], pool["stake"]): pool["amount"] for pool in admin("pools --json")}
    assert (pools["bingo75", "500"], pools["bingo75", "100"]) == ("60000", "2000")
    admin("rebuild-leaderboards --why doubt")
    assert re.search(r"lobby +ana +rebuild leaderboards .*\n.*jackpot +ana +set pool", admin("changes"))


def test_a_parked_event_is_listed_and_sent_again(admin):
    row = "INSERT INTO outbox (id, consumer, event, created_at, due_at, sends, failures, parked, error)"
    with closing(sqlite3.connect(admin.data / "table.sqlite", timeout=10)) as db, db:
        db.execute(f"{row} VALUES ('left:t:0:lobby', 'lobby', x'1200', 0, 1e18, 5, 5, 1, 'it broke')")
    assert re.search(r"table +lobby +left:t:0:lobby .* it broke", admin("parked"))
    assert "No such event" in sentence_for(admin.attempt("retry --event other --why mended").exception)
    assert admin("retry --why mended") == "Events sent again: 1.\n"
    assert admin("parked --json") == []
    assert admin.last_change() == ("ana", "retry events", "all", "mended")


def test_a_rotation_is_recorded_and_can_revoke_tokens(admin):
    old = admin("token auditor").strip()

    def accepts_old():
        return CliRunner().invoke(app, ["admin", "pools", f"--data={admin.data}"], env={"TAPETE_TOKEN": old})

    assert accepts_old().exit_code == 0
    admin("keys rotate --revoke-tokens --why leak")
    wait_until(lambda: accepts_old().exit_code, "the revocation")
    listed = admin("keys list --json")
    assert [(key["tokens_revoked"], key["who"], key["why"]) for key in listed] == [
        (True, "", "the first key"),
        (False, "ana", "leak"),
    ]
    assert len(json.loads(admin("keys public --data", str(admin.data)))["keys"]) == 2
    assert not re.search("[0-9a-f]{64}", admin("keys list") + json.dumps(listed))


def test_health_tells_a_serving_address_from_a_dead_one(admin):
    assert admin("health --json") == dict.fromkeys(["lobby", "table", "wallet", "jackpot"], "serving")
    dead = admin.attempt(f"health table --address 127.0.0.1:{free_port()}")
    assert (dead.exit_code, dead.stdout) == (1, "table: unreachable\n")


@pytest.mark.parametrize(
    "line",
    [
        *(
            "void t",
            "credit p 1",
            "debit p 1",
            "suspend p",
            "reinstate p",
            "pause mus",
            "resume mus",
            "retry",
        ),
        *("set-pool bingo90 100 --start 1", "rebuild-leaderboards", "keys rotate", "restore b", "restored"),
    ],
)
def test_no_change_is_made_without_a_reason(admin, line):
    assert "Missing option '--why'" in admin.attempt(line).output
    assert "Say why" in sentence_for(admin.attempt(line, "--why", " ").exception)


def test_an_exported_period_is_pruned(admin, tmp_path):
    def is_prunable():
        admin.with_clients(
            lambda system: system.operator().export(tmp_path / str(len(list(tmp_path.iterdir()))))
        )
        return admin("prune --json")["prunable_through"] != "0"

    assert "No logs are pruned.\nPeriod 1 stays until it and period 2 have been exported." in admin("prune")
    assert admin.attempt("prune --through 1").exit_code != 0
    while not is_prunable():
        pass
    assert "You can prune through period" in admin("prune")
    assert "Logs are pruned through period 1." in admin("prune --through 1 --why room")
    assert admin.last_change() == ("ana", "prune logs", "through period 1", "room")


def test_a_complaint_is_settled_from_a_name(admin, tmp_path):
    async def lose(system):
        ana, bea = await system.guests(2)
        await ana.set_display_name("Ángela")
        await bea.set_display_name("=cmd()")
        await lost_by(ana, bea)
        return bea.player_id

    winner = admin.with_clients(lose)
    player = admin("find angela --json")[0]["account"]["player_id"]
    assert re.search(rf"{player} +Ángela .* domino-express", admin("find ANGELA"))
    table = admin(f"matches --player {player} --json")[0]["table_id"]
    assert re.search(rf"{table} +domino-express .* finished +100 +-100", admin(f"matches --player {player}"))
    assert table in admin("matches")
    assert "the house" in admin(f"moves {table}")
    assert len(admin(f"moves {table} --json")[-1]["views"]) == 2
    assert "A refund of 100 coins" in admin(f"refund {table} {player} --why robbed")
    assert re.search(rf"{player} +100 .* ana +robbed", admin(f"losses {table}"))
    assert re.search(
        r"wallet +ana +refund 100 coins", admin(f"changes --text robbed --target {player} --since 2020-01-01")
    )
    assert admin("changes --text robbed --before 2020-01-01 --json") == admin("changes wallet --json") == []

    assert "robbed" in admin(f"changes --since {time.strftime('%H:%M', time.gmtime(time.time() - 3600))}")
    for slip in ("matches --player Ana", "reports --player Ana", "pairs --player Ana", f"pair {player} Bea"):
        assert sentence_for(admin.attempt(slip).exception) == "There is no such player."
    assert "No match with that id" in sentence_for(admin.attempt(f"losses {player}").exception)

    wait_until(lambda: admin(f"pairs --player {player} --json"), "the pair")
    assert re.search(rf"{player} +Ángela +{winner} .* 86 +0", admin(f"pairs --player {player}"))
    assert re.search(rf"{table} .* public +86", admin(f"pair {player} {winner}"))
    assert re.search(r"domino-express +2 +1 +200 ", admin("figures --by-game"))
    admin(f"winners --csv {tmp_path / 'winners.csv'} --game", "Domino Express")
    assert (tmp_path / "winners.csv").read_text("utf-8-sig").splitlines() == [
        '"player_id","display_name","matches","net"',
        f'"{winner}","\'=cmd()",1,86',
    ]

    assert " until " in admin(f"suspend {player} --for 7d --why rude")
    assert "suspended until" in admin(f"player {player}")
    admin(f"rename {player} Polite --why rude")
    assert admin(f"player {player} --json")["account"]["display_name"] == "Polite"
    admin(f"delete-player {player} --why asked")
    assert admin(f"player {player} --json")["deleted"]


def test_staff_get_tokens_and_links_and_lose_them(admin):
    token = admin("staff add back-end --name shop --why orders").strip()
    link = admin("console --role support --name sam").strip()
    site, _, code = link.partition("/console/#code=")
    with urlopen(f"{site}/console/") as page:
        assert page.status == 200
    assert admin("console --url https://play.example/console/").startswith(
        "https://play.example/console/#code="
    )
    assert re.search(r"sam +support +link not used", admin("staff list"))
    assert not any(secret in admin("staff list") for secret in (token, code))

    (shop,) = (each["id"] for each in admin("staff list --json") if each["name"] == "shop")
    admin(f"staff revoke {shop} --why leaked")

    async def read_feed(system):
        back_end = system.client()
        back_end.token = token
        return await refusal(back_end.read_feed())

    assert admin.with_clients(read_feed) == ("UNAUTHENTICATED", "TOKEN_INVALID")


def test_settings_and_maintenance_change_with_no_restart(admin):
    assert "games.chinchon.stakes is [0, 50]." in admin("set games.Chinchón.stakes 0,50 --why trial")
    assert re.search(r"games.chinchon.stakes +\[0, 50\] +null .* by ana", admin("settings"))
    assert "games.chinchon.stakes is null." in admin("unset games.chinchon.stakes --why over")
    assert "games.mus.rake is 5 (0.05%)." in admin("set games.mus.rake 5 --why slip")
    assert "games.mus.rake is 500 (5%)." in admin("set games.mus.rake 5% --why meant")
    assert "not among" in sentence_for(admin.attempt("set rake 5 --why slip").exception)
    admin("maintenance ON --why upgrade")
    assert "Maintenance is on" in admin("status")
    admin("maintenance off --why done")
    assert not admin("status --json")["maintenance"]
    assert admin("webhooks --json") == []
    assert "no webhook" in sentence_for(admin.attempt("resume-webhook shop --why slip").exception)
