"""What seats and spectators are told, and when they may be told it."""
