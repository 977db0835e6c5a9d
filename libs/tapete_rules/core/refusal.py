"""Why a move was not accepted, or could not be carried out."""

Parameter = int | str


class IllegalMove(Exception):
    """A refused move: a stable `code`, typed `params` for translating it, and an English sentence.

    It has a `__cause__` only if the game's own code failed while wording the refusal.
    """

    def __init__(self, code: str, sentence: str, /, **params: Parameter) -> None:
        super().__init__(sentence)
        self.code = code
        self.sentence = sentence
        self.params = params

    def __reduce__(self) -> tuple[object, ...]:
        """Without this, one raised in a worker process could not be rebuilt in its parent."""
        return type(self), (self.code, self.sentence), vars(self)


class RulesFault(Exception):
    """A game's own code failed on a legal move, never ends, or gave an unpayable outcome. Its match is spent."""


def not_your_turn() -> IllegalMove:
    """For a move from a seat that has none."""
    return IllegalMove("not_your_turn", "It is not your turn.")


def not_in_hand(piece: str) -> IllegalMove:
    """For a card or tile that the seat does not hold. It must not hint at who does."""
    return IllegalMove("not_in_hand", f"You do not hold {piece}.", piece=piece)


def repeated_card(piece: str) -> IllegalMove:
    """For a move that names one card twice."""
    return IllegalMove("repeated_card", f"{piece} is named more than once.", piece=piece)


def must_open_with(piece: str) -> IllegalMove:
    """For a first move other than the one that the rules demand."""
    return IllegalMove("must_open_with", f"You must open with: play {piece}.", piece=piece)


def must_play() -> IllegalMove:
    """For a draw by a seat that has something to play."""
    return IllegalMove("must_play", "You may draw only when you have nothing to play.")


def outside_limits(low: int, high: int) -> IllegalMove:
    """For an amount that is too small or too large."""
    return IllegalMove("outside_limits", f"The amount must be from {low} to {high}.", low=low, high=high)


def not_now(verb: str) -> IllegalMove:
    """For a move that belongs to another phase of the game."""
    return IllegalMove("not_now", f"You cannot {verb} at this point of the game.", verb=verb)
