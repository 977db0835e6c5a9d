from tapete_rules.games.memory import NOBODY
from tapete_rules.testing import no_secrets


class FaceDownKittens:
    """The part of Memory's layout that is face down, as a list that writes through to the match."""

    def __init__(self, match):
        self.kittens = match.kittens
        self.places = [
            place
            for place, taker in enumerate(match.taken_by)
            if taker == NOBODY and place not in match.face_up
        ]

    def __len__(self):
        return len(self.places)

    def __getitem__(self, index):
        return self.kittens[self.places[index]]

    def __setitem__(self, index, kitten):
        self.kittens[self.places[index]] = kitten


SECRETS = {
    "ludo": no_secrets,
    "horses": no_secrets,
    "simon": no_secrets,
    "solitaire": lambda match, seat: [match.stock, *match.face_down.values()],
    "memory": lambda match, seat: [FaceDownKittens(match)],
    "dobble": lambda match, seat: [match.pile],
}
