"""Drawing with characters: the canvas, colours, cards and pictures."""
