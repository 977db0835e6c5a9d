"""The public log: giving each opening, seal and segment its leaf, and showing the tree to players and witnesses."""
