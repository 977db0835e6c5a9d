"""An operator makes each kind of change once, and the SDK sees its effect."""

import asyncio
import csv
import itertools
import json
import re
import socket
import sqlite3
import time
from contextlib import closing

import pytest
from playwright.async_api import expect

from tapete.v1.tournaments_pb2 import TOURNAMENT_STATE_CALLED_OFF
from tapete.v1.webhooks_pb2 import ListWebhooksRequest
from tapete.v1.webhooks_pb2_grpc import WebhookServiceStub
from tapete_runtime.auth.tokens import Role
from testkit.harness import eventually, played, refusal, seated, settled
from tests.browser.console.desk import (
    change,
    check_on_a_phone,
    fact,
    go_to,
    open_console,
    open_player,
    propose,
    row,
)
from tests.browser.lobby.visiting import link, named, region
from tests.browser.site import button

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.fixture(scope="module")
def site_settings():
    with socket.socket() as receiver:
        receiver.bind(("127.0.0.1", 0))  # it never listens, so each entry fails
        url = f"http://127.0.0.1:{receiver.getsockname()[1]}/"
        yield {"webhooks": {"shop": {"url": url, "secret": "whsec_" + "A" * 32}}}


async def downloaded(page, asking):
    async with page.expect_download() as saving:
        await asking
    return (await (await saving.value).path()).read_text("utf-8-sig")


async def test_a_players_coins_name_and_standing_are_changed(site):
    (player,) = await named(site, "Rude Name")
    operator = site.world.operator()
    page = await open_console(site, Role.OPERATOR, "ana")
    await open_player(page, player)

    dialog = await propose(page, "Debit", {"Coins": "1.000"})
    await expect(dialog.get_by_role("alert")).to_contain_text("can be read in two ways")
    await check_on_a_phone(page, "dialog")
    for amount, answer in (("1,000", "such as 1000"), ("-5", "a whole number"), ("10001", "not enough")):
        await dialog.get_by_label("Coins").fill(amount)
        await button(dialog, "Debit").click()
        await expect(dialog.get_by_role("alert")).to_contain_text(answer)
    await dialog.get_by_label("Coins").fill(" 1000 ")
    await page.keyboard.press("Enter")
    await expect(fact(page, "Coins to play with")).to_have_text("9,000")
    assert (await player.balance()).available == 9000

    await change(page, "Rename", {"New name": "Polite"})
    assert (await player.account()).display_name == "Polite"
    await expect(page.get_by_role("heading", name="Polite")).to_be_visible()
    document = await downloaded(page, change(page, "Download data"))
    assert "Polite" in json.dumps(json.loads(document))
    await change(page, "Reset name")
    assert (await player.account()).display_name == ""

    before = time.time()
    await change(page, "Suspend", {"For how long": "7 days"})
    ends = (await operator.inspect_player(player.player_id)).account.suspended_until_ms / 1000
    assert before - 1 <= ends - 7 * 86_400 <= time.time()
    await expect(fact(page, "Suspended until")).to_contain_text(re.compile(r"\d\d:\d\d [A-Z]{3}"))
    await change(page, "Change suspension", {"For how long": "For good"})
    found = await operator.inspect_player(player.player_id)
    assert (found.account.suspended, found.account.suspended_until_ms) == (True, 0)
    await change(page, "Reinstate")
    assert not (await operator.inspect_player(player.player_id)).account.suspended
    await change(page, "Delete", why="Asked by letter")
    assert (await operator.inspect_player(player.player_id)).deleted

    await go_to(page, "Changes")
    await page.get_by_role("searchbox").fill("letter")
    await button(page, "Search").click()
    await expect(page.get_by_role("row")).to_have_text([re.compile("Who"), re.compile("anaDelete account")])


async def test_a_credit_whose_answer_is_lost_is_tried_again_and_pays_once(site):
    player, is_lost = await site.player(), False

    def connect(route):
        route.connect_to_server().on_message(lambda message: None if is_lost else route.send(message))

    async def prepare(page):
        await page.clock.install()
        await page.route_web_socket("**/tapete.v1.WalletService/**", connect)

    async def has_paid():
        return (await player.balance()).available == 10_250

    async def has_given_up():
        await page.clock.fast_forward(15_000)
        return await dialog.get_by_text("It may have gone through.").count()

    page = await open_console(site, Role.OPERATOR, "ana", prepare=prepare)
    await open_player(page, player)
    await expect(fact(page, "Coins to play with")).to_have_text("10,000")
    is_lost = True
    dialog = await propose(page, "Credit", {"Coins": "250"})
    await eventually(has_paid)
    await eventually(has_given_up)
    is_lost = False
    await button(dialog, "Credit").click()
    await expect(dialog).to_have_count(0)
    assert await has_paid()


