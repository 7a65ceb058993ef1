"""Tables in and out. Only `download` uses Django."""
