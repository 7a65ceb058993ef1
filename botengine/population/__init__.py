"""A population of bots, its evolution and its trading: no Django here."""
