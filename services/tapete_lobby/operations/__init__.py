"""What the staff do in the lobby: tokens, searches, suspensions, pauses, changed offers and webhooks."""
