"""A population of bots, its evolution and its trading: NumPy only."""
