"""Coded projects and codebooks, to and from other tools."""
