"""Takes docs/images/play.svg from the real `tapete play`: a hand of Hearts against bots.

Run `.venv/bin/python tools/scripts/picture_of_play.py`. The deal differs each time.
"""

import asyncio
import re
from pathlib import Path

from tapete_cli.play import at_home
from tapete_runtime.config.settings import Settings
from tapete_terminal.app import PlayApp
from tapete_terminal.session import TableRequest

PICTURE = Path(__file__).parents[2] / "docs" / "images" / "play.svg"


async def take() -> str:
    async with at_home(Settings.model_validate({"clocks": {"bot_delay": 0.05}})) as client:
        (offer,) = (offer for offer in await client.games() if offer.id == "hearts")
        app = PlayApp(client, TableRequest(offer, bots=True))
        async with app.run_test(size=(80, 24)) as pilot:
            while True:
                await pilot.pause(0.2)
                if not ((state := app.session.prompts.state) and state.is_on_turn):
                    continue
                view = state.scene.view
                if 9 <= len(view.hand) <= 12 and len(view.trick) == 3:
                    return app.export_screenshot(title="tapete play hearts")
                await pilot.press("enter")


if __name__ == "__main__":
    without_web_fonts = re.sub(r"\s*@font-face \{.*?\}", "", asyncio.run(take()), flags=re.DOTALL)
    PICTURE.parent.mkdir(exist_ok=True)
    PICTURE.write_text(without_web_fonts.replace("Fira Code,", "Fira Code, Menlo, DejaVu Sans Mono,"))
