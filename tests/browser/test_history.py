"""Past matches, their replays, and the fairness check."""

import json

import pytest
from playwright.async_api import expect

from tapete_client import check_proof
from tapete_log.transparency.checkpoints import checkpoints_in
from testkit.harness import eventually, played, settled
from tests.browser.site import button, check_screen

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def a_past_match(site):
    ana, bea = await site.player(), await site.player()
    await bea.set_display_name("<i>Bea</i>")
    table, _ = await played([ana, bea], "brisca", 100)
    await settled([ana, bea])
    return ana, table


async def test_a_past_match_is_listed_and_replayed_step_by_step(site):
    ana, table = await a_past_match(site)
    page = await site.open("/matches", await site.player())
    await expect(page.get_by_text("You have not played yet.")).to_be_visible()
    await page.goto(f"/matches/{table.id}")
    await expect(page.get_by_text("You have no seat at this table.")).to_be_visible()

    # Two stakes of 100 less 5% of rake: 190, or 95 each in a draw.
    own = table.ending.scores[table.seat]
    page = await site.open("/matches", ana)
    line = page.get_by_role("link", name="Brisca")
    await expect(line).to_contain_text("with <i>Bea</i>")
    await expect(line).to_contain_text("+90" if own > 60 else "-100" if own < 60 else "-5")
    await check_screen(page, "history")

    await line.click()
    trick = page.get_by_role("list", name="Trick").get_by_role("listitem")
    await expect(page.get_by_role("region", name="Your hand").get_by_role("button")).to_have_count(3)
    for cards in (1, 2, 0):
        await button(page, "Step forward").click()
        await expect(trick).to_have_count(cards)
    await page.keyboard.press("ArrowLeft")
    await expect(trick).to_have_count(2)
    await page.get_by_role("checkbox", name="Show every hand").check()
    await expect(page.get_by_role("group", name="<i>Bea</i>").get_by_role("img", name="The ")).to_have_count(
        3
    )
    await expect(trick).to_have_count(2)
    await check_screen(page, "replay")
    await button(page, "To the end").click()
    await expect(
        page.get_by_role("region", name="Result").get_by_role("cell", name=str(own), exact=True).first
    ).to_be_visible()


async def test_the_fairness_check_says_what_it_proved_and_catches_a_changed_log(site):
    ana, table = await a_past_match(site)
    forge = False

    def connect(socket):
        def pass_on(message):
            socket.send(message.replace(b'"kind":"move"', b'"kind":"late"', 1) if forge else message)

        socket.connect_to_server().on_message(pass_on)

    page = await site.open(
        f"/matches/{table.id}", ana, prepare=lambda page: page.route_web_socket("**", connect)
    )
    await button(page, "Was it fair?").click()
    # An opening, two seats ready, the start, 40 cards, any swaps of the seven, and the end.
    entries = table.ending.seal.seq
    assert entries >= 45
    await expect(page.get_by_role("list", name="has checked")).to_contain_text(
        f"None of the record's {entries} entries"
    )
    await expect(page.get_by_role("list", name="not shown")).to_contain_text(
        "That the record is what you saw."
    )
    await expect(page.get_by_role("list", name="has checked")).to_contain_text("in the operator's public log")
    await expect(page.get_by_role("list", name="not shown")).to_contain_text("No outside witness")
    await check_screen(page, "fairness")
    async with page.expect_download() as saving:
        await button(page, "Save the proof").click()
    proof = (await (await saving.value).path()).read_text()
    proved = check_proof(proof, site.world.tokens.keys.public.by_id.values())
    assert proved.seal_hash == table.ending.seal.hash.hex()
    async with page.expect_download() as saving:
        await button(page, "Save the record").click()
    lines = (await (await saving.value).path()).read_text().splitlines()
    assert json.loads(lines[-1])["hash"] == table.ending.seal.hash.hex()

    async def check_again(**stored):
        await button(page, "Close").click()
        for name, text in stored.items():
            await page.evaluate(
                "([key, text]) => localStorage.setItem(key, text)", [f"tapete-web:1:{name}", text]
            )
        await button(page, "Was it fair?").click()

    for damaged in ('[["cut off', "7", json.dumps([None, [table.id, None], [table.id, {"hash": 5}]])):
        await check_again(witnessed=damaged)
        await expect(page.get_by_text("Nothing in the public log has been changed")).to_be_visible()
    await check_again(checkpoint="damaged")
    await expect(button(page, "Save the proof")).to_be_visible()
    await check_again(checkpoint=proved.checkpoint.replace(proved.origin, "tapete/before"))
    await expect(page.get_by_role("list", name="not shown")).to_contain_text("restored from a backup")
    await check_again()
    await expect(page.get_by_text("Nothing in the public log has been changed")).to_be_visible()
    async with page.expect_download() as saving:
        await button(page, "Save what this device saw before").click()
    kept = checkpoints_in((await (await saving.value).path()).read_text())
    assert [each.origin for _, each in kept] == [proved.origin, "tapete/before"]
    forked = proved.checkpoint.replace(proved.checkpoint.split()[2], "A" * 43 + "=")
    await check_again(checkpoint=f"{proved.checkpoint.replace(proved.origin, 'tapete/later')}\n\n{forked}")
    await expect(page.get_by_text("does not extend the checkpoint")).to_be_visible()
    await expect(button(page, "Save what this device saw before")).to_be_visible()
    await check_screen(page, "fairness-fork", axe=False)

    forge = True
    await check_again(checkpoint="")
    await expect(page.get_by_text("does not pass the check")).to_be_visible()


async def test_a_pruned_match_stays_listed_and_its_replay_names_the_period(site, tmp_path):
    async def is_prunable():
        await operator.export(tmp_path / str(len(list(tmp_path.iterdir()))))
        return (await operator.retention()).prunable_through

    (ana, _), operator = await a_past_match(site), site.world.operator()
    await eventually(is_prunable)
    await operator.prune_logs(1, "room")
    page = await site.open("/matches", ana)
    await page.get_by_role("link", name="Brisca").click()
    await expect(page.get_by_text("The operator has it in the export of period 1.")).to_be_visible()
