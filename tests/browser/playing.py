"""Playing a script against the real server, with one seat in the browser and the others on the SDK."""

import asyncio
import os
import re

from playwright.async_api import expect

from tapete.v1.table_pb2 import Action, MoveRequest, VoidRequest
from tapete_client.words import Words
from tapete_log import table_log
from tests.browser.scripts import take_step
from tests.browser.site import SCREENS, button, check_screen

TOUCHED = 10**6 if os.environ.get("WEB_EVERY_MOVE") else 6
"""How many of its first moves the browser's seat makes on screen, beside the first of each form and its last."""
MOST_WATCHED = 10**6 if os.environ.get("WEB_EVERY_MOVE") else 40
"""The page is left during a longer run of the SDK's moves, since drawing them is most of what a test costs."""
NAMES = ("Ana", "Bartolomé de las Casas y Peña", "Carmen", "<b>Dani</b>", "Eva", "Fermín", "Gala", "Hugo")


class Screen:
    """What a gesture is given: the page, and the view that it should be showing."""

    def __init__(self, page, info):
        self.page, self.words, self.view = page, Words("en", info), None
        self.board = page.get_by_role("region", name="Table", exact=True)

    def card_name(self, code):
        name = self.words.cards([code])
        return name[0].upper() + name[1:]

    async def touch(self, name):
        """The control with this name, once it is lit."""
        await button(self.board, name).first.click()

    async def touch_card(self, code):
        await button(self.board.get_by_role("region", name="Your hand"), self.card_name(code)).first.click()

    async def choose_amount(self, amount, label):
        """With the buttons beside the one whose words fit the pattern `label`, which is then touched."""
        main = button(self.board, re.compile(label))
        stepper = main.locator("..")
        while (shown := int(re.sub(r"\D", "", await main.inner_text()) or 0)) != amount:
            await button(stepper, re.compile("^More" if shown < amount else "^Less")).click()
        await main.click()

    async def shows(self, seq):
        """Until the board has drawn this entry of the log, or a later one. Gives that one's number."""
        drawn = """(seq) => {
          const shown = +document.querySelector('.board-pieces')?.parentNode.dataset.seq;
          return shown >= seq && shown;
        }"""
        return await (await self.page.wait_for_function(drawn, arg=seq, polling=10)).json_value()


async def seat_all(site, game, seats, options=None, *, seed=None, stake=0, entry=0):
    """At a private table, dealt from `seed` if one is given. Gives each seat's client and table."""
    host, *guests = players = await asyncio.gather(*(site.player() for _ in range(seats)))
    code = asyncio.get_running_loop().create_future()

    async def accept(guest):
        return await guest.accept(await code, stake, entry=entry)

    if seed:
        site.patch.setattr(table_log, "match_seed", lambda *_: seed)
    hosting = host.host(game, stake, seats=seats, options=options, entry=entry, on_code=code.set_result)
    tables = await asyncio.gather(hosting, *map(accept, guests))
    seated = sorted(zip(players, tables, strict=True), key=lambda each: each[1].seat)
    await asyncio.gather(
        *(player.set_display_name(name) for (player, _), name in zip(seated, NAMES, strict=False))
    )
    return seated


async def play_scripts(site, scripts, gesture, *, stake=0):
    """`gesture(screen, verb, *arguments)` makes a move by touching the board."""
    for script in scripts:
        await _play(site, script, gesture, stake, is_whole=script is scripts[0])


async def _play(site, script, gesture, stake, *, is_whole):
    seated = await seat_all(site, script.game, script.seats, script.options, seed=script.seed, stake=stake)
    player, table = seated[script.seat]
    table.close()
    screen, match, seq = Screen(await site.open(f"/table/{table.id}", player), table.info), script.deal(), 1
    own = [number for number, (seat, _) in enumerate(script.steps) if seat == script.seat]
    touched = {*script.firsts.values(), *([*own[:TOUCHED], own[-1]] if is_whole else ())}
    middle = own[len(own) // 2] if is_whole else None
    checked = {number: form.replace(" ", "-").strip(".") for form, number in script.firsts.items()}
    name, pauses = f"{script.game}-{script.seats}", script.first_pauses() if is_whole else {}
    by_the_house = (number for number, (seat, _) in enumerate(script.steps) if seat is None)
    seen = {*touched, *pauses, *by_the_house, middle or 0, len(script.steps) - 1}

    for number, (seat, move) in enumerate(script.steps):
        await _leave_or_return(screen, table, seq, min(each - number for each in seen if each >= number))
        if seat is None:
            seq = await screen.shows(seq + 1)
        elif number in touched or number == middle:
            seq, screen.view = await screen.shows(max(seq, table.latest.seq)), match.view(seat)
            if number in checked or number == middle:
                await check_screen(
                    screen.page, f"{name}.{checked.get(number, 'middle')}", axe=number == middle
                )
            await gesture(screen, *move.split())
            seq = await screen.shows(seq + 1)
        else:
            client = seated[seat][0]
            answer = (
                await client.call(client.table.Move, MoveRequest(table_id=table.id, action=Action(move=move)))
            ).answer
            assert not answer.HasField("refusal"), (number, move, answer.refusal)
            seq = answer.seq
        take_step(match, seat, move)
        if number in pauses:
            await screen.shows(seq)
            await check_screen(screen.page, f"{name}.look-{pauses[number]:g}", axe=False)

    if not match.outcome():
        operator = site.world.operator()
        await operator.call(
            operator.table.Void, VoidRequest(table_id=table.id, why="The test has seen enough.")
        )
    if is_whole:
        await _check_result(screen, match.outcome(), script.seat)
        await check_screen(screen.page, f"{name}.end")
        if SCREENS:
            await check_replay(screen.page, name)
    logged = [
        step.move.move
        async for step in player.replay(table.id)
        if step.move.move and step.move.HasField("seat")
    ]
    assert logged == [script.steps[number][1] for number in own]
    await screen.page.close()


async def _leave_or_return(screen, table, seq, steps_until_needed):
    if screen.page.url != "about:blank":
        if steps_until_needed > MOST_WATCHED:
            await screen.page.goto("about:blank")
    elif not steps_until_needed:
        await screen.page.goto(f"/table/{table.id}")
        await screen.shows(seq)


async def check_replay(page, name):
    """From a result, to the middle of its replay, with every hand shown."""
    await page.get_by_role("link", name="Replay").click()
    await page.get_by_role("checkbox", name="Show every hand").check()
    slider = page.get_by_role("slider", name="Step")
    await slider.fill(str(int(await slider.get_attribute("max")) // 2))
    await check_screen(page, f"{name}.replay")


async def _check_result(screen, outcome, seat):
    result = screen.page.get_by_role("region", name="Result")
    await expect(result.get_by_role("img", name="Winner")).to_have_count(len(outcome.winners))
    own = (
        result.get_by_role("row")
        .filter(has=screen.page.get_by_role("rowheader", name=re.compile("^You")))
        .first
    )
    await expect(own.get_by_role("cell").first).to_have_text(f"{outcome.scores[seat]:,}")
