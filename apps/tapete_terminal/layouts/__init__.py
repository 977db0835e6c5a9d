"""The layout of each game, by the name of its view in `tapete.games.v1.View`, or for a plug-in by its id."""

from tapete.games.v1.games_pb2 import View
from tapete_rules.plug_ins import PlugIns
from tapete_terminal.drawing.packs import FRENCH, SPANISH
from tapete_terminal.layouts.bingo import Bingo
from tapete_terminal.layouts.blackjack import Blackjack
from tapete_terminal.layouts.dobble import Dobble
from tapete_terminal.layouts.fishing import Fishing
from tapete_terminal.layouts.generic import Generic
from tapete_terminal.layouts.layout import Layout
from tapete_terminal.layouts.melds import Melds
from tapete_terminal.layouts.memory import Memory
from tapete_terminal.layouts.race import Race
from tapete_terminal.layouts.shedding import Cinquillo, Draw2
from tapete_terminal.layouts.simon import Simon
from tapete_terminal.layouts.solitaire import Solitaire
from tapete_terminal.layouts.tiles import Tiles
from tapete_terminal.layouts.tricks import Belote, Hearts, Spades, SpanishTricks
from tapete_terminal.layouts.vying import Vying

_SPANISH_RANKS = "From the highest: 1 (11 points), 3 (10), 12 (4), {} (3), {} (2), and 7, 6, 5, 4, 2 (none)."

LAYOUTS: dict[str, Layout] = {
    "brisca": SpanishTricks(
        "With your partner, win over 60 of the 120 points. Play any card: the highest trump takes the trick, or else "
        "the highest of the suit led.",
        _SPANISH_RANKS.format(11, 10),
    ),
    "tute": SpanishTricks(
        "With your partner, reach 101. Follow suit, or else trump. After your pair wins a trick, declare a 12 and 11 "
        "of one suit for 20, or 40 in trumps.",
        _SPANISH_RANKS.format(11, 10),
    ),
    "guinyot": SpanishTricks(
        "With your partner, reach 101. Play any card until the stock runs out; then follow suit and beat. After "
        "winning a trick, declare a 12 and 10 of one suit for 20, or 40 in trumps.",
        _SPANISH_RANKS.format(10, 11),
    ),
    "belote": Belote(
        "With your partner, reach 501. The pair that chooses trumps must score more than the other, or lose it all.",
        "Trumps rank J (20 points), 9 (14), A (11), 10 (10), K (4), Q (3), 8, 7. Other suits rank A, 10, K, Q, J (2), "
        "9, 8, 7.",
    ),
    "hearts": Hearts(
        "Follow suit, and avoid taking hearts (1 point each) and the queen of spades (13). Taking them all gives "
        "everyone else 26. When someone reaches 50, the lowest total wins."
    ),
    "spades": Spades(
        "Bid the tricks that you will take, with spades as trumps. A pair that makes its bid scores 10 a trick, and "
        "one that fails loses as much. Every tenth extra trick, or bag, costs 100. The first pair to 500 wins."
    ),
    "escoba": Fishing(),
    "mus": Vying(),
    "chinchon": Melds(
        SPANISH, "Close with all seven melded, or six and a card up to 3. The 1 of golds is wild."
    ),
    "remigio": Melds(FRENCH, "Close with all ten melded, or all of one suit. Jokers are wild."),
    "cinquillo": Cinquillo(),
    "draw2": Draw2(),
    "domino": Tiles(),
    "bingo": Bingo(),
    "blackjack": Blackjack(),
    "ludo": Race(
        (9, 8),
        5,
        7,
        (12, 17),
        "Bring your four pieces round and home; in pairs, all eight. A 5 brings a piece out. Landing on a lone rival "
        "captures it, except on ✦ and the entry squares, and earns 20 steps. Two of one colour block the way.",
    ),
    "horses": Race(
        (7, 7),
        1,
        6,
        (),
        "Bring your four horses round and home, by an exact count. A 6 brings one out, and earns another roll. "
        "Landing on a rival sends it back.",
    ),
    "solitaire": Solitaire(),
    "memory": Memory(),
    "simon": Simon(),
    "dobble": Dobble(),
}


def _accepted(game: str, layout: object) -> Layout:
    if not (isinstance(layout, type) and issubclass(layout, Layout)):
        raise TypeError("It is not a subclass of Layout.")
    return layout()


_PLUG_INS = PlugIns("tapete.layouts", _accepted)


def layout_for(game: str, view: View) -> Layout:
    return LAYOUTS.get(view.WhichOneof("game") or "") or _PLUG_INS.get(game) or Generic()
