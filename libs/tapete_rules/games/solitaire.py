"""Solitaire: Klondike, turning one card at a time, with no limit on passes through the stock."""

from collections.abc import Sequence

from tapete.games.v1 import solitaire_pb2 as pb
from tapete_rules.authoring import (
    FRENCH,
    FRENCH_RANKS,
    FRENCH_SUITS,
    Game,
    IllegalMove,
    Match,
    Notation,
    Outcome,
    Setup,
    StakeKind,
    rank,
    suit,
)

WASTE, FOUNDATIONS = "w", "f"
COLUMNS = ("t1", "t2", "t3", "t4", "t5", "t6", "t7")
MOST_MOVES = 2_000
MOVE_SECONDS = 300

_PILES = (WASTE, *COLUMNS, FOUNDATIONS)
_ACE_LOW = ("a", *FRENCH_RANKS[:-1])
HEIGHT = {card: 1 + _ACE_LOW.index(rank(card)) for card in FRENCH}
_KINGS = tuple(card for card in FRENCH if rank(card) == "k")
_TAKES = {
    under: tuple(
        card
        for card in FRENCH
        if HEIGHT[card] == HEIGHT[under] - 1 and (suit(card) in "dh") != (suit(under) in "dh")
    )
    for under in FRENCH
}


def wanted_on(column: Sequence[str]) -> tuple[str, ...]:
    """The cards that a column takes: one rank lower and of the other colour, or in a space a king."""
    return _TAKES[column[-1]] if column else _KINGS


