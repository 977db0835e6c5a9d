"""The games on offer, and the terms that the operator's settings put on them."""

from collections.abc import Mapping
from dataclasses import dataclass

from tapete.v1 import lobby_pb2 as pb
from tapete_lobby.errors import not_found, refused
from tapete_log.results import JACKPOT_KINDS
from tapete_log.rulings import is_rewarded
from tapete_log.tournaments.terms import has_tournaments
from tapete_rules import GAMES, Game, JackpotKind, StakeKind
from tapete_rules.catalogue import BUILT_IN, GAME_ID
from tapete_rules.core.options import Flag, Option
from tapete_runtime.config.settings import Settings


@dataclass(frozen=True)
class Offer:
    game: Game
    offered: bool
    stakes: list[int]
    highest_private_stake: int
    rake: int
    jackpot_share: int
    clock_percent: int
    options: Mapping[str, int]

    def shown(self, rules: int, *, paused: bool) -> pb.GameOffer:
        """As this version of the rules has it."""
        game = self.game.as_of(rules)
        return pb.GameOffer(
            id=game.id,
            name=game.name,
            seats=game.seats,
            stakes=self.stakes,
            rake=self.rake,
            jackpot_share=self.jackpot_share,
            jackpot=JACKPOT_KINDS[game.jackpot],
            options=[_shown(option, self.options[option.name]) for option in game.options],
            entry=_shown(game.entry, game.entry.default),
            banked=game.stake is StakeKind.BANKED,
            in_pairs=game.has_pairs(game.usual_seats, self.options),
            room=game.room,
            paused=paused,
            highest_private_stake=self.highest_private_stake,
            rated=is_rated(game),
            rewarded=is_rewarded(game),
            has_tournaments=has_tournaments(game),
        )


class Catalogue:
    def __init__(self, settings: Settings) -> None:
        self.take(settings)

    def take(self, settings: Settings) -> None:
        self.offers = {game.id: _offer(game, settings) for game in GAMES.values()}

    def on_offer(self) -> list[Offer]:
        return [offer for offer in self.offers.values() if offer.offered]

    def offer(self, game: str) -> Offer:
        offer = self.offers[known_game(game).id]
        if not offer.offered:
            raise refused("GAME_NOT_OFFERED", f"{offer.game.name} is not offered here.")
        return offer


def known_game(game: str) -> Game:
    if game not in GAMES:
        which = f"game called {game}" if GAME_ID.fullmatch(game) else "such game"
        raise not_found("UNKNOWN_GAME", f"There is no {which} here. The games are {', '.join(GAMES)}.")
    return GAMES[game]


def is_rated(game: Game) -> bool:
    """Not bingo, which is all luck, nor the games that are played alone or against the bank."""
    return game.stake in (StakeKind.POT, StakeKind.PRIVATE_POT) and not game.room


def can_stake(game: Game, stake: int, options: Mapping[str, int]) -> bool:
    if stake and game.stake is StakeKind.BANKED:
        try:
            game.check_entry(stake, options)
        except ValueError:
            return False
    return stake == 0 or (stake > 0 and game.stake is not StakeKind.NONE)


def _offer(game: Game, settings: Settings) -> Offer:
    own = settings.game(game.id)
    options = game.from_numbers(own.options)
    stakes = [stake for stake in settings.stakes_of(game.id) if can_stake(game, stake, options)]
    if game.stake is StakeKind.BANKED and not (game.id in BUILT_IN or own.banked):
        stakes = [0]
    rake = settings.money.rake if own.rake is None else own.rake
    share = settings.jackpots.share if own.jackpot_share is None else own.jackpot_share
    return Offer(
        game=game,
        offered=own.offered,
        stakes=stakes if game.stake in (StakeKind.POT, StakeKind.BANKED) else [0],
        highest_private_stake=max(stakes, default=0),
        rake=rake if game.stake in (StakeKind.POT, StakeKind.PRIVATE_POT) else 0,
        jackpot_share=0 if game.jackpot is JackpotKind.NONE else share,
        clock_percent=own.clock_percent or settings.clocks.percent,
        options={name: int(value) for name, value in options.items()},
    )


def _shown(option: Option, value: int) -> pb.GameOption:
    low, high = (0, 1) if isinstance(option, Flag) else (option.low, option.high)
    return pb.GameOption(
        name=option.name,
        description=option.description,
        flag=isinstance(option, Flag),
        value=value,
        low=low,
        high=high,
    )
