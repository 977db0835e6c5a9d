"""What the trick games share: ranking, duties, the course of play, and declarations."""
