"""The market's maths and matching: NumPy only, with no Django, clock or global random state."""

# Raise this when a change would make the same seed and orders give other trades.
ENGINE_VERSION = "1"
