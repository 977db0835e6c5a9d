"""A player for each game, working from what one seat is shown."""

from tapete_bots.bot import Bot, RandomBot
from tapete_bots.catalogue import new_bot
from tapete_bots.simulation import play_out

__all__ = ["Bot", "RandomBot", "new_bot", "play_out"]
