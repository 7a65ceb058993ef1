"""Standing orders: "trade to my probability"."""
