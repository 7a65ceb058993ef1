"""An administration's responses as tables."""
