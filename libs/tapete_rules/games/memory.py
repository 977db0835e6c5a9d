"""Kitty Memory: turn up two cards, and keep them if they match."""

from tapete.games.v1.memory_pb2 import (
    MemoryCard,
    MemoryFlipped,
    MemoryMissed,
    MemoryPairFound,
    MemoryTurnedDown,
    MemoryView,
)
from tapete_rules.authoring import (
    Game,
    IllegalMove,
    Notation,
    Number,
    Setup,
    StakeKind,
    TurnMatch,
    won_by_highest,
)

PAIRS = Number("pairs", "How many pairs of kittens are laid out.", default=12, low=8, high=20)
MOST_TURNS = 1_000
NOBODY = -1


class Memory(TurnMatch):
    notation = Notation("flip N")
    pauses = TurnMatch.pauses | {MemoryMissed: 1.5, MemoryPairFound: 1}

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.turn = self.chance.below(self.seats)
        cards = [place // 2 for place in range(2 * setup.number(PAIRS))]
        self.kittens = self.chance.take_many(cards, len(cards))
        self.taken_by = [NOBODY] * len(self.kittens)
        self.face_up: list[int] = []
        self.turns = 0

    def _turn_moves(self) -> list[str]:
        first = self.face_up[0] if len(self.face_up) == 1 else None
        return [f"flip {at}" for at, taker in enumerate(self.taken_by) if taker == NOBODY and at != first]

    def _turn_refusal(self, verb: str, *args: str) -> IllegalMove:
        place, last = int(args[0]), len(self.kittens) - 1
        if place > last:
            return IllegalMove("no_such_place", f"The places run from 0 to {last}.", last=last)
        if self.taken_by[place] != NOBODY:
            return IllegalMove("empty_place", f"The card at {place} has been taken.", place=place)
        return IllegalMove("already_face_up", f"You have just turned up the card at {place}.", place=place)

    def _turn_default(self) -> str:
        return self._turn_moves()[0]

    def _do(self, seat: int, verb: str, *args: str) -> None:
        if len(self.face_up) == 2:
            self._tell(MemoryTurnedDown(places=self.face_up))
            self.face_up = []
        self.face_up.append(int(args[0]))
        self._tell(MemoryFlipped(seat=seat, card=self._card(self.face_up[-1])))
        if len(self.face_up) == 2:
            self._compare(*self.face_up)

    def _compare(self, first: int, second: int) -> None:
        if self.kittens[first] == self.kittens[second]:
            self._tell(MemoryPairFound(seat=self.turn, places=self.face_up, kitten=self.kittens[first]))
            self.taken_by[first] = self.taken_by[second] = self.turn
            self.face_up = []
        else:
            self._tell(MemoryMissed(seat=self.turn, places=self.face_up))
            self.turn = self._after(self.turn)
        self.turns += 1
        if NOBODY in self.taken_by and self.turns < MOST_TURNS:
            self._restart_clock()
        else:
            self._finish(won_by_highest(self._scores()))

    def _scores(self) -> list[int]:
        return [self.taken_by.count(seat) // 2 for seat in range(self.seats)]

    def _card(self, place: int) -> MemoryCard:
        return MemoryCard(place=place, kitten=self.kittens[place])

    def _view(self, seat: int | None) -> MemoryView:
        return MemoryView(
            scores=self._scores(),
            taken_by=self.taken_by,
            face_up=[self._card(place) for place in self.face_up],
            turn=self.turn,
            turns=self.turns,
        )


GAMES = (
    Game(
        "memory",
        "Kitty Memory",
        seats=(2, 3, 4),
        rules={1: Memory},
        options=(PAIRS,),
        stake=StakeKind.PRIVATE_POT,
    ),
)
