"""The ledger's accounts. All but players', tournaments' and `held` are the house's, and may go below zero."""

HELD = "held"
"""Every stake that is on a ticket or a table. Its balance is the sum of the open holds."""
ISSUED = "issued"
"""The other side of grants and top-ups, and of the operator's credits and debits."""
HOUSE = "house"
"""Banks games, starts pools, pays rewards and refunds, adds to prizes, and takes the coins that do not divide."""
RAKE = "rake"

MOST_COINS = 10**12
"""In any one stake, entry or adjustment."""

PLAYER_PREFIX = "player:"
POOL_PREFIX = "pool:"
TOURNAMENT_PREFIX = "tournament:"
SEATS_MARK = "/"
"""In the journal's name for a pool, before its seat count: `domino:100/2`."""


def of_player(player: str) -> str:
    return PLAYER_PREFIX + player


def of_pool(pool: str) -> str:
    """A pool is the house's: an award can reach the wallet before the funding that it spends.

    The pools of one game and stake share an account, whatever their seat counts.
    """
    return POOL_PREFIX + pool.partition(SEATS_MARK)[0]


def of_tournament(tournament: str) -> str:
    """It has the entries until the tournament is over."""
    return TOURNAMENT_PREFIX + tournament


def may_go_below_zero(account: str) -> bool:
    return account != HELD and not account.startswith((PLAYER_PREFIX, TOURNAMENT_PREFIX))
