"""Who a player is: signing in, display names and blocks."""