async def test_a_live_match_shows_no_hand_and_is_voided(site):
    players = await named(site, "Eva", "Félix")
    tables = await seated(players, "brisca", 100)
    page = await open_console(site, Role.OPERATOR, "ana")
    await go_to(page, "Matches")
    await link(region(page, "In play"), "Brisca").click()
    seat = region(page, "Table").get_by_role("group", name="Félix")
    await expect(seat.get_by_role("img", name="3 cards")).to_be_visible()
    await expect(seat.get_by_role("img", name="The ")).to_have_count(0)
    await change(page, "Void", why="A stuck table")
    assert await settled(players) == [10_000, 10_000]
    assert (await tables[0].play(lambda *_: None)).void_reason == "A stuck table"
    await expect(seat.get_by_role("img", name="The ")).to_have_count(3)


async def test_figures_and_pairs_show_thrown_matches_and_a_name_is_no_formula(site):
    giver, taker = await named(site, "Gil", '=1+1;@A1,"x"')
    for _ in range(5):
        given, taken = await seated([giver, taker], "domino", 100)
        await given.leave()
        await taken.play(lambda view, legal_moves: legal_moves[0])
        await settled([giver, taker])
    page = await open_console(site, Role.OPERATOR, "ana")

    # Five pots of 200, of which the rake is 5%.
    await go_to(page, "Figures")
    await page.get_by_label("Game", exact=True).select_option(label="Domino")
    await expect(page.get_by_role("figure").filter(has_text="Stakes")).to_contain_text("1,000")
    days = list(
        csv.DictReader(
            (await downloaded(page, button(region(page, "By day"), "Download CSV").click())).splitlines()
        )
    )
    assert [sum(int(day[name]) for day in days) for name in ("matches", "stakes", "rake")] == [5, 1000, 50]
    assert len(days) == 30
    winners = await downloaded(page, button(region(page, "Biggest winners"), "Download CSV").click())
    assert [each["display_name"] for each in csv.DictReader(winners.splitlines())] == ["'=1+1;'@A1,\"x\""]
    await check_on_a_phone(page, "figures")

    await go_to(page, "Pairs")
    await expect(row(page, "Gil")).to_contain_text("100%")
    await link(page, "5 matches").click()
    await expect(row(page, "Domino")).to_have_count(5)


async def test_terms_games_pools_and_maintenance_are_changed(site):
    player = await site.player()
    page = await open_console(site, Role.OPERATOR, "ana")

    async def offer(game):
        return next((each for each in await player.games() if each.id == game), None)

    await go_to(page, "Settings")
    await change(row(page, "Daily coins"), "Change", {"Daily coins": "750"})
    assert (await player.grants()).daily_grant == 750
    await page.get_by_label("Settings for").select_option(label="Tute")
    await expect(row(page, "Rake")).to_contain_text("5%As for all games")
    await change(row(page, "Rake"), "Change", {"Rake": "2,5 %"})
    dialog = await propose(row(page, "Stakes"), "Change", {"Stakes": "0, 1,500"})
    await expect(dialog.get_by_role("alert")).to_contain_text("could be one number or several")
    await dialog.get_by_label("Stakes").fill("0,50,200")
    await button(dialog, "Change").click()
    await expect(row(page, "Stakes")).to_contain_text("0 · 50 · 200")
    assert ((tute := await offer("tute")).rake, tute.stakes) == (250, [0, 50, 200])
    await check_on_a_phone(page, "settings")
    await change(row(page, "Rake"), "Reset")
    assert (await offer("tute")).rake == 500
    await change(row(page, "Offered"), "Change", {"Offered": "No"})
    assert await offer("tute") is None
    await go_to(page, "Changes")
    await expect(row(page, "Set from the value for all games to 2.5%")).to_contain_text("games.tute.rake")

    await go_to(page, "Games")
    await expect(row(page, "Tute")).to_contain_text("Not offered")
    await change(row(page, "Mus"), "Pause")
    assert (await offer("mus")).paused
    await change(row(page, "Mus"), "Resume")
    assert not (await offer("mus")).paused

    await page.goto("/console/pools?game=bingo75")
    await change(page.get_by_role("row").nth(1), "Change", {"Start": "60000"})
    assert {pool.stake: pool.amount for pool in await player.pools("bingo75")}[2000] == 60_000

    await go_to(page, "Maintenance")
    await change(page, "Begin maintenance")
    assert (await refusal(player.join("brisca", bots=True)))[1] == "MAINTENANCE"
    await expect(page.get_by_text("Maintenance is on: no match can start.")).to_be_visible()
    await change(page, "End maintenance")
    await (await player.join("brisca", bots=True)).leave()


