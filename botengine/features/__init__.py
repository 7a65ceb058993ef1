"""Turning a claim into the numbers that bots see."""
