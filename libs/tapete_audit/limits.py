"""The audit's own limits. Those on what may be in flight are in `tapete_log.export_format`."""

MIB = 1 << 20

LONGEST_LINE = MIB
"""In characters. The opening of a full bingo room has about 50,000."""
DEEPEST_NESTING = 16
LONGEST_LOG = 256 * MIB
"""One match, in characters."""
UNPACKED_ALLOWANCE = 16 * MIB
UNPACKED_RATIO = 100
"""Past the allowance, a file may unpack to this many times its size. Real ones come to under 20."""
LARGEST_DOCUMENT = 16 * MIB
"""A file of keys or seals."""
LARGEST_CHECKPOINT_FILE = 128 * MIB
"""A witness's file of one day, for a log that was busy all day, has about 25."""

CLOCK_SKEW_MS = 5_000
"""How far the services' clocks may disagree."""
WITNESS_SKEW_MS = 60_000
"""How far a witness's clock may be behind them."""
STUCK_MATCH_MS = 24 * 3_600_000
