"""Which cells to label next, and taking people's labels."""