async def test_tournaments_and_announcements_are_made_and_ended(site):
    operator = site.world.operator()
    page = await open_console(site, Role.OPERATOR, "ana")
    await go_to(page, "Tournaments")
    terms = {"Game": "Brisca", "Name": "Cup", "Most entrants": "8", "Entry": "100", "Prizes": "62.5, 37.5"}
    await change(page, "Create tournament", terms)
    (cup,) = [each async for each in operator.tournaments.all()]
    assert (cup.terms.game, cup.terms.entry, cup.terms.prizes) == ("brisca", 100, [6250, 3750])
    await link(page, "Cup").click()
    await expect(fact(page, "Entrants")).to_have_text("0 of 8")
    await change(page, "Call off")
    assert (await operator.tournaments.get(cup.id)).tournament.state == TOURNAMENT_STATE_CALLED_OFF

    await go_to(page, "Tournaments")
    terms = {"Game": "Brisca", "Kind": "Arena", "Minutes that it runs": "30", "Minutes between": "1440"}
    next_week = time.strftime("%Y-%m-%dT20:00", time.gmtime(time.time() + 7 * 86_400))
    await change(page, "Create schedule", terms | {re.compile("^Starts"): next_week})
    (daily,) = await operator.tournaments.schedules()
    assert (daily.every_seconds, daily.terms.seconds) == (86_400, 1800)
    await change(row(page, "Every day"), "Stop")
    assert not await operator.tournaments.schedules()

    await go_to(page, "Announcements")
    await change(page, "Announce", {"Text": "<b>Back</b> at six"})
    assert [each.text for each in await operator.notifications.announcements()] == ["<b>Back</b> at six"]
    await change(row(page, "<b>Back</b> at six"), "Withdraw")
    assert await operator.notifications.announcements() == []


async def test_a_parked_event_is_sent_again_and_the_launch_checks_are_listed(site):
    outbox = site.world.settings.data / "table.sqlite"
    columns = "id, consumer, event, created_at, due_at, sends, failures, parked, error"

    def run(statement):
        with closing(sqlite3.connect(outbox, timeout=30)) as db, db:
            return db.execute(statement).fetchall()

    event = "'left:t:0:lobby', 'lobby', x'1200', 1, 1e18, 5, 5, 1, 'it broke'"
    await asyncio.to_thread(run, f"INSERT INTO outbox ({columns}) VALUES ({event})")
    page = await open_console(site, Role.OPERATOR, "ana")
    await expect(fact(page, "Table")).to_have_text("Parked events")
    await go_to(page, "Health")
    await change(row(page, "it broke"), "Retry")
    assert await asyncio.to_thread(run, "SELECT id FROM outbox WHERE parked") == []
    await expect(fact(page, "Table")).to_have_text("Serving")

    await go_to(page, "Launch checks")
    await expect(row(page, "no_tls")).to_contain_text("Fails")


async def test_a_webhook_skips_an_entry_and_a_log_is_pruned(site, tmp_path):
    players = await site.world.guests(2)
    table, _ = await played(players, "brisca")
    operator = site.world.operator()
    page = await open_console(site, Role.OPERATOR, "ana")
    await expect(link(page, "The webhook shop is failing.")).to_be_visible()
    await go_to(page, "Webhooks")
    await expect(row(page, "shop")).to_contain_text("Failed")
    await change(row(page, "shop"), "Send now", {"Go on after entry": "1"})
    listed = await operator.call(
        WebhookServiceStub(operator.channel("lobby")).ListWebhooks, ListWebhooksRequest()
    )
    assert listed.webhooks[0].position == 1

    async def has_a_period_to_prune():
        await site.world.export(tmp_path / str(next(periods)))
        return (await operator.retention()).prunable_through

    periods = itertools.count()
    await eventually(has_a_period_to_prune)
    await go_to(page, "Retention")
    await change(page, "Prune logs", {"Last period to prune": "1"})
    assert (await operator.retention()).pruned_through == 1
    await go_to(page, "Matches")
    await page.get_by_role("searchbox").fill(f" http://{site.host}/matches/{table.id}/?from=mail#top ")
    await page.keyboard.press("Enter")
    await expect(region(page, "Seats").get_by_role("link")).to_have_count(2)
    await expect(page.get_by_text("the export of period 1")).to_be_visible()
