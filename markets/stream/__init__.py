"""Prices and fills out to traders' sockets, and their orders in. The database is the truth; a message is a hint."""
