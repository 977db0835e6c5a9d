"""What Chinchón and Remigio share: melds, their solver, lay-offs, the turn and the showdown."""
