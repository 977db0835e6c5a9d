"""Why a move was not accepted."""

Parameter = int | str


class IllegalMove(Exception):
    """A refused move: a stable `code`, typed `params` for translating it, and an English sentence."""

    def __init__(self, code: str, sentence: str, /, **params: Parameter) -> None:
        super().__init__(sentence)
        self.code = code
        self.sentence = sentence
        self.params = params


def not_your_turn() -> IllegalMove:
    return IllegalMove("not_your_turn", "It is not your turn.")


def not_in_hand(piece: str) -> IllegalMove:
    return IllegalMove("not_in_hand", f"You do not hold {piece}.", piece=piece)


def not_now(verb: str) -> IllegalMove:
    """For a move that belongs to another phase of the game."""
    return IllegalMove("not_now", f"You cannot {verb} at this point of the game.", verb=verb)
