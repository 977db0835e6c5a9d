"""What every game is made of: the match, chance, notation, options, steps and outcomes."""
