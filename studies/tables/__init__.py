"""Tables in and out. No Django here."""
