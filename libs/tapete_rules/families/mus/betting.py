"""One round of betting in Mus, between two pairs."""

from tapete.games.v1 import mus_pb2
from tapete.games.v1.mus_pb2 import MusBetting, MusRound
from tapete_rules.core.refusal import IllegalMove, not_now, outside_limits
from tapete_rules.core.seating import pair_of
from tapete_rules.families.mus.hands import Round

LOWEST_BET, HIGHEST_BET = 2, 40
ROUND_CODES = {round_: MusRound.Value(f"MUS_ROUND_{round_.name}") for round_ in Round}

OPEN = mus_pb2.MUS_BETTING_STATE_OPEN
UNCONTESTED = mus_pb2.MUS_BETTING_STATE_UNCONTESTED
PASSED = mus_pb2.MUS_BETTING_STATE_PASSED
SEEN = mus_pb2.MUS_BETTING_STATE_SEEN
REFUSED = mus_pb2.MUS_BETTING_STATE_REFUSED

_BETS = [f"bet {amount}" for amount in range(LOWEST_BET, HIGHEST_BET + 1)]
_RAISES = [f"raise {amount}" for amount in range(LOWEST_BET, HIGHEST_BET + 1)]


class Betting:
    def __init__(self, round_: Round, seats: list[int]) -> None:
        """`seats` are those that take part, from the first seat on."""
        self.round = round_
        self.seats = seats
        self.state = OPEN if len({pair_of(seat) for seat in seats}) == 2 else UNCONTESTED
        self.asked = seats
        self.passed: list[int] = []
        self.bettor: int | None = None
        self.stake = 0
        self.ordago = False
        self.if_refused = 0

    @property
    def turn(self) -> int:
        return self.asked[len(self.passed)]

    @property
    def betting_pair(self) -> int:
        assert self.bettor is not None
        return pair_of(self.bettor)

    def moves(self) -> list[str]:
        if self.bettor is None:
            return ["pass", *_BETS, "ordago"]
        if self.ordago:
            return ["pass", "see"]
        return ["pass", "see", *(_RAISES if self.stake < HIGHEST_BET else ()), "ordago"]

    def why_not(self, verb: str) -> IllegalMove:
        if verb not in ("bet", "raise", "see", "ordago"):
            return not_now(verb)
        if self.ordago:
            return IllegalMove("must_answer_ordago", "An ordago can only be seen or passed.")
        if self.bettor is None and verb != "bet":
            return IllegalMove("no_bet_yet", f"There is no bet to {verb}.", verb=verb)
        if self.bettor is not None and verb == "bet":
            return IllegalMove("must_answer_bet", "A bet stands: pass, see or raise it.")
        if self.stake >= HIGHEST_BET:
            sentence = f"A total of {HIGHEST_BET} or more can be raised only by an ordago."
            return IllegalMove("only_ordago", sentence, limit=HIGHEST_BET)
        return outside_limits(LOWEST_BET, HIGHEST_BET)

    def speak(self, seat: int, verb: str, amount: int) -> None:
        if verb == "see":
            self.state = SEEN
        elif verb == "pass":
            self.passed.append(seat)
            if self.passed == self.asked:
                self.state = PASSED if self.bettor is None else REFUSED
        else:
            self.if_refused = self.stake or 1
            self.stake += amount
            self.ordago = verb == "ordago"
            self.bettor = seat
            self.asked = [other for other in self.seats if pair_of(other) != pair_of(seat)]
            self.passed = []

    def message(self) -> MusBetting:
        return MusBetting(
            round=ROUND_CODES[self.round],
            state=self.state,
            seats=self.seats,
            bettor=self.bettor,
            stake=self.stake,
            ordago=self.ordago,
            if_refused=self.if_refused,
            passed=self.passed,
        )
