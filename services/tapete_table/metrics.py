"""The table service's own metrics."""

from prometheus_client import Counter, Gauge, Histogram

COMMIT_SECONDS = Histogram(
    "tapete_table_commit_seconds",
    "Move latency: from the oldest entry of a group being accepted until the group is confirmed.",
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10),
)
ENTRIES = Counter("tapete_table_entries", "Log entries committed.")
ENDED = Counter("tapete_table_matches_ended", "Matches that have ended.", ["game", "kind"])
LIVE = Gauge("tapete_table_live_tables", "Matches that this replica hosts.")
SET_ASIDE = Gauge(
    "tapete_table_set_aside_tables", "Matches whose logs do not replay, which wait to be voided."
)
SUBSCRIBERS = Gauge("tapete_table_streams", "Seats and spectators attached to this replica's matches.")
CUT_OFF = Counter("tapete_table_slow_streams", "Streams cut off for reading too slowly.")
NAMES_MISSED = Counter(
    "tapete_table_missed_names", "Times that the lobby did not give a table's names in time."
)
REPLAYS = Counter("tapete_table_replays", "Replays of finished matches that were begun.")
PRUNED_ENTRIES = Counter("tapete_table_pruned_entries", "Log entries deleted by pruning.")
OWNED_SHARDS = Gauge("tapete_table_owned_shards", "Shards that this replica serves, of 64.")
REFUSED_OPENINGS = Counter("tapete_table_refused_openings", "New matches refused for want of room.")
LINKS = Gauge("tapete_table_links", "Other replicas to which this one has a link.")
FORWARDED = Counter(
    "tapete_table_forwarded_streams",
    "Streams passed on to their table's owner: by `link`, or `alone`.",
    ["way"],
)
LEAVES = Counter("tapete_table_log_leaves", "Leaves that this replica has added to the public log.")
LOG_CAUGHT_UP = Gauge(
    "tapete_table_log_caught_up_time_seconds",
    "When this replica last found all of `matches`, `ledger` or `jackpots` in the public log.",
    ["source"],
)
WITNESS_FAILING = Gauge("tapete_table_witness_failing", "1 while a witness does not cosign.", ["witness"])
WITNESS_DISAGREES = Gauge(
    "tapete_table_witness_disagrees", "1 while a witness has seen what the log does not extend.", ["witness"]
)
