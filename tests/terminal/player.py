"""A person at the real app, by Textual's pilot, who takes a bot's advice."""

import asyncio
from contextlib import asynccontextmanager

from tapete_bots import new_bot
from tapete_rules import GAMES
from tapete_terminal.app import PlayApp
from tapete_terminal.session import TableRequest
from testkit.harness import eventually
from tests.terminal.gestures import clicks, gestures, keys

QUICK = {"clocks": {"bot_delay": 0, "countdown": 0}, "limits": {"actions_per_second": 100_000}}


class Player:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def controls(self):
        return self.app.board.controls

    @property
    def table(self):
        return self.app.session.table

    @property
    def state(self):
        return self.app.session.prompts.state

    @property
    def text(self):
        """What the widget shows."""
        return "\n".join(self.app.board.render_line(y).text for y in range(self.app.board.size.height))

    async def sees(self, text):
        try:
            await eventually(lambda: text in self.text)
        except TimeoutError:
            raise AssertionError(f"{text!r} never came. The screen is:\n{self.text}") from None

    async def press(self, *names):
        await self.pilot.press(*names)

    async def make(self, move, by):
        for gesture in gestures(self.controls, move, by):
            await (self.pilot.press(gesture) if by is keys else self.pilot.click("Board", gesture))

    async def play(self, until=lambda: False, choose=None):
        """To the end, by mouse but for every fourth move."""
        info, prompts, made = self.table.info, self.app.session.prompts, 0
        bot = new_bot(info.game, info.your_seat, options=GAMES[info.game].from_numbers(info.options))
        while not (self.state.is_over or until()):
            scene = self.state.scene
            assert self.controls.canvas.cut_off == [], self.text
            bot.see(scene.view)
            is_free = scene.update.legal_moves and prompts.chooser.options and not prompts.unanswered
            if self.state.is_away:
                await self.press("i")
            elif self.state.unseen_score or prompts.chooser.picked:
                await self.press("escape")
            elif is_free and (move := (choose or bot.choose)(scene.view, scene.update.legal_moves)):
                made += 1
                await self.make(move, clicks if made % 4 else keys)
            await asyncio.sleep(0.005)

    async def result(self):
        await self.press("escape")
        await self.sees("You have ")
        return self.text


@asynccontextmanager
async def playing(client, game, *, size=(80, 24), is_seated=True, **request):
    (offer,) = (offer for offer in await client.games() if offer.id == game)
    app = PlayApp(client, TableRequest(offer, **{"bots": True, **request}))
    async with app.run_test(size=size) as pilot:
        player = Player(app, pilot)
        await eventually(lambda: player.state or not is_seated)
        yield player
