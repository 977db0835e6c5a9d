"""A ticket's way from Join to a decided table: admission, waiting and matchmaking."""
