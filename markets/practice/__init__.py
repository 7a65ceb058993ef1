"""Instructions, practice markets and a quiz, before real money."""