class Solitaire(Match):
    """In every pile the last card is the top one."""

    notation = Notation("draw", "move FROM TO", "resign", FROM=_PILES, TO=_PILES)

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        pack = list(FRENCH)
        self.face_down = {name: self.chance.take_many(pack, size) for size, name in enumerate(COLUMNS, 1)}
        self.face_up = {name: [cards.pop()] for name, cards in self.face_down.items()}
        self.stock = self.chance.take_many(pack, len(pack))[::-1]
        self.waste: list[str] = []
        self.foundations = dict.fromkeys(FRENCH_SUITS, 0)
        self.stock_seen = False
        self.moves = 0
        self.ending = pb.SOLITAIRE_ENDING_UNSPECIFIED
        self._restart_clock(MOVE_SECONDS)

    def _waiting(self) -> list[int]:
        return [0]

    def _moves(self, seat: int) -> list[str]:
        moves = [f"move {source} {target}" for source, target in self._transfers()]
        return [*moves, "draw", "resign"] if self.stock or self.waste else [*moves, "resign"]

    def _transfers(self) -> list[tuple[str, str]]:
        """Each (source, target) between which cards can go."""
        movable = {card: name for name, column in self.face_up.items() for card in column}
        movable.update(dict.fromkeys(self.waste[-1:], WASTE))
        piles = ((WASTE, self.waste), *self.face_up.items())
        return [(name, FOUNDATIONS) for name, pile in piles if pile and self._goes_up(pile[-1])] + [
            (source, target)
            for target, column in self.face_up.items()
            for card in wanted_on(column)
            if (source := movable.get(card)) and (column or source == WASTE or self.face_down[source])
        ]

    def _goes_up(self, card: str) -> bool:
        return HEIGHT[card] == self.foundations[suit(card)] + 1

    def _pile(self, name: str) -> list[str]:
        return self.waste if name == WASTE else self.face_up[name]

    def _why_not(self, seat: int, verb: str, *args: str) -> IllegalMove:
        if verb == "draw":
            return IllegalMove("nothing_to_draw", "The stock and the waste are both empty.")
        source, target = args
        if source == FOUNDATIONS:
            return IllegalMove("stays_on_foundation", "No card leaves a foundation.")
        if target in (WASTE, source):
            return IllegalMove("not_a_destination", "Cards go to another column or to the foundations.")
        if not self._pile(source):
            return IllegalMove("empty_pile", f"There is no card in {source}.", pile=source)
        if target == FOUNDATIONS:
            return IllegalMove("must_build_up", "A foundation is built up in one suit from its ace.")
        if self.face_up[target]:
            return IllegalMove("must_build_down", "A column is built down in alternating colours.")
        if source != WASTE and self.face_up[source][0] in _KINGS:
            return IllegalMove("whole_column", "A whole column cannot move to an empty one.")
        return IllegalMove("needs_king", "Only a king can fill an empty column.")

    def _default(self, seat: int) -> None:
        return None

    def _time_out(self, seat: int) -> None:
        self._end(pb.SOLITAIRE_ENDING_LATE)

    def _do(self, seat: int, verb: str, *args: str) -> None:
        if verb == "resign":
            self._end(pb.SOLITAIRE_ENDING_RESIGNED)
            return
        if verb == "draw":
            self._draw()
        else:
            self._transfer(*args)
        self.moves += 1
        if self._score() == len(FRENCH):
            self._end(pb.SOLITAIRE_ENDING_WON)
        elif self._is_blocked():
            self._end(pb.SOLITAIRE_ENDING_BLOCKED)
        elif self.moves >= MOST_MOVES:
            self._end(pb.SOLITAIRE_ENDING_MOVE_LIMIT)
        else:
            self._restart_clock(MOVE_SECONDS)

    def _draw(self) -> None:
        if self.stock:
            self.waste.append(self.stock.pop())
            self.stock_seen |= not self.stock
            self._tell(pb.SolitaireDrew(card=self.waste[-1]))
        else:
            self.stock, self.waste = self.waste[::-1], []
            self._tell(pb.SolitaireWasteTurned(stock=len(self.stock)))

    def _carried(self, source: str, target: str) -> list[str]:
        """The cards that a legal move takes from its source."""
        pile, count = self._pile(source), 1
        while target != FOUNDATIONS and pile[-count] not in wanted_on(self.face_up[target]):
            count += 1
        return pile[-count:]

    def _transfer(self, source: str, target: str) -> None:
        pile, cards = self._pile(source), self._carried(source, target)
        del pile[-len(cards) :]
        if target == FOUNDATIONS:
            self.foundations[suit(cards[0])] += 1
        else:
            self.face_up[target] += cards
        self._tell(pb.SolitaireMoved(source=source, target=target, cards=cards))
        if not pile and self.face_down.get(source):
            pile.append(self.face_down[source].pop())
            self._tell(pb.SolitaireUncovered(column=source, card=pile[0]))

    def _is_blocked(self) -> bool:
        """Judged only once the whole stock has been seen: sooner, playing on would tell what is in it."""
        if not self.stock_seen:
            return False
        wanted = {card for column in self.face_up.values() for card in wanted_on(column)}
        if any(card in wanted or self._goes_up(card) for card in self.stock + self.waste):
            return False
        return not self._transfers()

    def _score(self) -> int:
        return sum(self.foundations.values())

    def _end(self, ending: "pb.SolitaireEnding.ValueType") -> None:
        self.ending = ending
        self._tell(pb.SolitaireEnded(ending=ending))
        self._finish(Outcome((0,) if ending == pb.SOLITAIRE_ENDING_WON else (), (self._score(),)))

    def _view(self, seat: int | None) -> pb.SolitaireView:
        return pb.SolitaireView(
            scores=[self._score()],
            columns=[
                pb.SolitaireColumn(face_down=len(self.face_down[name]), face_up=self.face_up[name])
                for name in COLUMNS
            ],
            foundations=[
                _ACE_LOW[top - 1] + letter if top else "" for letter, top in self.foundations.items()
            ],
            stock=len(self.stock),
            waste=len(self.waste),
            waste_top=self.waste[-1] if self.waste else "",
            moves=self.moves,
            ending=self.ending,
            choices=[
                pb.SolitaireMoved(source=source, target=target, cards=self._carried(source, target))
                for source, target in ([] if self.outcome() else self._transfers())
            ],
        )


GAMES = (Game("solitaire", "Solitaire", seats=(1,), rules={1: Solitaire}, stake=StakeKind.NONE),)
